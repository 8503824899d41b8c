"""Handing batches to workers so that each counts exactly once, whatever crashes.

All times come from the database's clock, so workers' clocks need not agree.
"""

from dataclasses import asdict
from datetime import timedelta
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce, Now

from games.models import Batch, Tournament
from games.waking import SWEEP_EVERY, wake

if TYPE_CHECKING:
    from engine.series import Tally

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 5


def claim() -> Batch | None:
    """Lease a batch of the tournament that has waited longest for a worker."""
    in_turn = _claimable().order_by(F("tournament__last_claimed_at").asc(nulls_first=True), "pk")
    while batch := in_turn.select_related("tournament").first():
        with transaction.atomic():
            if not _note_claim(batch.tournament_id):
                continue
            unclaimed = Batch.objects.filter(
                pk=batch.pk, state=Batch.State.WAITING, attempts=batch.attempts
            )
            batch.attempts += 1
            if unclaimed.update(
                state=Batch.State.LEASED, attempts=batch.attempts, lease_ends_at=Now() + LEASE
            ):
                return batch
    return None


def renew(batch: Batch) -> bool:
    """False if the lease has been lost, and the work is someone else's."""
    return bool(_held(batch).update(lease_ends_at=Now() + LEASE))


@transaction.atomic
def store(batch: Batch, tally: "Tally", *, seconds: float) -> bool:
    """False, with nothing stored, if the lease has been lost."""
    # The lock makes sure that, of two last batches, the second sees the first as done.
    tournament = Tournament.objects.filter(pk=batch.tournament_id)
    list(tournament.select_for_update().values("pk"))
    if not _held(batch).update(state=Batch.State.DONE, seconds=seconds, **asdict(tally)):
        return False
    if not batch.tournament.batches.exclude(state=Batch.State.DONE).exists():
        tournament.update(status=Tournament.Status.FINISHED, ended_at=Now())
    return True


def give_back(batch: Batch, *, error: str) -> None:
    _held(batch).update(state=Batch.State.WAITING, last_error=error)


def sweep() -> None:
    """Start what is due, free what has expired, and make up for lost messages."""
    Tournament.objects.filter(status=Tournament.Status.SCHEDULED, due_at__lte=Now()).update(
        status=Tournament.Status.QUEUED
    )
    Batch.objects.filter(state=Batch.State.LEASED, lease_ends_at__lt=Now()).update(
        state=Batch.State.WAITING, last_error="Its worker stopped answering."
    )
    for batch in _waiting().filter(attempts__gte=MAX_ATTEMPTS):
        Tournament.objects.filter(pk=batch.tournament_id).update(
            status=Tournament.Status.FAILED,
            ended_at=Now(),
            failure=f"The batch of {batch} failed {batch.attempts} times. {batch.last_error}",
        )
    # Each claim sends the next message, so while claims are being made one is on its way.
    is_moving = Tournament.objects.under_way().filter(last_claimed_at__gt=Now() - SWEEP_EVERY)
    if not is_moving.exists() and _claimable().exists():
        wake()


def _note_claim(tournament_id: int) -> bool:
    return bool(
        Tournament.objects.under_way()
        .filter(pk=tournament_id)
        .update(
            status=Tournament.Status.RUNNING,
            started_at=Coalesce("started_at", Now()),
            last_claimed_at=Now(),
        )
    )


def _waiting() -> QuerySet[Batch]:
    under_way = Tournament.objects.under_way()
    return Batch.objects.filter(state=Batch.State.WAITING, tournament__in=under_way)


def _claimable() -> QuerySet[Batch]:
    return _waiting().filter(attempts__lt=MAX_ATTEMPTS)


def _held(batch: Batch) -> QuerySet[Batch]:
    return Batch.objects.filter(pk=batch.pk, state=Batch.State.LEASED, attempts=batch.attempts)
