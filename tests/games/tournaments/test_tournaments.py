from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from engine import Record, Rules, replay
from games.models import Replay, Tournament
from games.queue import batch_runner, leases, samples, workers
from games.tournaments import progress, secrecy
from games.tournaments import services as tournaments
from games.tournaments.results import Results
from league.common.errors import Refusal
from tests.games.helpers import WORKER, plan, play_everything, totals, tournament

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]


def test_deals_are_rounded_up_to_whole_turns_of_the_schedule():
    assert tournament(deals=100_001).deals == 100_002


@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
@pytest.mark.slow
def test_results_equal_those_of_the_deals_replayed_one_by_one(direction):
    rules = Rules(trump="thrown", direction=direction)
    made = tournament(deals=120, table_size=5, rules=rules)
    play_everything(made)
    results = Results(made)

    numbers = range(made.deals)
    records = [deal.record for deal in batch_runner.series_of(made).play(numbers, keep=numbers)]
    assert {record.rules for record in records} == {rules}
    seats, losses = Counter(), Counter()
    for record in records:
        loser = replay(record).loser
        for place in range(5):
            seat = (record.dealer + (place + 1) * rules.step) % 5
            following = record.seats[(seat + rules.step) % 5]
            for detail in (None, place, following):
                seats[record.seats[seat], detail] += 1
                losses[record.seats[seat], detail] += seat == loser
    names = [str(row.entry) for row in results.rows]
    for name, row in zip(names, results.rows, strict=True):
        counts = [totals(made)[name], *row.by_place, *row.by_next_player]
        assert counts == [(seats[name, d], losses[name, d]) for d in (None, *range(5), *names)]
    plays = sum(move.kind == "play" for record in records for move in record.moves)
    assert results.analysis.cards_a_deal == plays / 120


@pytest.mark.slow
def test_what_is_stored_does_not_grow_with_the_deals():
    small, large = tournament(deals=600), tournament(deals=600_000)
    play_everything(small, large)
    a_bot = samples.FIRST_DEALS_A_BOT + samples.LOSSES_A_BUILT_IN_BOT
    most = samples.FIRST_DEALS + a_bot * large.entries.count()
    assert all(samples.FIRST_DEALS <= each.replays.count() <= most for each in (small, large))
    assert not large.batches.exclude(tally=None).exists()
    for kept in Replay.objects.all():
        record = Record.from_json(kept.record)
        assert record.seats[replay(record).loser] == str(kept.loser)


@pytest.mark.slow
def test_a_paused_tournament_waits_and_then_ends_as_if_it_had_not(batches_of):
    batches_of(1000)
    undisturbed = tournament()
    play_everything()
    made = tournament()
    batch_runner.play_next_batch()
    tournaments.pause(made)
    assert leases.claim(WORKER) is None
    tournaments.resume(made)
    play_everything()
    assert totals(made) == totals(undisturbed)


def test_a_cancelled_tournament_keeps_its_results_and_cannot_be_resumed(batches_of):
    batches_of(600)
    made = tournament()
    batch_runner.play_next_batch()
    tournaments.cancel(made)
    play_everything()
    assert sum(losses for _, losses in totals(made).values()) == 600
    with pytest.raises(Refusal, match="cancelled cannot be resumed"):
        tournaments.resume(made)


def test_running_again_plays_the_same_deals_and_hides_the_seed_meanwhile():
    first = tournament(seed=None)
    assert int(first.seed).bit_length() > 90
    assert secrecy.public_seed(first) is None
    play_everything(first)
    assert secrecy.public_seed(first) == first.seed

    second = tournaments.run_again(first, creator=None)
    assert secrecy.public_seed(first) is None
    play_everything()
    assert totals(second) == totals(first)


@pytest.mark.parametrize(
    ("challenger", "field", "verdict"),
    [("steady", "random", "better"), ("random", "steady", "worse")],
)
def test_a_gauntlet_stops_once_it_has_a_verdict(challenger, field, verdict):
    made = tournament(challenger, field, format="gauntlet", margin=1, deals=10**6)
    play_everything(made)
    assert (made.status, made.verdict) == ("finished", verdict)
    assert made.tallied == made.block * (made.tallied // made.block) < 2000
    assert made.block % len(made.orders) == 0


@pytest.mark.slow
def test_a_verdict_does_not_depend_on_the_size_of_batches(batches_of):
    ends = set()
    for size in (97, 256, 10**6):
        batches_of(size)
        made = tournament("steady", "steady", format="gauntlet", margin=2, deals=10**6)
        play_everything(made)
        ends.add((made.verdict, made.tallied, str(made.tally)))
    assert len(ends) == 1
    assert made.tallied > made.block


def test_a_gauntlet_is_undecided_at_its_cap():
    made = tournament("steady", "steady", format="gauntlet", margin=0.1, deals=400)
    play_everything(made)
    assert (made.verdict, made.tallied) == ("undecided", 400)


def test_progress_has_a_speed_and_the_estimate_counts_the_workers(batches_of):
    batches_of(600)
    made = tournament()
    alone = progress.estimate(plan())
    assert "No worker is running" in alone.obstacle
    workers.register("one", processes=3)
    assert progress.estimate(plan()).seconds == pytest.approx(alone.seconds / 3)
    batch_runner.play_next_batch()
    made.refresh_from_db()
    now = progress.of(made)
    assert (now.played, now.percent, now.obstacle) == (600, 10, "")
    assert now.seconds_left == pytest.approx(5400 / now.deals_a_second)


@pytest.mark.parametrize(
    ("names", "details", "objection"),
    [
        (["random"], {}, "two bots or more"),
        (["random", "random"], {}, "only once"),
        (["random", "clever"], {}, "no bot called 'clever'"),
        (["random", "steady@2"], {}, "no bot called 'steady@2'"),
        (["random"] * 51, {}, "at most 50"),
        ([], {"table_size": 17}, "3 to 16"),
        ([], {"deals": 10**9}, "1 to 100,000,000"),
        ([], {"seed": 10**50}, "50 digits"),
        ([], {"margin": 1}, "Only a gauntlet"),
        ([], {"format": "gauntlet", "margin": float("nan")}, "margin is 0.1 to 5"),
        ([], {"due_at": timezone.now() - timedelta(days=1)}, "has passed"),
    ],
)
def test_a_bad_request_is_explained_and_stores_nothing(names, details, objection):
    with pytest.raises(Refusal, match=objection):
        tournament(*names, **details)
    assert not Tournament.objects.exists()


def test_an_organiser_can_queue_only_so_much(host, monkeypatch):
    monkeypatch.setattr(tournaments, "MAX_UNFINISHED_AN_ORGANISER", 1)
    tournament(creator=host)
    with pytest.raises(Refusal, match="unfinished tournaments"):
        tournament(creator=host)
    play_everything()
    assert tournament(creator=host).status == "queued"
