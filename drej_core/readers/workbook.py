"""Excel workbooks (.xlsx)."""

import io
import re
from collections import Counter
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum

from drej_core import limits
from drej_core.errors import InputError
from drej_core.readers.files import open_archive, reading, scan_xml
from drej_core.readers.inputs import Upload
from drej_core.readers.table import Table, cell_text, grid

_ADDRESS = re.compile(r"([A-Za-z]*)(\d*)")


def read_sheets(file: Upload) -> dict[str, Table]:
    """Every sheet that holds something, by its name."""
    with reading(file.name, "an Excel workbook"):
        _check_extents(file.data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        sheets = {}
        for title in (s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet):
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            if sheet.start is not None:
                rows, top = sheet.to_python(), sheet.start[0] + 1
                cells = [cell_text(cell) for row in rows for cell in row]
                name = f"{file.name}, sheet “{title}”"
                sheets[title] = grid(name, cells, list(map(len, rows)), range(top, top + len(rows)))
    if not sheets:
        raise InputError(f"{file.name} is empty.")
    return sheets


class _Extent:
    """The rectangle from a sheet's corner to its furthest value, and the text that cells share."""

    def __init__(self) -> None:
        self.row = self.column = self.height = self.width = 0
        self.tag = self.cell_type = ""
        self.shared_lengths: list[int] = []
        self.shared_uses: Counter[int] = Counter()

    def read(self, text: str) -> None:
        if self.tag == "v" and self.cell_type == "s" and text.strip():
            self.shared_uses[int(text)] += 1
        elif self.shared_lengths:
            self.shared_lengths[-1] += len(text)

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        self.tag = tag
        if tag == "si":
            self.shared_lengths.append(0)
        elif tag in ("row", "c"):
            self.cell_type = attributes.get("t", "")
            letters, digits = _ADDRESS.findall(attributes.get("r", ""))[0]
            self.row = int(digits or self.row + (tag == "row"))
            self.column = 0 if tag == "row" or letters else self.column + 1
            for letter in letters[:8].upper():
                self.column = 26 * self.column + ord(letter) - ord("A") + 1
        elif tag in ("v", "is"):
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)


def _check_extents(data: bytes) -> None:
    """The library fills the rectangle and copies shared text: a tiny file could fill the memory."""
    archive = open_archive(data)
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("It is an archive, but not an .xlsx workbook. Unpack it, or save as CSV.")
    cells, lengths, uses = 0, Counter[int](), Counter[int]()
    for member in archive.infolist():
        extent = _Extent()
        try:
            scan_xml(archive.read(member), extent.visit, extent.read)
        except expat.ExpatError:
            if member.filename.endswith(".xml"):  # the rest are pictures and the like
                raise
        cells += extent.height * extent.width
        limits.check_limit("cells between A1 and the last value", cells, limits.MAX_WORKBOOK_CELLS)
        lengths.update(dict(enumerate(extent.shared_lengths)))
        uses.update(extent.shared_uses)
    text = sum(count * lengths[index] for index, count in uses.items())
    limits.check_limit("characters when unpacked", text, limits.MAX_UNPACKED_BYTES)
