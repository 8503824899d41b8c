import csv
import gzip
import json
import re
import unicodedata
from datetime import date
from io import BytesIO

import pytest
from xlsxwriter import Workbook

from league.common.errors import Refusal
from league.imports.reading import files
from tests.league.imports.helpers import (
    BG_STATS,
    GRID,
    LOG,
    TOTALS,
    as_csv,
    as_ods,
    as_xlsx,
    as_zip,
    cells,
    read,
    totals_in,
)

DAYS = [date(2026, 1, 16)] * 4 + [date(2026, 2, 20)] * 4 + [date(2026, 3, 27)] * 4
STANDINGS = """Rank,Player,Deals,Losses,Loss rate,Expected losses,Score
1,Sam,12,0,0.0,2.6,0.0
2,Anu,12,3,0.25,2.6,1.1538
3,Meera,12,4,0.3333,2.6,1.5385"""


def with_dates(write):
    return lambda text: as_csv(
        [
            re.sub(r"^\d{4}-\d\d-\d\d$", lambda day: write(date.fromisoformat(day[0])), cell)
            for cell in row
        ]
        for row in cells(text)
    )


def with_real_cells(text):
    def typed(cell):
        return (
            date.fromisoformat(cell)
            if cell[:4] == "2026"
            else int(cell)
            if cell.isdigit()
            else cell
        )

    return as_xlsx(Notes=[["Our results"]], Deals=[list(map(typed, row)) for row in cells(text)])


SAVED_AS = {
    "clean": str,
    "semicolons": lambda text: as_csv(cells(text), delimiter=";"),
    "Excel’s Unicode text": lambda text: as_csv(cells(text), delimiter="\t").encode("utf-16"),
    "Excel’s UTF-8": lambda text: text.encode("utf-8-sig"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "quoted": lambda text: as_csv(cells(text), quoting=csv.QUOTE_ALL),
    "old Mac lines": lambda text: text.replace("\n", "\r"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "a title": lambda text: f"Getaway; Fridays, at Nani’s\n\n{text}",
    "empty rows": lambda text: text.replace("\n", "\n,,\n\n"),
    "a repeated header": lambda text: text.replace(
        "2026-02", text.splitlines()[0] + "\n2026-02", 1
    ),
    "stray spaces": lambda text: as_csv([f" {cell}  " for cell in row] for row in cells(text)),
    "capital headings": lambda text: text.replace("Date", "DATE").replace("Loser", "loser:"),
    "notes": lambda text: as_csv(
        [*row, "x" if n else "Notes"] for n, row in enumerate(cells(text))
    ),
    "a counter": lambda text: as_csv([n or "Sl", *row] for n, row in enumerate(cells(text))),
    "reversed columns": lambda text: as_csv(row[::-1] for row in cells(text)),
    "day first": with_dates("{:%d/%m/%Y}".format),
    "month first": with_dates("{:%m-%d-%y}".format),
    "dots and a time": with_dates("{:%d.%m.%Y} 20:15".format),
    "words": with_dates("{:%A, %d %B %Y}".format),
    "Excel’s short month": with_dates("{:%d-%b-%y}".format),
    "serial numbers": with_dates(lambda day: str((day - date(1899, 12, 30)).days)),
    "xlsx": with_real_cells,
    "ods": lambda text: as_ods(cells(text)),
}


@pytest.mark.parametrize("sample", [GRID, LOG], ids=["grid", "log"])
@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(sample, how):
    results, inquiry = read(SAVED_AS[how](sample))
    assert inquiry.unanswered == []
    assert totals_in(results) == TOTALS
    assert [result.date for result in results] == DAYS


@pytest.mark.parametrize(
    "content",
    [
        GRID + "Total,3,4,0,3,1,1\n",
        GRID + ",3,4,0,3,1,1\n",
        GRID.replace(",1", ",L"),
        GRID.replace(",1", ",L").replace(",0", ",W"),
        GRID.replace("2026-02", "January total,1,2,0,1,,\n2026-02", 1),
        GRID.replace("\n", "\nAverage,38%,33%,0%,25%,12%,25%\n", 1),
        GRID.replace("\n", "\n,Dad,Mum,Son,Aunt,Gran,Niece\n", 1),
        as_csv(
            [*row, 5 if n else "Players", "x" if n else "Loser"]
            for n, row in enumerate(cells(GRID))
        ),
        as_csv([*cells(GRID)[:5], *(row[::-1] for row in [cells(GRID)[0], *cells(GRID)[5:]])]),
        as_csv([*row, "n/a" if n else "Guest"] for n, row in enumerate(cells(LOG))),
        GRID.replace(",1", ",X").replace(",0", ",0.0"),
        as_csv(row[1:] for row in cells(GRID)),
        LOG + "Total,,12\n",
        LOG.replace(",Meera\n", ",MEERA\n"),
        LOG.replace(", Anu", " and Anu"),
    ],
)
def test_totals_marks_and_letter_case_change_nothing(content):
    results, inquiry = read(content)
    assert (totals_in(results), inquiry.unanswered) == (TOTALS, [])


def test_bg_stats_gives_the_chosen_game_and_lists_what_it_skips():
    export = json.loads(BG_STATS)
    tie = export["plays"][0] | {
        "uuid": "tie",
        "playerScores": [{"playerRefId": n} for n in (1, 2, 3)],
    }
    export["plays"].append(tie)
    results, inquiry = read(json.dumps(export), {"game": "getaway"})
    assert (totals_in(results), [result.date for result in results]) == (TOTALS, DAYS)
    ignored, tied = sorted(inquiry.remarks)
    assert re.match("Play 14 .* ignored", ignored)
    assert re.match("Play 15 .* which one player lost", tied)
    answers = {"game": "getaway", "play-14": "deal", "play-15": "Meera"}
    assert len(read(json.dumps(export), answers)[0]) == len(results) + 2


def test_bg_stats_namesakes_stay_two_people_and_its_seats_are_kept():
    scores = [{"playerRefId": n, "winner": n != 2, "seatOrder": 3 - n} for n in (1, 2)]
    export = {
        "games": [{"id": 1, "name": "Thulla"}],
        "players": [{"id": 1, "name": "Sam"}, {"id": 2, "name": "Sam"}],
        "plays": [{"gameRefId": 1, "playerScores": scores}],
    }
    (result,), _ = read(json.dumps(export))
    assert [str(person.name) for person in result.players] == ["Sam (2)", "Sam"]
    assert (result.loser, result.seats_known) == (result.players[0], True)


@pytest.mark.parametrize(
    ("content", "question", "answers", "expected"),
    [
        (
            "Date,A,B\n03/04/2026,1,0",
            "Row 2: “03/04/2026” could be 3 April",
            {"dates": "month-first"},
            "2026-03-04 AB A",
        ),
        (
            "Date,A,B\n16 Jan,1,0",
            "Row 2: The date “16 Jan” has no year",
            {"bad-dates": "undated"},
            "None AB A",
        ),
        (
            "A,B,C\n\n1,1,0",
            "Row 3: A deal has one loser, but A and B",
            {"row-3": "B"},
            "None ABC B",
        ),
        (
            "Date,A,B\n26-01-16,1,0",
            "Row 2: “26-01-16” could be",
            {"dates": "year-first"},
            "2026-01-16 AB A",
        ),
        ("A,B,C\nx,,\n,x,", "Only the losers", {"everyone-played": "yes"}, "None ABC B"),
        ("Date,A,B\n16 Jan,1,0", "Row 2: The date “16", {"year": "1987"}, "1987-01-16 AB A"),
        ("Date,A,B\nDiwali,1,0", "Row 2: “Diwali” is not", {"bad-dates": "undated"}, "None AB A"),
        ("A,B\n10,7", "The results are points", {"lost": "highest"}, "None AB A"),
        ("Loser\nA\nB", "Who played?", {"players": "c, B & A"}, "None ABc B"),
        ("Date,Loser\n,A\n,B", "Who played?", {"players": "all"}, "None AB B"),
        ("Up,Mid,Down\nA,B,C\nB,C,A\nC,A,B", "The sheet does not", {"order": "last"}, "None CAB B"),
        ("A,B,Check" + "\n1,0,1\n0,1,1" * 2, "Column 3 (“Check”)", {"column-3": "no"}, "None AB B"),
        ("A,,B\n1,0,0\n0,0,1", "Column 2: Are these", {"column-2": "no"}, "None AB B"),
        ("A,B,Day\n1,0,0\n0,1,0", "Column 3 (“Day”)", {"column-3": "yes"}, "None ABDay B"),
        ("A,B,C\n0,0,0", "Row 2: Nobody is marked", {"row-2": "c"}, "None ABC C"),
        (
            "A,B,C\n0,1,\n0,1,0\n0,1,0\n0,1,P",
            "Row 5: What does “P” mean",
            {"mark-p": "played"},
            "None ABC B",
        ),
        (
            "Players,Loser\nA & B,C",
            "Row 2: The loser, C, is not in",
            {"row-2": "C"},
            "None ABC C",
        ),
        (
            "Players,Loser\nA/B,A\nA,A",
            "Row 3: A deal has 2 to 16 players",
            {"unclear": "skip"},
            "None AB A",
        ),
        (
            "Players,Loser\nA/B,A\nA/B/a,A",
            "Row 3: A is there twice",
            {"row-3": "skip"},
            "None AB A",
        ),
        (
            as_xlsx(One=cells("A,B\n1,0"), Two=cells("A,B\n0,1")),
            "Several tabs",
            {"sheet": "two"},
            "None AB B",
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_unclear_is_asked_and_can_be_answered(content, question, answers, expected):
    (asked,) = read(content)[1].unanswered
    assert asked.text.startswith(question)
    results, inquiry = read(content, answers)
    last = results[-1]
    assert inquiry.unanswered == []
    assert (
        f"{last.date} {''.join(each.name.name for each in last.players)} {last.loser.name}"
        == expected
    )


def test_a_date_written_once_a_night_carries_down_unless_told_not_to():
    content = "Date,A,B\n2026-01-16,1,0\n,0,1"
    assert [each.date for each in read(content)[0]] == [DAYS[0]] * 2
    assert [each.date for each in read(content, {"blank-dates": "undated"})[0]] == [DAYS[0], None]


def test_an_older_encoding_can_be_named():
    results, _ = read(GRID.encode("mac_roman"), {"encoding": "mac_roman"})
    assert totals_in(results) == TOTALS


def far_flung_workbook():
    rows = [["A", "B"], *[[]] * 1_000_000, [None] * 16_000 + ["stray"]]
    return as_xlsx(Deals=rows)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "No results were found"),
        (lambda: "Shopping\nmilk,2\neggs,12", "No results were found"),
        (lambda: "Sam,sam,Anu\n1,0,0", "Two columns are headed sam"),
        (
            lambda: 'A,B,Notes\n1,0,\n0,1,"never again\n1,0,\n',
            "Row 3: A cell starts with a quotation",
        ),
        (lambda: gzip.compress(b'{"format": "getaway-league"'), "a whole league’s file"),
        (lambda: STANDINGS, "as standings do"),
        (lambda: b" " * 20_000_001, "over 20 MB"),
        (lambda: as_zip({"xl/sheet.xml": b" " * 200_000_001}), "unpacks to over"),
        (lambda: as_xlsx(Deals=cells(GRID))[:-200], "damaged"),
        (far_flung_workbook, "very far from the rest"),
        (lambda: b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (lambda: BG_STATS[:-9], "JSON file is damaged"),
        (lambda: '{"plays": []}', "has no 'games'"),
        (lambda: '{"games": 1, "plays": 2}', "not from BG Stats"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.slow
def test_what_cannot_be_read_is_refused_with_the_cause(make, cause):
    with pytest.raises(Refusal, match=cause):
        read(make())


@pytest.mark.parametrize("deals", [51, 61], ids=["once it is read", "by its length alone"])
def test_a_sheet_with_too_many_deals_is_refused(monkeypatch, deals):
    monkeypatch.setattr(files, "MAX_DEALS", 50)
    monkeypatch.setattr(files, "_ROOM_FOR_OTHER_ROWS", 10)
    assert len(read("A,B\n" + "1,0\n" * 50)[0]) == 50
    with pytest.raises(Refusal, match="over 200,000 deals"):
        read("A,B\n" + "1,0\n" * deals)


def test_a_slash_inside_a_name_separates_nothing():
    results, _ = read('Players,Loser\n"Anu d/o Ravi, Sam",Anu d/o Ravi')
    assert totals_in(results) == {"Anu d/o Ravi": (1, 1), "Sam": (0, 1)}


def test_a_spreadsheet_error_is_not_silently_read_as_absent():
    file = BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, "ABC")
        sheet.write_row(1, 0, [1, 0])
        sheet.write_formula(1, 2, "=1/0", value="#DIV/0!")
    assert read(file.getvalue())[1].unanswered[0].text.startswith("C2: A cell shows an error")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("राम", "utf-8"),
        ("അമ്മ", "utf-8"),
        ("Mum ★", "utf-8"),
        ("Ömer", "cp1252"),
        ("عائشہ", "utf-16"),
    ],
)
@pytest.mark.parametrize("sample", [GRID, LOG], ids=["grid", "log"])
def test_a_name_in_any_script_comes_through(sample, name, encoding):
    results, _ = read(sample.replace("Zoë", name).encode(encoding))
    assert totals_in(results)[name] == TOTALS["Zoë"]


def test_a_heading_row_dates_the_deals_below_it_or_ends_the_date_above():
    content = "A,B\n16 January 2026,\n1,0\nFebruary,\n0,1"
    assert [each.date for each in read(content, {"blank-dates": "above"})[0]] == [DAYS[0], None]


def test_a_sheet_or_a_column_that_is_not_read_is_listed():
    _, inquiry = read(
        as_xlsx(Old=[["Anu lost a lot"]], New=cells("Players,Loser,Snacks\nA/B,A,tea"))
    )
    assert [remark.split(" is left out")[0] for remark in inquiry.remarks] == [
        "The tab Old",
        "Column 3 (“Snacks”)",
    ]
