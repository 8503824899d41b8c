"""From the bytes of a file to results, whatever its kind and layout."""

import csv
import json
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO, StringIO
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from bs4.dammit import UnicodeDammit

from league.common.errors import Refusal
from league.sheets.reading import bgstats, exported, grid, log
from league.sheets.reading.inquiry import Inquiry
from league.sheets.reading.results import MAX_DEALS, Result, check_size, too_many_deals
from league.sheets.reading.sheet import ROWS_TO_FIND_A_HEADER, Row, Sheet

MAX_UNPACKED_BYTES = 200_000_000
SECONDS_FOR_A_WORKBOOK = 30
# No sheet can be called this.
ALL_SHEETS = "*"
# Totals, notes and titles.
_ROOM_FOR_OTHER_ROWS = 10_000
_OLDER_ENCODINGS = {
    "cp1252": "Western European, from Windows",
    "mac_roman": "Western European, from a Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1256": "Arabic or Urdu",
}
_NO_RESULTS = (
    "Found no results in this file. It needs a heading for each player, above 1 (lost) and "
    "0 (played); or the headings Players and Loser; or to be a BG Stats export."
)


def read(content: bytes, inquiry: Inquiry) -> list[Result]:
    """The results that are clear so far. The rest wait for answers to `inquiry`."""
    check_size(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal("This is an old or a locked workbook. Save it as .xlsx, with no password.")
    if content.startswith(b"PK\x03\x04"):
        results = _read_workbook(content, inquiry)
    elif (text := _decode(content, inquiry)).lstrip().startswith("{") or '"playerScores"' in text:
        results = bgstats.read(text, inquiry)
    else:
        results = _read_text(text, inquiry)
    if len(results) > MAX_DEALS:
        raise too_many_deals()
    return results


def _decode(content: bytes, inquiry: Inquiry) -> str:
    chosen = inquiry.answers.get("encoding", "")
    older = [chosen] if chosen in _OLDER_ENCODINGS else []
    # The first that fits, after any byte-order mark. Guessing by statistics garbles short files.
    decoded = UnicodeDammit(content, user_encodings=["utf-8", *older, "cp1252", "mac_roman"])
    if decoded.original_encoding in _OLDER_ENCODINGS:
        question = "The file is not in Unicode, so check any accents. Which alphabet is it in?"
        inquiry.ask("encoding", question, _OLDER_ENCODINGS, usually=decoded.original_encoding)
    return decoded.unicode_markup or ""


def _read_text(text: str, inquiry: Inquiry) -> list[Result]:
    # The separator is whichever reveals a header. Counting them would be misled by a title, or
    # by the commas within a list of players.
    for separator in "\t;,":
        top = islice(_rows(text, separator, strict=False), 2 * ROWS_TO_FIND_A_HEADER)
        if layout := _layout_of(_sheet(top)):
            return layout(_sheet(_rows(text, separator, strict=True)), inquiry)
    raise Refusal(_NO_RESULTS)


def _rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    """Unless strict, a quote that is never closed swallows the rows after it."""
    lines = StringIO(re.sub(f'" +(?=[{separator}\r\n]|$)', '"', text), newline=None)
    number = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            number += 1
            yield row
    except csv.Error:
        if strict:
            raise Refusal(
                f"Row {number + 1}: a cell starts with a quote that is not closed. Remove it."
            ) from None


def _read_workbook(content: bytes, inquiry: Inquiry) -> list[Result]:
    cells = _unpack(content, inquiry)
    sheets = [_sheet(rows, name * (len(cells) > 1)) for name, rows in cells.items()]
    layouts = [(sheet, layout) for sheet in sheets if (layout := _layout_of(sheet))]
    if not layouts:
        raise Refusal(_NO_RESULTS)
    for sheet in sheets:
        if sheet.rows and not _layout_of(sheet):
            inquiry.leave_out(
                f"The sheet {sheet.name}", "no grid or list of results was found in it."
            )
    if len(layouts) > 1:
        options = {sheet.name: sheet.name for sheet, _ in layouts} | {ALL_SHEETS: "All of them"}
        chosen = inquiry.ask("sheet", "Several sheets hold results. Which is wanted?", options)
        layouts = [each for each in layouts if chosen in (each[0].name, ALL_SHEETS)]
    return [result for sheet, layout in layouts for result in layout(sheet, inquiry)]


def _unpack(content: bytes, inquiry: Inquiry) -> dict[str, list[list[str]]]:
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(
                    f"This workbook unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. "
                    "Copy just the results into a new one, or split it."
                )
            _ask_about_errors(archive, inquiry)
        printed = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("workbook.py")],
            input=content,
            capture_output=True,
            check=True,
            timeout=SECONDS_FOR_A_WORKBOOK,
        ).stdout
    except (BadZipFile, EOFError, RuntimeError, subprocess.SubprocessError, zlib.error):
        raise Refusal(
            "This is not a readable .xlsx or .ods workbook: it is damaged, or has cells very far "
            "from the rest. Copy just the results into a new one."
        ) from None
    sheets: dict[str, list[list[str]]] = json.loads(printed)
    return sheets


def _ask_about_errors(archive: ZipFile, inquiry: Inquiry) -> None:
    """The reader gives an error such as #REF! as an empty cell, which in a grid means absent."""
    for xml in (
        archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/")
    ):
        if (found := xml.find(b' t="e"')) >= 0:
            address = re.search(
                rb' r="(\w+)"', xml[xml.rfind(b"<", 0, found) : xml.find(b">", found)]
            )
            cell = f"Cell {address[1].decode()}" if address else "A cell"
            question = f"{cell} shows a spreadsheet error. Mend it, or read such cells as empty?"
            inquiry.ask("errors", question, {"empty": "Read them as empty"})
            return


def _sheet(rows: Iterable[list[str]], name: str = "") -> Sheet:
    most = MAX_DEALS + _ROOM_FOR_OTHER_ROWS
    filled = ((number, row) for number, row in enumerate(rows, 1) if "".join(row).strip())
    kept = [Row(number, [cell.strip() for cell in row]) for number, row in islice(filled, most + 1)]
    if len(kept) > most:
        raise too_many_deals()
    return Sheet(name, kept)


def _layout_of(sheet: Sheet) -> Callable[[Sheet, Inquiry], list[Result]] | None:
    for layout in (exported, log, grid):
        if layout.find_header(sheet) is not None:
            read_layout: Callable[[Sheet, Inquiry], list[Result]] = layout.read
            return read_layout
    return None
