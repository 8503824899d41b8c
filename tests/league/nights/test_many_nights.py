import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.common.errors import Refusal
from league.nights import services as nights
from tests.league.helpers import edit_league, new_night, planned_night, played_night

pytestmark = pytest.mark.django_db


def test_planned_nights_add_no_queries_to_a_change_of_the_league(league, family):
    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            edit_league(league, loser_word="donkey")
        return len(queries)

    planned_night(family, "ABC")
    with_one = count_queries()
    for number in range(5):
        planned_night(family, "ABC", title=f"Night {number}")
    assert count_queries() == with_one


def test_only_so_many_nights_can_be_unfinished(league, family, monkeypatch):
    monkeypatch.setattr(nights, "MAX_UNFINISHED_NIGHTS", 1)
    closed, planned = played_night(family, "ABC", "A"), new_night(league)
    with pytest.raises(Refusal, match="1 nights that are not closed"):
        new_night(league, title="Another")
    with pytest.raises(Refusal, match="1 nights that are not closed"):
        nights.reopen(night=closed)
    nights.delete(night=planned)
    nights.reopen(night=closed)
    assert closed.status == "open"
