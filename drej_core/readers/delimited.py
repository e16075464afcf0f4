"""CSV, TSV and space-separated text."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import charset_normalizer

from drej_core import limits
from drej_core.data.graph import counted
from drej_core.errors import InputError
from drej_core.readers.files import reading
from drej_core.readers.inputs import Upload
from drej_core.readers.options import Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.table import Table, grid
from drej_core.readers.vocabulary import SOURCES, TARGETS, called

_SEPARATORS = "\t;|, "  # the earlier wins a tie
_SAMPLE_LINES = 60
_COMMENT = re.compile(r"[#%]+(\s|$)|```")  # "#python" is an id
# Left to choose among all code pages, the library misreads tables that are mostly numbers.
_TOLD_APART = ["utf_16", "utf_32", "cp1252"]
_CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gbk": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_END = "\0end\0"

csv.field_size_limit(max(csv.field_size_limit(), 2**24))  # one cell may hold all of the features


def decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    with suppress(UnicodeError):
        return data.decode(encoding or "utf-8").removeprefix("\ufeff"), []
    match = (
        None if encoding else charset_normalizer.from_bytes(data, cp_isolation=_TOLD_APART).best()
    )
    if match is None:
        word = b"".join(re.findall(rb"[A-Za-z]*[\x80-\xff][@-\xff]*", data[: 2**20])[:1])[:24]
        raise AmbiguousInputError(
            f"It is not {encoding or 'UTF-8'} text. Which encoding is it in?",
            "encoding",
            {f"{script}, “{word.decode(it, 'replace')}”": it for it, script in _CODE_PAGES.items()},
        )
    guessed = "read as Windows-1252. If names look wrong, choose the encoding (--encoding)."
    return str(match), [guessed] if match.encoding == "cp1252" else []


def read_delimited(file: Upload, options: Options) -> Table:
    with reading(file.name, "a table"):
        text, notes = decode(file.data, options.encoding)
        line_count = max(text.count("\n"), text.count("\r"))
        limits.check_limit("rows", line_count - 1, 2 * limits.MAX_EDGES)
        lines = io.StringIO(text.replace("\0", ""), newline=None)
        separator = options.delimiter or _separator(lines)
        lines.seek(0)

        cells: list[str] = []
        widths, numbers = array("i"), array("i")
        comments: list[tuple[int, str]] = []

        def blank_comments() -> Iterator[str]:
            for number, line in enumerate(lines, 1):
                if line[0] in "#%`" and _COMMENT.match(line):
                    comments.append((number, line))
                    line = "\n"
                yield line

        for number, row in _rows(chain(blank_comments(), [_END]), separator):
            cells.extend(map(str.strip, row))
            widths.append(len(row))
            numbers.append(number)
        widths.pop()
        last_row = numbers.pop()
        if cells.pop() != _END:
            raise InputError(f"A quotation mark in row {last_row} is never closed.")
        table = grid(file.name, cells, widths, numbers)
        if len(table) and (above := [line for at, line in comments if at < table.rows[0]]):
            titles = [t for _, row in _rows([above[-1].lstrip("#% \t")], separator) for t in row]
            table = replace(table, comment=tuple(map(str.strip, titles)))

    if comments:
        notes.append(f"ignored {counted(len(comments), 'comment line')}.")
    return replace(table, separator=separator).noting(*notes)


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    for row in reader:
        if row:
            yield number, row
        number = reader.line_num + 1


def _separator(lines: Iterable[str]) -> str:
    """The one that splits most lines alike.

    General sniffers take the commas inside a cell of joined features, or decimal commas, for it.
    """
    content = (line for line in lines if line.strip() and not _COMMENT.match(line))
    sample = list(islice(content, _SAMPLE_LINES))

    def agreement(separator: str) -> int:
        rows = [row for _, row in _rows(sample, separator) if len(row) > 1]
        if separator == " ":  # "a, b" is not separated by its space
            rows = [row for row in rows if not row[0].endswith(tuple(",;|")) and row[1] != "|"]
        return max(Counter(map(len, rows)).values(), default=0)

    if _is_spaced_edge_list(sample):
        return " "
    best = max(_SEPARATORS, key=agreement)
    tabbed = ["\t" in line for line in sample]
    only_titles_lack_tabs = tabbed == sorted(tabbed) and 2 * sum(tabbed) > len(tabbed)
    return "\t" if best == " " and only_titles_lack_tabs else best


def _is_spaced_edge_list(sample: list[str]) -> bool:
    """Under the header "source target", a row "a; b" starts with the id "a;"."""
    rows = [row for _, row in _rows(sample, " ")]
    if not rows or set(sample[0]) & set(_SEPARATORS) != {" "} or len(set(map(len, rows))) > 1:
        return False
    return bool(called(rows[0][:2], SOURCES) and called(rows[0][:2], TARGETS))
