import hashlib
import re
import sys
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from games.competitions import entrants, estimates, rounds, runner, standings, withdrawals
from games.models import Bot, Competition, Entry, Tournament, Worker
from games.queue import batch_runner, workers
from league.common.errors import Refusal
from tests.games.competitions.helpers import (
    CRASHES,
    FIRST_CARD,
    enter,
    figures,
    new_competition,
    pass_the_deadline,
    play_on,
)
from tests.games.helpers import DUCKER, play_everything
from tests.site import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("bots_in_this_process")]


def with_entries(competition, *names, **details):
    """The same final as `competition`'s, among entries that have passed their trials."""
    made = new_competition(competition.organiser, **details)
    Competition.objects.filter(pk=made.pk).update(seed=competition.seed)
    for name in names:
        enter(made, name, DUCKER if name < "C" else FIRST_CARD)
    made.tournaments.update(status="finished")
    return made


def start_the_final(competition):
    pass_the_deadline(competition)
    runner.run_due_steps()


def undisturbed(competition, *names, **details):
    start_the_final(made := with_entries(competition, *names, **details))
    play_on(made)
    return figures(made)


def rewrite(competition, name, source):
    """As a bot with a fault that its trial did not meet."""
    competition.entrants.get(name=name).bots.update(source=source)


def go_back(**time):
    Tournament.objects.update(created_at=F("created_at") - timedelta(**time))


@pytest.mark.parametrize("has_its_own", [False, True])
def test_grandmaster_is_a_mark_unless_a_sites_own_bot_has_its_name(competition, has_its_own):
    if has_its_own:
        Bot.objects.filter(name="grandmaster").delete()
        Bot.objects.create(name="grandmaster", kind=Bot.Kind.UPLOAD, source=DUCKER)
    made = with_entries(competition, "A", marks=["grandmaster"])
    play_on(made)
    marks = [row.name for row in standings.of(made) if row.rank is None]
    assert marks == ([] if has_its_own else ["grandmaster"])


def test_practice_follows_its_schedule_and_feeds_the_leaderboard(competition):
    made = with_entries(competition, "A", marks=["random"], deals=12)
    practices = rounds.of(made, rounds.PRACTICE)
    play_on(made)
    assert [str(bot) for bot in practices.get().entries.all()][1:] == ["random", "steady"]
    assert {row.name: row.rank for row in standings.of(made)} == {"A": 1, "random": None}

    enter(made, "C", FIRST_CARD)
    play_on(made)
    enter(made, "C", DUCKER)
    play_on(made)
    assert practices.count() == 2  # a newcomer waits for nothing, but a new version does
    for time, count in (({"minutes": 15}, 3), ({"hours": 23}, 3), ({"hours": 1}, 4)):
        go_back(**time)
        play_on(made)
        assert practices.count() == count
    assert len(set(practices.values_list("seed"))) == 4

    lines = {line.name: line.points for line in standings.history(made)}
    assert [point.version for point in lines["C"]] == [1, 2, 2]
    for row in (row for row in standings.of(made) if row.entrant):
        *_, before, now = lines[row.name]
        assert (row.rank, row.losses, row.movement) == (
            now.rank,
            now.losses,
            before.rank - now.rank,
        )
        assert row.interval.holds(row.loss_rate)


@pytest.mark.postgres
def test_the_deadline_holds_with_no_clock_and_waits_for_a_trial(competition):
    enter(competition, "A", FIRST_CARD)
    play_on(competition)
    enter(competition, "A", DUCKER)
    enter(competition, "A", CRASHES)
    enter(competition, "B", CRASHES)
    pass_the_deadline(competition)
    with pytest.raises(Refusal, match="deadline"):
        enter(competition, "A")
    runner.run_due_steps()
    assert not rounds.of(competition, rounds.FINAL).exists()

    Competition.objects.update(closes_at=timezone.now() + timedelta(hours=1))  # the clock went back
    with pytest.raises(Refusal, match="deadline"):
        enter(competition, "A")
    play_on(competition)
    first, second = standings.of(competition)
    assert (competition.status, first.bot.version, second.note) == ("finished", 2, "no entry")


def test_a_round_that_keeps_failing_stops_until_the_organiser_tries_again(competition, client):
    made = with_entries(competition, "A")
    start_the_final(made)
    final = rounds.of(made, rounds.FINAL)
    for _ in range(rounds.MAX_RETRIES + 1):
        assert final.get().status == "queued"
        final.update(status="failed", failure="The sandbox would not start.")
        runner.run_due_steps()
    assert final.get().status == "failed"
    assert "The round has stopped." in client.get(made.get_absolute_url()).text

    client.force_login(made.organiser)
    assert "The sandbox would not start." in client.get(f"/competitions/{made.pk}/manage/").text
    page = client.post(f"/competitions/{made.pk}/retry/", follow=True)
    assert "The final is being played" in page.text
    play_on(made)
    assert made.status == "finished"


def test_a_competition_with_no_entries_ends(competition):
    start_the_final(competition)
    assert Competition.objects.get().status == "finished"


def test_a_broken_slow_or_removed_entry_leaves_the_final_as_if_it_had_never_entered(
    competition, batches_of
):
    made = with_entries(competition, *"ABCDEFG")
    rewrite(made, "E", CRASHES)
    start_the_final(made)
    batches_of(10)
    batch_runner.play_next_batch()
    entrants.remove(made.entrants.get(name="F"))
    Entry.objects.filter(bot__entrant__name="G").update(timed_seconds=100)
    Tournament.objects.under_way().update(status="failed")  # as after a worker's faults
    play_on(made)
    notes = {row.name: row.note for row in standings.of(made) if not row.rank}
    assert notes == {"E": "withdrawn", "G": "too slow"}
    unranked = dict.fromkeys(notes, (None, 0, 0))
    assert figures(made) == undisturbed(competition, *"ABCD") | unranked


@pytest.mark.parametrize("size", [6, 1000])
def test_an_entry_that_fails_now_and_then_is_withdrawn_however_the_deals_are_cut(
    competition, batches_of, size
):
    batches_of(size)
    Competition.objects.update(seed="1")
    made = with_entries(Competition.objects.get(), "C", deals=90)
    rewrite(
        made, "C", FIRST_CARD + "    def __init__(self):\n        assert random.random() > 0.07"
    )
    start_the_final(made)
    play_everything()
    final = rounds.of(made, rounds.FINAL).get()
    assert final.tallied == final.deals
    assert not final.entries.first().is_withdrawn  # the queue has pardoned it
    runner.run_due_steps()
    assert withdrawals.of(made, rounds.FINAL) == {final.entries.first().bot_id: "withdrawn"}


def test_the_best_of_a_large_field_play_a_deciding_round(competition):
    competition.seed = "1"  # who is too close to call depends on the cards
    made = with_entries(competition, *"ABCDEFGHIJKL")
    start_the_final(made)
    play_everything()
    runner.run_due_steps()
    final, decider = rounds.of(made, rounds.FINAL, rounds.DECIDER)
    losses = dict(final.entries.values_list("bot__entrant__name", "losses"))
    assert len(set(final.entries.values_list("deals"))) == 1
    chosen = set(decider.entries.values_list("bot__entrant__name", flat=True))
    assert chosen == {name for name, lost in losses.items() if lost <= sorted(losses.values())[5]}

    rewrite(made, broken := min(chosen), CRASHES)
    play_on(made)
    *rows, last = standings.of(made)
    assert (last.name, last.rank) == (broken, None)
    assert rounds.of(made, rounds.FINAL).get() == final
    assert [row.round.purpose for row in rows[:6]] == ["decider"] * 6
    order = [(row.round == final, row.losses) for row in rows]
    assert order == sorted(order)
    assert [row.rank for row in rows] == [order.index(each) + 1 for each in order]
    assert rows[-1].name in rows[-2].too_close_to  # after so few deals
    assert rows[-1].name not in rows[0].too_close_to


def test_the_seed_is_kept_until_the_end_and_then_shows_the_cards(
    competition, tmp_path, monkeypatch, capsys
):
    made = with_entries(competition, *"ABC")
    start_the_final(made)
    play_everything()
    final, client = rounds.of(made, rounds.FINAL).get(), Client()
    paths = f"/api/v1/competitions/{made.pk}/", f"/api/v1/tournaments/{final.pk}/"
    before, of_the_round = (client.get(path).json() for path in paths)
    assert (before["status"], before["seed"], of_the_round["seed"]) == ("final", None, None)
    runner.run_due_steps()
    seed = client.get(paths[0]).json()["seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == before["seed_hash"]

    (file := tmp_path / "record").write_text(final.replays.get(number=2).record)
    check = re.search("```python\n(.*?)```", (ROOT / "docs/competition-api.md").read_text(), re.S)[
        1
    ]
    monkeypatch.setattr(sys, "argv", ["", seed, before["seed_hash"], "final", "2", file])
    exec(check, {})
    assert "promised cards" in capsys.readouterr().out
    sys.argv[4] = "3"
    with pytest.raises(AssertionError, match="differ"):
        exec(check, {})


def test_the_estimate_follows_the_entries_and_the_workers(competition):
    made = with_entries(competition, *"ABC", deals=1000)
    for entrant in made.entrants.all():
        entrant.bots.update(measured_seconds_a_deal=0.1)
    assert "No worker" in estimates.of(made).obstacle
    workers.register("one", processes=2)
    Worker.objects.update(sandbox_obstacle="")
    assert estimates.of(made).seconds == pytest.approx(150)
