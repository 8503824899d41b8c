"""Adding a played batch to its tournament."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models.functions import Now

from engine.external import limits, protocol
from engine.tally import Tally
from games.bots import ladder
from games.models import Batch, Bot, Entry, Replay, Tournament
from games.queue import leases, samples, worker_time
from games.queue.tallies import analyse, tally_of
from games.tournaments.statistics.analysis import Analysis
from games.tournaments.statistics.sequential import Verdict

if TYPE_CHECKING:
    from engine.referee import Stopwatch
    from engine.series import PlayedDeal


@dataclass
class PlayedBatch:
    """The results from the batch's start up to deal `reached`, which may be before its stop."""

    reached: int
    tally: Tally
    seconds: float
    deals: Sequence["PlayedDeal"]
    stopwatches: Sequence["Stopwatch"]
    # The time that outside bots took to start, which `seconds` leaves out.
    seconds_to_start: float = 0


@transaction.atomic
def store(batch: Batch, played: PlayedBatch) -> bool:
    """Returns False, and stores nothing, if the lease has been lost."""
    tournament = leases.locked(Tournament.objects.filter(pk=batch.tournament_id))
    done = {"stop": played.reached, "tally": played.tally.to_json(), "ended_at": Now()}
    if not (tournament and leases.held(batch).update(state=Batch.State.DONE, **done)):
        return False
    if played.reached < batch.stop:
        Batch.objects.create(tournament=tournament, start=played.reached, stop=batch.stop)

    entries = tournament.entries_with_bots()
    _record_speed(tournament, entries, batch, played)
    _record_move_times_and_strikes(tournament, entries, played)
    _keep_replays(tournament, entries, played.deals)
    is_decided = _has_no_match_left(tournament, entries) or _is_a_failed_trial(tournament, played)
    if _tally_batches(tournament, entries) or is_decided:
        _finish(tournament)
    for entry, count in zip(entries, analyse(tournament, entries).overall, strict=True):
        entry.deals, entry.losses = count
    Entry.objects.bulk_update(
        entries, ["strikes", "timed_moves", "timed_seconds", "deals", "losses"]
    )
    tournament.save()
    if tournament.purpose == Tournament.Purpose.TRIAL and tournament.is_over:
        ladder.queue_if_ready(entries[0].bot)
    return True


def _record_speed(
    tournament: Tournament, entries: list[Entry], batch: Batch, played: PlayedBatch
) -> None:
    expected = (batch.stop - batch.start) * batch.tournament.seconds_a_deal
    now = Batch.objects.values_list("ended_at", flat=True).get(pk=batch.pk)
    assert now
    assert batch.claimed_at
    # The claim was charged as expected, and that charge has faded since. Taking it back in full
    # would let a long batch that ended early go first again.
    charged = worker_time.faded(expected, now - batch.claimed_at)
    leases.charge(tournament, played.seconds + played.seconds_to_start - charged, now)
    # A short batch is a poor measure of speed, so it gets less weight.
    weight = min(0.25 + played.seconds, 1)
    measured = played.seconds / (played.reached - batch.start)
    tournament.seconds_a_deal = measured**weight * tournament.seconds_a_deal ** (1 - weight)
    tournament.seconds_to_start = played.seconds_to_start
    if tournament.purpose in (Tournament.Purpose.TRIAL, Tournament.Purpose.LADDER):
        challenger = Bot.objects.filter(pk=entries[0].bot_id)
        # Before a trial there is only a guess, which is the same for every bot.
        is_trial = tournament.purpose == Tournament.Purpose.TRIAL
        challenger.update(
            measured_seconds_a_deal=measured if is_trial else tournament.seconds_a_deal,
            measured_seconds_to_start=tournament.seconds_to_start,
        )


def _record_move_times_and_strikes(
    tournament: Tournament, entries: list[Entry], played: PlayedBatch
) -> None:
    batch = Analysis(tournament.orders, played.tally, bots=len(entries))
    for entry, stopwatch in zip(entries, played.stopwatches, strict=True):
        entry.timed_moves += stopwatch.moves
        entry.timed_seconds += stopwatch.seconds
        if not entry.is_withdrawn:
            forfeits = batch.forfeits[entry.number]
            deals = batch.overall[entry.number].deals - forfeits
            entry.strikes = limits.strikes_after(entry.strikes, forfeits=forfeits, deals=deals)


def _keep_replays(
    tournament: Tournament, entries: list[Entry], deals: Sequence["PlayedDeal"]
) -> None:
    for number, record, history, incident, printed in deals:
        loser = entries[tournament.orders[number % len(tournament.orders)][record.loser]]
        if incident and loser.lost_replays.exclude(fault="").count() >= samples.FAULTS_A_BOT:
            continue
        Replay.objects.create(
            tournament=tournament,
            number=number,
            record=record.to_json(),
            history=list(map(protocol.event_to_json, history)),
            loser=loser,
            fault=incident.forfeit.reason if incident else "",
            error_output=incident.error_output if incident else printed,
            transcript=incident.transcript if incident else "",
        )
    if deals:
        samples.drop_spare_losses(tournament, entries)


def _tally_batches(tournament: Tournament, entries: list[Entry]) -> bool:
    """Add finished batches to the tally, in order. Returns whether that ends the tournament."""
    done = tournament.batches.filter(state=Batch.State.DONE)
    while batch := done.filter(start=tournament.tallied).first():
        assert batch.tally
        tournament.tally = (tally_of(tournament) + Tally.from_json(batch.tally)).to_json()
        tournament.tallied = batch.stop
        done.filter(pk=batch.pk).update(tally=None)
        if tournament.test and tournament.block and batch.stop % tournament.block == 0:
            deals, losses = analyse(tournament, entries).overall[0]
            verdict = tournament.test.verdict(deals=deals, losses=losses)
            if verdict != Verdict.UNDECIDED:
                tournament.verdict = verdict
                return True
    return tournament.tallied == tournament.deals


def _has_no_match_left(tournament: Tournament, entries: list[Entry]) -> bool:
    withdrawn = {entry.number for entry in entries if entry.is_withdrawn}
    return bool(withdrawn) and all(map(withdrawn.intersection, tournament.orders))


def _is_a_failed_trial(tournament: Tournament, played: PlayedBatch) -> bool:
    """One forfeit fails it. A bot that hangs would hold a worker again in each further deal."""
    is_a_trial = tournament.purpose == Tournament.Purpose.TRIAL
    return is_a_trial and any(deal.incident for deal in played.deals)


def _finish(tournament: Tournament) -> None:
    tournament.status, tournament.ended_at = Tournament.Status.FINISHED, Now()
    tournament.failure = ""
    if tournament.test:
        tournament.verdict = tournament.verdict or Verdict.UNDECIDED
    # Delete deals played after the verdict, so that the result does not depend on workers' timing.
    tournament.batches.filter(stop__gt=tournament.tallied).delete()
    tournament.replays.filter(number__gte=tournament.tallied, fault="").delete()
