"""Deleting abandoned staging areas in batches. It is safe to interrupt, or to run twice at once."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import DatabaseError, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from league.common import jobs
from league.common.batching import BatchSizer
from league.models import (
    Attendance,
    Deal,
    Hand,
    Import,
    League,
    Merge,
    Night,
    Player,
    Report,
    Seat,
    StagingArea,
)

# An import with no progress for this long is taken to have crashed. If not, its user is told to
# retry.
STALE_AFTER = timedelta(minutes=5)
_SECONDS_IN_A_REQUEST = 1.0


def clear_all() -> None:
    """Clear every abandoned staging area. With nothing to do, this is one query."""
    jobs.for_each(StagingArea.objects.all(), _clear_if_abandoned)


def _clear_if_abandoned(staging_area: StagingArea) -> None:
    if staging_area.is_rubbish or abs(timezone.now() - staging_area.worked_at) > STALE_AFTER:
        StagingArea.objects.filter(pk=staging_area.pk, worked_at=staging_area.worked_at).update(
            is_rubbish=True
        )
        clear(staging_area.league_id)


def clear_first_batches(league_id: int) -> None:
    """Clear for a second, which is enough for a family's league. The clock does the rest."""
    with suppress(DatabaseError):
        clear(league_id, seconds=_SECONDS_IN_A_REQUEST)


def clear(league_id: int, *, seconds: float = math.inf) -> None:
    deadline = time.monotonic() + seconds
    for staging_area, rows in _in_order(league_id):
        sizer = BatchSizer()
        while rows.exists():
            if time.monotonic() > deadline:
                return
            with sizer.slice() as size, transaction.atomic():
                # Stop if another process has finished it: its draft may be being imported again.
                if not StagingArea.objects.filter(pk=staging_area.pk).update(
                    worked_at=timezone.now()
                ):
                    break
                rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:size])).delete()


def _in_order(league_id: int) -> Iterator[tuple[StagingArea, QuerySet[Any]]]:
    """The rows to delete, children before parents, so that no deletion cascades far."""
    abandoned = StagingArea.objects.filter(league=league_id, is_rubbish=True).order_by("pk")
    staging = sorted(abandoned, key=lambda staging_area: staging_area.holder_id == league_id)
    deals = Deal.with_hidden.order_by().only("pk")
    for staging_area in staging:
        if staging_area.source_id:
            yield staging_area, deals.filter(source=staging_area.source_id)
    for staging_area in staging:
        holder = staging_area.holder_id
        yield staging_area, Report.objects.filter(table__night__league=holder).order_by()
        yield staging_area, deals.filter(league=holder)
        yield staging_area, Seat.objects.filter(round__night__league=holder).order_by()
        yield staging_area, Attendance.objects.filter(night__league=holder).order_by()
        yield staging_area, Night.objects.filter(league=holder).order_by()
        yield staging_area, Merge.objects.filter(source__league=holder)
        held = Player.objects.filter(league=holder).order_by()
        if holder != league_id:
            # Keep any player whom a correction put into a deal while the undo was running.
            held.filter(Exists(Hand.objects.filter(player=OuterRef("pk")))).update(league=league_id)
        yield staging_area, held
        yield staging_area, Import.objects.filter(league=holder).order_by().only("pk")
        yield staging_area, League.with_hidden.filter(pk=holder)
