from io import BytesIO
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from league.common.names import Name
from league.results import corrections
from league.standings import services as standings
from tests.league.helpers import edit_player, lose, new_league, open_night, some
from tests.league.imports.helpers import GRID, as_xlsx, bring_in, cells, exported, totals_of

pytestmark = [pytest.mark.django_db, pytest.mark.slow, pytest.mark.postgres]

AWKWARD = [
    Name("=1+1"),
    Name("'=1+1"),
    Name("@SUM(A1)"),
    Name('-Ravi, and; "co"'),
    Name("007"),
    Name("Sam", "Junior"),
    Name("Sam", "the (big) one"),
    Name("عائشہ"),
]


@pytest.fixture
def history(league, family, host):
    for player, name in zip(some(family, "BCDEFGHI"), AWKWARD, strict=True):
        edit_player(player, **name._asdict())
    night = open_night(family, "DCBA", "EFGHI", title="+Eid")
    corrections.correct(deal=lose(night, family, "BBGHD"), away=some(family, "AC"), by=host)
    corrections.correct(deal=lose(night, family, "A"), is_void=True, by=host)
    bring_in(league, GRID)
    bring_in(league, "Anu,Ravi\n1,0\n1,0")


def table(league):
    return [
        (row.rank, str(row.who), row.losses, row.expected) for row in standings.of_league(league)
    ]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_export_rebuilds_the_league_elsewhere_and_adds_nothing_at_home(league, history, kind):
    content, copy = exported(league, kind), new_league("Copy", organiser=None)
    assert bring_in(copy, content) == (19, 0)
    assert table(copy) == table(league)
    assert exported(copy, "csv") == exported(league, "csv")
    assert bring_in(league, content) == bring_in(copy, content) == (0, 19)

    deal = copy.nights.get(title="+Eid").deals.last()
    hands = [(str(hand.player), hand.seat, hand.place) for hand in deal.hands.all()]
    assert hands == [("@SUM(A1)", 0, None), ("'=1+1", 1, 2), ("=1+1", 2, None), ("Anu", 3, 1)]


def test_a_later_export_follows_a_renamed_player_by_their_id(league, family):
    night, copy = open_night(family, "ABC"), new_league("Copy", organiser=None)
    lose(night, family, "A")
    bring_in(copy, exported(league, "csv"))
    edit_player(family["A"], name="Zed")
    lose(night, family, "A")
    assert bring_in(copy, exported(league, "csv")) == (1, 1)
    assert (totals_of(copy)["Anu"], copy.nights.count()) == ((2, 2), 1)


@pytest.mark.parametrize("what", ["deals", "standings"])
def test_no_name_becomes_a_formula(league, history, host_client, what):
    rows = cells(host_client.get(f"/leagues/family/{what}.csv").getvalue().decode("utf-8-sig"))
    assert "'=1+1" in [cell for row in rows for cell in row]
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)

    workbook = host_client.get(f"/leagues/family/{what}.xlsx").getvalue()
    assert b"<f>" not in ZipFile(BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    rows = CalamineWorkbook.from_filelike(BytesIO(workbook)).get_sheet_by_index(0).to_python()
    assert {"=1+1", "007"} <= {cell for row in rows for cell in row}


def test_a_csv_export_saved_again_as_a_workbook_keeps_its_names(league, history):
    rows = cells(exported(league, "csv").decode("utf-8-sig"))
    as_a_spreadsheet_sees_it = [[int(c) if c.isdigit() else c for c in row] for row in rows]
    copy = new_league("Copy", organiser=None)
    bring_in(copy, as_xlsx(Deals=as_a_spreadsheet_sees_it))
    assert table(copy) == table(league)
