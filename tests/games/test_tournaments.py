from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from engine import EngineError, Rules, replay
from games.models import Tournament
from games.services import playing, tournaments
from league.errors import Refusal
from tests.games.helpers import play_everything, totals, tournament

pytestmark = pytest.mark.django_db


def test_deals_are_rounded_up_to_whole_turns_of_the_schedule_and_cut_without_gaps():
    made = tournament(deals=100_001)
    assert made.deals == 100_002
    ranges = list(made.batches.order_by("start").values_list("start", "stop"))
    assert [start for start, _ in ranges] == [0] + [stop for _, stop in ranges[:-1]]
    assert ranges[-1][1] == made.deals


def test_standings_equal_the_losers_of_the_deals_replayed_one_by_one():
    made = tournament(deals=120, table_size=5, rules=Rules(trump="thrown"))
    play_everything()

    records = [playing.series_of(made).record(number) for number in range(made.deals)]
    assert {record.rules for record in records} == {Rules(trump="thrown")}
    seats = Counter(name for record in records for name in record.seats)
    losses = Counter(record.seats[replay(record).loser] for record in records)
    assert totals(made) == {name: (seats[name], losses[name]) for name in ("random", "steady")}


def test_totals_do_not_depend_on_the_size_of_batches(monkeypatch):
    coarse = tournament()
    monkeypatch.setattr(tournaments, "FEWEST_DEALS_A_BATCH", 1)
    fine = tournament()
    play_everything()
    assert coarse.batches.count() < fine.batches.count()
    assert totals(coarse) == totals(fine)


@pytest.mark.parametrize(
    ("details", "objection"),
    [
        ({"bot_names": ["random"]}, "two bots or more"),
        ({"bot_names": ["random", "random"]}, "only once"),
        ({"bot_names": ["random", "clever"]}, "no bot called 'clever'"),
        ({"table_size": 17}, "3 to 16"),
        ({"deals": 10**9}, "1 to 100,000,000"),
        ({"seed": 10**50}, "50 digits"),
        ({"due_at": timezone.now() - timedelta(days=1)}, "has passed"),
    ],
)
def test_a_bad_request_is_explained_and_stores_nothing(details, objection):
    with pytest.raises((Refusal, EngineError), match=objection):
        tournament(**details)
    assert not Tournament.objects.exists()


def test_a_broker_that_is_down_does_not_fail_the_request(
    monkeypatch, caplog, django_capture_on_commit_callbacks
):
    def refuse(*args, **kwargs):
        raise ConnectionError("no broker")

    monkeypatch.setattr("celery.Celery.send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        assert tournament().status == "queued"
    assert "no broker" in caplog.text
