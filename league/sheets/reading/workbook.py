"""A program that turns a workbook on standard input into JSON rows of text.

It runs apart from the site because a tiny workbook can describe a billion cells, and the library
that reads it would then abort whatever process it was in.
"""

import json
import sys
from contextlib import suppress
from datetime import datetime
from io import BytesIO

from python_calamine import CalamineWorkbook, SheetVisibleEnum

MOST_MEMORY = 1_500_000_000


def as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell.date() if isinstance(cell, datetime) else cell)


def main() -> None:
    with suppress(ImportError, ValueError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    book = CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read()))
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    cells = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    sheets = {
        name: [
            [as_text(cell) for cell in row] if any(cell != "" for cell in row) else []
            for row in rows
        ]
        for name, rows in cells.items()
    }
    sys.stdout.write(json.dumps(sheets))


if __name__ == "__main__":
    main()
