"""Rows as a file that a spreadsheet opens, with every piece of text staying text."""

import codecs
import csv
import zlib
from collections.abc import Iterable, Sequence
from datetime import date
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TypeAlias
from zipfile import BadZipFile, ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

Cell: TypeAlias = str | int | float | date | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# A spreadsheet treats a CSV cell that starts with = + - or @ as a formula, unless an apostrophe is
# put first. A real leading apostrophe is escaped too, so that the escaping can be undone.
_ESCAPED_STARTS = ("=", "+", "-", "@", "'")


def as_file(rows: Iterable[Sequence[Cell]], kind: str) -> bytes:
    write(rows, kind, file := BytesIO())
    return file.getvalue()


def write(rows: Iterable[Sequence[Cell]], kind: str, file: IO[bytes]) -> int:
    """Write the rows one at a time, in constant memory. Returns how many there were."""
    return _csv(rows, file) if kind == "csv" else _xlsx(rows, file)


def reads_back(path: Path, kind: str, *, rows: int) -> bool:
    """Whether a file that `write` made reads back."""
    try:
        if kind == "csv":
            with path.open(encoding="utf-8-sig", newline="") as text:
                return sum(1 for _ in csv.reader(text, strict=True)) == rows
        with ZipFile(path) as book:
            return book.testzip() is None
    except (BadZipFile, UnicodeError, csv.Error, zlib.error):
        return False


def unescape(text: str) -> str:
    """Undo the escaping. A workbook needs this too, since it may be a CSV export saved again."""
    return text[1:] if text.startswith("'") and _could_be_misread(text[1:]) else text


def _could_be_misread(text: str) -> bool:
    """Whether a spreadsheet would read it as a formula or, like 007, as a number."""
    return text.startswith(_ESCAPED_STARTS) or (bool(text) and not any(map(str.isalpha, text)))


def _csv(rows: Iterable[Sequence[Cell]], file: IO[bytes]) -> int:
    # Without the byte order mark, Excel reads it in the machine's own encoding.
    writer, count = csv.writer(codecs.getwriter("utf-8-sig")(file)), 0
    for row in rows:
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _could_be_misread(cell) else cell
            for cell in row
        )
        count += 1
    return count


def _xlsx(rows: Iterable[Sequence[Cell]], file: IO[bytes]) -> int:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"default_date_format": "yyyy-mm-dd", "constant_memory": True, "tmpdir": folder}
        book, count = Workbook(file, options), 0
        sheet = book.add_worksheet()
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, 30, 14)
        sheet.freeze_panes(1, 0)
        for row in rows:
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(count, column, cell)
                elif cell:
                    _write_text(sheet, count, column, cell)
            count += 1
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the system's own, which names the cause
    return count


def _write_text(sheet: Worksheet, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would take it for markup of its own, and store it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text if unescape(text) == text else f"'{text}")
