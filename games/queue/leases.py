"""Handing batches to workers so that each deal counts exactly once, whatever crashes.

All times come from the database's clock, so workers' clocks need not agree. Whoever changes a
tournament's batches first locks the tournament's row.
"""

from datetime import datetime, timedelta
from uuid import uuid4

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from games.models import Batch, Tournament, Worker
from games.models.tournaments import TournamentQuerySet
from games.queue import worker_time, workers

MAX_ATTEMPTS = 5
REST_AFTER_A_FAILURE = timedelta(seconds=2)


def claimable_by(worker: Worker) -> TournamentQuerySet:
    waiting = Batch.objects.filter(tournament=OuterRef("pk"), state=Batch.State.WAITING)
    is_rested = Q(rests_until=None) | _is_over("rests_until", REST_AFTER_A_FAILURE)
    return workers.playable_by(
        worker, Tournament.objects.under_way().filter(is_rested, Exists(waiting))
    )


def claim(worker: Worker) -> Batch | None:
    """Lease the next few seconds of the tournament that has had the least worker time lately."""
    candidates = claimable_by(worker).light().order_by("pk")
    now = candidates.values_list(Now(), flat=True).first()
    if now is None:
        return None
    for candidate in sorted(candidates, key=lambda each: _load(each, now)):
        with transaction.atomic():
            tournament = locked(claimable_by(worker).filter(pk=candidate.pk))
            waiting = Batch.objects.filter(tournament=candidate, state=Batch.State.WAITING)
            if tournament and (batch := waiting.first()):
                return _lease(tournament, batch, worker, now)
    return None


def keeps_another_waiting(batch: Batch, worker: Worker) -> bool:
    """Whether this worker is wanted for a tournament that has none.

    Those that have begun and are slow to start take whole turns, or starting would take all the
    time. The ladder's tests can always wait.
    """
    is_urgent = Q(status=Tournament.Status.QUEUED) | Q(seconds_to_start__lt=worker_time.QUICK_START)
    others = claimable_by(worker).filter(is_urgent).exclude(pk=batch.tournament_id)
    unattended = others.exclude(batches__state=Batch.State.LEASED)
    return unattended.exclude(purpose__in=Tournament.BACKGROUND_TESTS).exists()


def renew(batch: Batch) -> bool:
    """Returns False if the lease has been lost, and the batch may be another worker's."""
    return bool(held(batch).update(lease_ends_at=Now() + _lease_length()))


@transaction.atomic
def release_failed(batch: Batch, *, error: str) -> None:
    """Release a batch that failed. Its tournament pauses briefly, in case the cause passes."""
    tournament = Tournament.objects.filter(pk=batch.tournament_id)
    if locked(tournament.light()) and _free(batch, held(batch), error):
        tournament.update(rests_until=Now() + REST_AFTER_A_FAILURE)


def release_expired() -> None:
    expired = Batch.objects.filter(
        _is_over("lease_ends_at", _lease_length()), state=Batch.State.LEASED
    )
    for batch in expired.all():
        with transaction.atomic():
            locked(Tournament.objects.filter(pk=batch.tournament_id).light())
            _free(batch, expired & held(batch), "Its worker stopped answering.")


def held(batch: Batch) -> QuerySet[Batch]:
    return Batch.objects.filter(pk=batch.pk, state=Batch.State.LEASED, lease=batch.lease)


def locked(tournaments: TournamentQuerySet) -> Tournament | None:
    if connection.vendor == "postgresql":
        # Otherwise a worker that froze or lost its network here would hold the lock for hours.
        with connection.cursor() as cursor:
            cursor.execute(
                f"SET LOCAL idle_in_transaction_session_timeout = '{settings.LEASE_SECONDS}s'"
            )
    return tournaments.select_for_update().first()


def charge(tournament: Tournament, seconds: float, now: datetime) -> None:
    """Add worker time to a locked tournament's load. The caller saves it."""
    if tournament.is_background_test:
        # All the ladder's tests together get one share of the workers' time.
        seconds *= (
            worker_time.LADDER_HANDICAP * Tournament.objects.background_tests().under_way().count()
        )
    tournament.load, tournament.load_at = max(_load(tournament, now) + seconds, 0), now


def _lease_length() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


def _is_over(end: str, length: timedelta) -> Q:
    """Whether the time in the field `end` has passed.

    A time too far ahead counts too, because it was stored before the system clock was set back.
    """
    return Q(**{f"{end}__lte": Now()}) | Q(**{f"{end}__gt": Now() + 2 * length})


def _load(tournament: Tournament, now: datetime) -> float:
    if tournament.load_at is None:
        # A new test for the ladder lets others go first.
        return float(tournament.is_background_test)
    return worker_time.faded(tournament.load, now - tournament.load_at)


def _lease(tournament: Tournament, batch: Batch, worker: Worker, now: datetime) -> Batch:
    size = worker_time.batch_size(
        deals=tournament.deals,
        left=tournament.deals - batch.start,
        seconds_a_deal=tournament.seconds_a_deal,
        seconds_to_start=tournament.seconds_to_start,
        orders=len(tournament.orders),
    )
    if tournament.block:
        # The sequential test is checked at the end of each block, so no batch may run past one.
        size = min(size, tournament.block - batch.start % tournament.block)
    if batch.start + size < batch.stop:
        Batch.objects.create(tournament=tournament, start=batch.start + size, stop=batch.stop)
        batch.stop = batch.start + size
    batch.tournament, batch.worker = tournament, worker.name
    batch.state, batch.lease, batch.attempts = Batch.State.LEASED, uuid4(), batch.attempts + 1
    batch.claimed_at, batch.lease_ends_at = now, Now() + _lease_length()
    batch.save()

    tournament.status = Tournament.Status.RUNNING
    tournament.started_at = tournament.started_at or now
    charge(tournament, (batch.stop - batch.start) * tournament.seconds_a_deal, now)
    tournament.save(update_fields=["status", "started_at", "load", "load_at"])
    return batch


def _free(batch: Batch, still_held: QuerySet[Batch], error: str) -> bool:
    if not still_held.update(state=Batch.State.WAITING, lease=None, last_error=error):
        return False
    if batch.attempts >= MAX_ATTEMPTS:
        Tournament.objects.unfinished().filter(pk=batch.tournament_id).update(
            status=Tournament.Status.FAILED,
            ended_at=Now(),
            failure=f"The batch of {batch} failed {batch.attempts} times. {error}",
        )
    return True
