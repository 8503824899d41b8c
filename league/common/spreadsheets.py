"""Rows as a file that a spreadsheet opens, with every piece of text staying text."""

import csv
from collections.abc import Iterable, Sequence
from datetime import date
from io import BytesIO, StringIO
from typing import TypeAlias

from xlsxwriter import Workbook

Cell: TypeAlias = str | int | float | date | None

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# A spreadsheet runs a CSV cell that starts with one of the first four. The apostrophe that
# prevents it is on the list so that it can be told from one in a name.
_ESCAPED_STARTS = ("=", "+", "-", "@", "'")


def as_file(rows: Iterable[Sequence[Cell]], kind: str) -> bytes:
    return _csv(rows) if kind == "csv" else _xlsx(rows)


def unescape(text: str) -> str:
    """For workbooks too, which may be a CSV export saved again."""
    return text[1:] if text.startswith("'") and _could_be_misread(text[1:]) else text


def _could_be_misread(text: str) -> bool:
    """As a formula or, like 007, as a number."""
    return text.startswith(_ESCAPED_STARTS) or (bool(text) and not any(map(str.isalpha, text)))


def _csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    file = StringIO()
    csv.writer(file).writerows(
        [f"'{cell}" if isinstance(cell, str) and _could_be_misread(cell) else cell for cell in row]
        for row in rows
    )
    # Without the mark, Excel reads it in the machine's own encoding.
    return file.getvalue().encode("utf-8-sig")


def _xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    file = BytesIO()
    with Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.set_column(0, 30, 14)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(number, column, cell)
                elif cell:
                    sheet.write_string(
                        number, column, cell if unescape(cell) == cell else f"'{cell}"
                    )
    return file.getvalue()
