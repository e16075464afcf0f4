"""Turn a node table's columns into a matrix of numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from drej_core import limits
from drej_core.data.columns import FeatureNames
from drej_core.data.graph import counted
from drej_core.errors import InputError, listed
from drej_core.readers.labels import spelling
from drej_core.readers.numbers import is_missing, is_number, readings
from drej_core.readers.options import Options
from drej_core.readers.questions import AmbiguousInputError
from drej_core.readers.screening import clip_wild_cells
from drej_core.readers.table import Table, Typed

_SAMPLE_CELLS = 200
_BETWEEN_NUMBERS = re.compile(r"\s*[,;|]\s*|\s+")
_PLAIN = {mark: re.compile(rf"[\d{mark}eE+\-\n]*") for mark in ".,"}


@dataclass
class _Parsed:
    """A column's distinct cells under each decimal mark, and the marks that some cell proves."""

    values: dict[str, np.ndarray]  # the other mark's are worked out only where they are needed
    marks: set[str]


def holds_numbers(cells: np.ndarray) -> bool:
    """Whether most cells are numbers, or lists of them: a slip must not turn a column to text."""
    sample = [text for text in pd.unique(cells)[:_SAMPLE_CELLS] if not is_missing(text)]
    numeric = sum(is_number(text) or _is_list(text) for text in sample)
    if 2 * numeric > len(sample) or not numeric:
        return bool(numeric)
    common = pd.Series(cells[cells != ""], dtype=object).value_counts().head(_SAMPLE_CELLS)
    return bool(2 * common[[is_number(text) for text in common.index]].sum() > common.sum())


def blanked(cells: np.ndarray, words: Sequence[str] | None) -> np.ndarray:
    """With the user's own words for “missing” made empty."""
    if not words:
        return cells
    keys = set(map(spelling, words))
    codes, texts = pd.factorize(cells)
    return np.where(np.array([spelling(text) in keys for text in texts], bool)[codes], "", cells)


def read_features(
    table: Table, columns: Sequence[str], options: Options
) -> tuple[np.ndarray, FeatureNames, list[str]]:
    """The matrix, with NaN where a value is missing, its names, and notes."""
    limits.check_limit("features", len(columns), limits.MAX_FEATURES)
    position = {name: index for index, name in enumerate(table.columns)}
    blocks: dict[str, np.ndarray] = {}
    pending: dict[str, tuple[np.ndarray, np.ndarray, _Parsed]] = {}
    named = {column: [column] for column in columns}
    text_columns, notes = [], []
    for column in columns:
        cells = blanked(table.cells[:, position[column]], options.missing)
        codes, texts = pd.factorize(cells)
        if (parsed := _parse_plain(texts)) is not None:
            pending[column] = codes, texts, parsed
        elif not holds_numbers(cells):
            blocks[column] = _indicators(table, column, codes, texts)
            named[column] = [f"{column}={text}" for text in texts if text]
            text_columns.append(column)
            made = counted(blocks[column].shape[1], "feature")
            notes.append(f"Text column “{column}” became {made}, one for each value.")
        elif _holds_lists(texts):
            blocks[column] = _split_lists(table, column, codes, texts)
            named[column] = [f"{column}[{k + 1}]" for k in range(blocks[column].shape[1])]
            notes.append(f"Split column “{column}” into {blocks[column].shape[1]:,} features.")
        else:
            pending[column] = codes, texts, _parse(table, column, texts)

    marks = {mark for _, _, parsed in pending.values() for mark in parsed.marks}
    for column, (codes, texts, parsed) in pending.items():
        likely = {options.decimal} if options.decimal else parsed.marks or marks
        blocks[column] = _choose_mark(table, column, texts, parsed, likely)[codes, None]
    if "," in marks and not options.decimal:
        notes.append(f"{table.name}: read commas in numbers as decimal marks.")
    for column, block in blocks.items():
        if (infinite := np.isinf(block).any(axis=1)).any():
            raise _bad_cell(table, column, table[column][infinite.argmax()], "is not finite")
    x = np.hstack([np.empty((len(table), 0)), *(blocks[column] for column in columns)])
    names = FeatureNames(tuple(chain.from_iterable(named.values())), tuple(text_columns))
    if options.keeps("wild-cells"):
        return x, names, notes
    sources = [column for column in columns for _ in named[column]]
    x, wild = clip_wild_cells(
        x, lambda row, index: table.place(row, sources[index]), options.missing is None
    )
    return x, names, notes + wild


def _bad_cell(table: Table, column: str, text: str, problem: str) -> InputError:
    row = int((table[column] == text).argmax())
    return InputError(f"{table.place(row, column)}: {listed([text])} {problem}.")


def _parse_plain(texts: np.ndarray) -> _Parsed | None:
    """The quick way, for a column of numbers as programs write them."""
    joined = "\n".join(texts)
    mark = "," if "," in joined else "."
    if not _PLAIN[mark].fullmatch(joined):
        return None
    try:
        values = np.array([float(text.replace(",", ".") or "nan") for text in texts])
    except ValueError:
        return None
    if any(mark in text and None in readings(text) for text in texts):
        return _Parsed({mark: values}, {mark})
    return None if mark in joined else _Parsed({".": values, ",": values}, set())


def _both_readings(texts: np.ndarray) -> np.ndarray:
    return np.array([readings(text) for text in texts], dtype=float).reshape(-1, 2).T


def _parse(table: Table, column: str, texts: np.ndarray) -> _Parsed:
    point, comma = _both_readings(texts)
    for text in texts[np.isnan(point) & np.isnan(comma)]:
        if not is_missing(text):
            advice = "Correct it, list it as missing (--missing), or leave the column out"
            raise _bad_cell(table, column, text, f"is not a number. {advice}")
    proofs = {".": np.isnan(comma) > np.isnan(point), ",": np.isnan(point) > np.isnan(comma)}
    return _Parsed(
        {".": point, ",": comma}, {mark for mark, cells in proofs.items() if cells.any()}
    )


def _choose_mark(
    table: Table, column: str, texts: np.ndarray, parsed: _Parsed, marks: set[str]
) -> np.ndarray:
    """1,234 has two readings. The user decides, or else its column, or else the other columns."""
    if len(parsed.values) == 1 and marks <= parsed.values.keys():
        return next(iter(parsed.values.values()))
    point, comma = parsed.values.values() if len(parsed.values) == 2 else _both_readings(texts)
    twofold = (point < comma) | (point > comma)
    if twofold.any() and Typed in set(map(type, table[column])):
        marks = {"."}
    if twofold.any() and len(marks) != 1:
        row = int(twofold.argmax())
        # A program that writes three decimals writes them in every cell, and between commas.
        uniform = table.separator != ";" and not (point == comma).any()
        if marks or not uniform or any("," in text for text in texts):
            place = table.place(int((table[column] == texts[row]).argmax()), column)
            raise AmbiguousInputError(
                f"{place}: the mark in “{texts[row]}” could be a decimal or thousands. Which "
                "number is it?",
                "decimal",
                {
                    f"{point[row]:.10g}, with a decimal point": ".",
                    f"{comma[row]:.10g}, with a decimal comma": ",",
                },
            )
    first, second = (comma, point) if marks == {","} else (point, comma)
    return np.where(np.isnan(first), second, first)


def _items(text: str) -> list[str]:
    inner = text.strip("[]() ")
    return inner.split(",") if "," in inner else _BETWEEN_NUMBERS.split(inner)


def _is_list(text: str) -> bool:
    items = _items(text)
    return (len(items) > 1 or text.startswith("[")) and all(map(is_number, items[:3]))


def _holds_lists(texts: np.ndarray) -> bool:
    sample = [text for text in texts[:_SAMPLE_CELLS] if not is_missing(text)]
    return 2 * sum(_is_list(text) and not is_number(text) for text in sample) > len(sample)


def _split_lists(table: Table, column: str, codes: np.ndarray, texts: np.ndarray) -> np.ndarray:
    width = next(len(_items(text)) for text in texts if _is_list(text))
    limits.check_limit("feature values", len(codes) * width, limits.MAX_FEATURE_VALUES)
    values = np.full((len(texts), width), np.nan)
    for row, text in enumerate(texts):
        if is_missing(text):
            continue
        if len(items := _items(text)) != width:
            problem = f"has {counted(len(items), 'value')}, but the first list has {width:,}"
            raise _bad_cell(table, column, text, problem)
        try:
            values[row] = [float(item.strip() or "nan") for item in items]
        except ValueError:
            raise _bad_cell(table, column, text, "is not a list of numbers") from None
    return values[codes]


def _indicators(table: Table, column: str, codes: np.ndarray, texts: np.ndarray) -> np.ndarray:
    what = f"values in text column “{column}” of {table.name}"
    limits.check_limit(what, len(texts), limits.MAX_CLASSES)
    limits.check_limit("feature values", len(codes) * len(texts), limits.MAX_FEATURE_VALUES)
    return (codes[:, None] == np.flatnonzero(texts != "")).astype(float)


def fill_gaps(x: np.ndarray) -> list[str]:
    """Replace NaN in place. The median suits sparse columns and those far from zero alike."""
    gaps = np.isnan(x)
    for column in np.flatnonzero(gaps.any(axis=0)):
        known = x[~gaps[:, column], column]
        only_ticks = (known == 1).all()
        x[gaps[:, column], column] = 0 if only_ticks else np.quantile(known, 0.5, method="lower")
    if not gaps.any():
        return []
    return [
        f"Filled in {counted(int(gaps.sum()), 'missing feature value')} on "
        f"{counted(int(gaps.any(axis=1).sum()), 'node')} with the column's median "
        "(with 0 where a column holds only ones)."
    ]
