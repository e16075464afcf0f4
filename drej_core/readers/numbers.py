"""Numbers as people and spreadsheets write them."""

import re
import unicodedata
from typing import NamedTuple

# Databases export an empty cell as \N.
_MISSING = frozenset(("", "na", "n/a", "nan", "null", "<na>", "#n/a", r"\n", "?", "-", "–", "—"))
_SHEET_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!)")
_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_DECORATION = re.compile(r"[$€£¥%]|(?<=\d)[ '’](?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_FORMS = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{mark}\d*)?|\{mark}\d+)([eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}


class Readings(NamedTuple):
    """A cell's value for each decimal mark; None where that mark makes no sense of it."""

    point: float | None
    comma: float | None


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING or bool(_SHEET_ERROR.fullmatch(text))


def is_number(text: str) -> bool:
    return readings(text) != (None, None)


def readings(text: str) -> Readings:
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if (truth := _TRUTHS.get(text.casefold())) is not None:
        return Readings(truth, truth)
    scale = 100 if text.endswith("%") else 1
    text = _DECORATION.sub("", text).strip()
    if negative := _NEGATIVE.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    return Readings(
        float(text.replace(",", "")) / scale if _FORMS["."].fullmatch(text) else None,
        float(text.replace(".", "").replace(",", ".")) / scale
        if _FORMS[","].fullmatch(text)
        else None,
    )
