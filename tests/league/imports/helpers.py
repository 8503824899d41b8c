import csv
from collections import Counter
from io import BytesIO, StringIO
from pathlib import Path
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter import Workbook

from league.imports import previews
from league.imports import services as imports
from league.imports.reading import files
from league.imports.reading.questions import Inquiry
from league.models import Import
from league.sharing import spreadsheet_export
from league.standings import services as standings

RESULTS = Path(__file__).parents[1] / "samples"
GRID, LOG, BG_STATS = (
    (RESULTS / f"results-{name}").read_text("utf-8")
    for name in ("grid.csv", "log.csv", "bgstats.json")
)
# Losses and deals, counted from the grid by eye.
TOTALS = {
    "Meera": (4, 12),
    "Ravi": (3, 8),
    "Anu": (3, 12),
    "Nani": (1, 8),
    "Zoë": (1, 4),
    "Sam": (0, 12),
}


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def sample(name):
    return (RESULTS / "sheets" / name).read_bytes()


def read(content, answers=None):
    inquiry = Inquiry(answers)
    return files.read(as_bytes(content), inquiry), inquiry


def cells(text):
    return list(csv.reader(StringIO(text)))


def as_csv(rows, **dialect):
    file = StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def as_xlsx(**sheets):
    file = BytesIO()
    with Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def as_zip(members):
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def as_ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(cell.format(escape(each)) for each in row)}</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return as_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Deals">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def totals_in(results):
    deals = Counter(str(person.name) for result in results for person in result.players)
    losses = Counter(str(result.loser.name) for result in results)
    return {name: (losses[name], deals[name]) for name in deals}


def totals_of(league):
    return {str(row.who): (row.losses, row.deals) for row in standings.of_league(league)}


def plan(league, content, answers=None):
    return previews.of(league=league, content=as_bytes(content), answers=answers or {})


def exported(league, kind):
    spreadsheet_export.deals(league, kind, file := BytesIO())
    return file.getvalue()


def carry_out(league, planned):
    record = Import(league=league, file_name="results")
    imports.run_import(preview=planned, record=record)
    return record


def bring_in(league, content, answers=None):
    """Returns how many deals were added, and how many were there already."""
    planned = plan(league, content, answers)
    assert planned.inquiry.unanswered == []
    if planned.has_work:
        carry_out(league, planned)
    return len(planned.new_results), len(planned.already_there)
