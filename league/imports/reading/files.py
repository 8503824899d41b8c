"""From the bytes of a file to results, whatever its kind and layout."""

import csv
import json
import re
import subprocess
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO, StringIO
from itertools import islice, pairwise
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from bs4.dammit import UnicodeDammit
from django.utils.translation import gettext_lazy as _

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import tidy
from league.imports.reading import bgstats, cells, exported, tables
from league.imports.reading.questions import Inquiry
from league.imports.reading.results import MAX_DEALS, Result, check_size, too_many_deals
from league.imports.reading.sheet import ROWS_TO_FIND_A_HEADER, Row, Sheet, share

MAX_UNPACKED_BYTES = 200_000_000
SECONDS_FOR_A_WORKBOOK = 30
# No sheet can be called this.
ALL_SHEETS = "*"
# Totals, notes and titles.
_ROOM_FOR_OTHER_ROWS = 10_000
_OLDER_ENCODINGS = {
    "cp1252": _("Western European, from Windows"),
    "mac_roman": _("Western European, from a Mac"),
    "cp1250": _("Central European"),
    "cp1251": _("Cyrillic"),
    "cp1256": _("Arabic or Urdu"),
}
_DITTOS = {'"', "”", "〃", "ditto", "Ditto"}
_SEPARATORS = "\t;,|"
_NO_RESULTS = _(
    "Found no results in this file. It needs a heading for each player, above marks, places or "
    "points; or the headings Players and Loser; or names under 1st, 2nd and so on."
)


def read(content: bytes, inquiry: Inquiry) -> list[Result]:
    """The results that are clear so far. The rest wait for answers to `inquiry`."""
    check_size(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(
            say("This is an old or a locked workbook. Save it as .xlsx, with no password.")
        )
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
        question = say("The file is not in Unicode, so check any accents. Which alphabet is it in?")
        inquiry.ask("encoding", question, _OLDER_ENCODINGS, usually=decoded.original_encoding)
    return decoded.unicode_markup or ""


def _read_text(text: str, inquiry: Inquiry) -> list[Result]:
    lines = list(StringIO(text, newline=None))
    top = lines[: 2 * ROWS_TO_FIND_A_HEADER]
    if share(map(_is_spaced_out, filter(str.strip, top))) > 0.5:
        raise Refusal(
            say(
                "This file has only spaces between its columns, a layout that cannot be read. "
                "Open it in a spreadsheet, and save it as CSV."
            )
        )
    # The separator is whichever reveals a table. Counting them would be misled by a title, or
    # by the commas within a list of players.
    evenness = {each: _lines_alike(top, each) for each in _SEPARATORS}
    separators = sorted(_SEPARATORS, key=lambda each: -evenness[each])
    for separator in (each for each in separators if 2 * evenness[each] > max(evenness.values())):
        if _holds_results(_sheet(_rows(top, separator, is_whole=False))):
            break
    else:
        separator = separators[0]
    return _read_sheets([_sheet(_rows(lines, separator, is_whole=True))], inquiry)


def _lines_alike(lines: Sequence[str], separator: str) -> int:
    """Score a separator: the lines that it splits, and those that get the commonest number of
    cells.
    """
    widths = Counter(len(row) for row in _rows(lines, separator, is_whole=False) if len(row) > 1)
    return widths.total() + max(widths.values(), default=0)


def _is_spaced_out(line: str) -> bool:
    words = line.split()
    is_one_cell = not any(separator in line for separator in _SEPARATORS)
    return (
        is_one_cell and sum(map(cells.is_value, words)) > 1 and not any(map(cells.is_text, words))
    )


def _rows(lines: Sequence[str], separator: str, *, is_whole: bool) -> Iterator[list[str]]:
    """A quote that is never closed would swallow the rows after it."""
    lines = [re.sub(f'" +(?=[{separator}\n]|$)', '"', n) if '" ' in n else n for n in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = start = 0
    try:
        for row in reader:
            if is_whole and "\n" in "".join(row):
                own = lines[start : reader.line_num]
                list(csv.reader(own, delimiter=separator, skipinitialspace=True, strict=True))
            number, start = number + 1, reader.line_num
            yield row
    except csv.Error:
        if is_whole:
            raise Refusal(
                say(
                    "Row {number}: a cell starts with a quote that is not closed. Remove it.",
                    number=number + 1,
                )
            ) from None


def _read_workbook(content: bytes, inquiry: Inquiry) -> list[Result]:
    tabs = _unpack(content, inquiry)
    sheets = [_sheet(rows, name * (len(tabs) > 1)) for name, rows in tabs.items()]
    wanted = list(filter(_holds_results, sheets))
    for sheet in sheets:
        if wanted and sheet.rows and sheet not in wanted:
            inquiry.leave_out(
                say("The sheet {name}", name=sheet.name), say("no results were found in it.")
            )
    if len(wanted) > 1:
        chosen = _ask_which([sheet.name for sheet in wanted], inquiry)
        wanted = [sheet for sheet in wanted if chosen in (sheet.name, ALL_SHEETS)]
        return _read_sheets(wanted, inquiry) if wanted else []
    return _read_sheets(wanted or sheets[:1], inquiry)


def _ask_which(names: Sequence[str], inquiry: Inquiry) -> str | None:
    """Ask which tab to read. Tabs such as 2025 and 2026, or Season 1 and 2, are read together."""
    stems = {re.sub(r"[\d\W_]", "", name).casefold() for name in names}
    return inquiry.ask(
        "sheet",
        say("Several sheets hold results. Which is wanted?"),
        {ALL_SHEETS: say("All of them")} | {name: name for name in names},
        usually=ALL_SHEETS if len(stems) == 1 and stems != {"sheet"} else None,
        about=("sheet", names),
    )


def _holds_results(sheet: Sheet) -> bool:
    return bool(exported.find_header(sheet) or tables.find(sheet))


def _read_sheets(sheets: Sequence[Sheet], inquiry: Inquiry) -> list[Result]:
    exports = [sheet for sheet in sheets if exported.find_header(sheet)]
    results = [result for sheet in exports for result in exported.read(sheet, inquiry)]
    # One in which nothing is recognised may still be given its meanings by hand.
    others = [
        tables.find(each) or tables.as_it_stands(each) for each in sheets if each not in exports
    ]
    if found := list(filter(None, others)):
        results += tables.read(found, inquiry)
    if not (inquiry.sentences or inquiry.unanswered):
        raise Refusal(str(_NO_RESULTS))
    return results


def _unpack(content: bytes, inquiry: Inquiry) -> dict[str, list[list[str]]]:
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(
                    say(
                        "This workbook unpacks to over {size} MB. "
                        "Copy just the results into a new one, or split it.",
                        size=MAX_UNPACKED_BYTES // 10**6,
                    )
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
            say(
                "This is not a readable .xlsx or .ods workbook: it is damaged, or has cells very "
                "far from the rest. Copy just the results into a new one."
            )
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
            if address:
                question = say(
                    "Cell {address} shows a spreadsheet error. "
                    "Mend it, or read such cells as empty?",
                    address=address[1].decode(),
                )
            else:
                question = say(
                    "A cell shows a spreadsheet error. Mend it, or read such cells as empty?"
                )
            inquiry.ask("errors", question, {"empty": say("Read them as empty")})
            return


def _sheet(rows: Iterable[list[str]], name: str = "") -> Sheet:
    most = MAX_DEALS + _ROOM_FOR_OTHER_ROWS
    filled = ((number, row) for number, row in enumerate(rows, 1) if _trimmed("".join(row)))
    kept = [Row(number, list(map(_trimmed, row))) for number, row in islice(filled, most + 1)]
    if len(kept) > most:
        raise too_many_deals()
    for above, row in pairwise(kept):
        if not _DITTOS.isdisjoint(row.cells):
            row.cells[:] = (above.at(n) if c in _DITTOS else c for n, c in enumerate(row.cells))
    return Sheet(name, kept)


def _trimmed(cell: str) -> str:
    """A cell that looks empty is empty. Most are ASCII, which needs no second look."""
    return cell.strip() if cell.isascii() or tidy(cell) else ""
