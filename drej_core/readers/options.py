"""What a user can tell the reader. The keywords, the command's options and the page follow this."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from drej_core.errors import InputError
from drej_core.readers.inputs import Columns

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    kind: type = str  # str, int, or tuple for several words
    choices: tuple[str, ...] = ()

    def check(self, name: str, value: Any) -> Any:
        """The value in its one form. Text is read as on the command line."""
        several = self.kind is tuple and isinstance(value, Iterable) and not isinstance(value, str)
        words = tuple(map(str, value if several else [value]))
        for word in words:
            if self.choices and word not in self.choices:
                choices = " or ".join(f"“{choice}”" for choice in self.choices)
                raise InputError(f"{name} must be {choices}, not “{word}”.")
        try:
            return words if self.kind is tuple else self.kind(words[0])
        except ValueError:
            raise InputError(f"{name} must be a whole number, not “{value}”.") from None


def _option(label: str, help: str, kind: type = str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=None, metadata={"option": Option(label, help, kind, choices)})


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the reader, which asks where a file has two readings."""

    source_column: str | None = _option("From", "The column where an edge starts.")
    target_column: str | None = _option("To", "The column where an edge ends.")
    weight_column: str | None = _option("Weight", "A row with 0 in this column is no edge.")
    id_column: str | None = _option("Id", "The nodes' ids. With none, the edges name rows.")
    label_column: str | None = _option("Label", "The column of the classes.")
    feature_columns: Sequence[str] | None = _option("Features", "The columns to learn from.", tuple)
    split_column: str | None = _option(
        "Split", "The column of train, val and test. With none, any split or masks are ignored."
    )
    separator: str | None = _option("Separator", "One character, “tab” or “space”.")
    decimal: str | None = _option(
        "Decimal mark", "Settles numbers such as 12.500.", choices=(".", ",")
    )
    encoding: str | None = _option("Encoding", "Such as utf-8, cp1250, cp1251 or gbk.")
    edge_sheet: str | None = _option("Sheet of edges", "Its name in the workbook.")
    node_sheet: str | None = _option("Sheet of nodes", "Its name in the workbook.")
    missing: Sequence[str] | None = _option(
        "Words for “missing”", "More labels and feature values to read as empty cells.", tuple
    )
    missing_labels: Sequence[str] | None = _option(
        "Words for “no label”", "These replace the usual ones, such as NA, unknown and -1.", tuple
    )
    first_id: int | None = _option("First id", "The number that the edges count from.", int)
    keep: Sequence[str] | None = _option(
        "Keep as given",
        "What the reader would otherwise clip or leave out.",
        tuple,
        choices=("wild-cells", "all-features", "summary-rows"),
    )

    def __post_init__(self) -> None:
        for name, value in self.given.items():
            object.__setattr__(self, name, OPTIONS[name].check(name, value))
        if self.separator is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(
                f"separator must be one character, “tab” or “space”, not “{self.separator}”."
            )
        try:
            "".encode("utf-8" if self.encoding is None else self.encoding)
        except LookupError, ValueError:
            raise InputError(
                f"There is no encoding “{self.encoding}”. Try utf-8, cp1252, cp1251 or gbk."
            ) from None

    @property
    def given(self) -> dict[str, Any]:
        """As `load_graph`'s keywords."""
        return {name: value for name, value in vars(self).items() if value is not None}

    @property
    def columns(self) -> Columns:
        return Columns(**{role: getattr(self, name) for role, name in COLUMN_OPTIONS.items()})

    @property
    def delimiter(self) -> str:
        return SEPARATOR_NAMES.get(self.separator or "", self.separator or "")

    def keeps(self, what: str) -> bool:
        return what in (self.keep or ())


OPTIONS: dict[str, Option] = {it.name: it.metadata["option"] for it in fields(Options)}
COLUMN_OPTIONS = {
    role.name: "feature_columns" if role.name == "features" else f"{role.name}_column"
    for role in fields(Columns)
}
