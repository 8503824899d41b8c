"""Deleting what annexes hold, in slices. It may stop anywhere, or run twice at once."""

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
from league.common.long_work import Pace
from league.models import (
    Annex,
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
)

# Work that has stood still for so long has crashed. If it has not, it is told to try again.
STALE_AFTER = timedelta(minutes=5)
_SECONDS_IN_A_REQUEST = 1.0


def clear_all() -> None:
    """For the clock. With nothing to do, it is one query."""
    jobs.for_each(Annex.objects.all(), _clear_if_abandoned)


def _clear_if_abandoned(annex: Annex) -> None:
    if annex.is_rubbish or abs(timezone.now() - annex.worked_at) > STALE_AFTER:
        Annex.objects.filter(pk=annex.pk, worked_at=annex.worked_at).update(is_rubbish=True)
        clear(annex.league_id)


def make_a_start(league_id: int) -> None:
    """That is enough for a family's league. The clock does the rest, or mends what fails here."""
    with suppress(DatabaseError):
        clear(league_id, seconds=_SECONDS_IN_A_REQUEST)


def clear(league_id: int, *, seconds: float = math.inf) -> None:
    deadline = time.monotonic() + seconds
    for annex, rows in _in_order(league_id):
        pace = Pace()
        while rows.exists():
            if time.monotonic() > deadline:
                return
            with pace.slice() as size, transaction.atomic():
                # Once it has gone, its import may be a draft that is being added again.
                if not Annex.objects.filter(pk=annex.pk).update(worked_at=timezone.now()):
                    break
                rows.filter(pk__in=list(rows.values_list("pk", flat=True)[:size])).delete()


def _in_order(league_id: int) -> Iterator[tuple[Annex, QuerySet[Any]]]:
    """Rows before those that they point to, so that no deletion cascades far."""
    rubbish = Annex.objects.filter(league=league_id, is_rubbish=True).order_by("pk")
    annexes = sorted(rubbish, key=lambda annex: annex.holder_id == league_id)
    deals = Deal.with_hidden.order_by().only("pk")
    for annex in annexes:
        if annex.source_id:
            yield annex, deals.filter(source=annex.source_id)
    for annex in annexes:
        holder = annex.holder_id
        yield annex, Report.objects.filter(table__night__league=holder).order_by()
        yield annex, deals.filter(league=holder)
        yield annex, Seat.objects.filter(round__night__league=holder).order_by()
        yield annex, Attendance.objects.filter(night__league=holder).order_by()
        yield annex, Night.objects.filter(league=holder).order_by()
        yield annex, Merge.objects.filter(source__league=holder)
        held = Player.objects.filter(league=holder).order_by()
        if holder != league_id:
            # A correction that raced an undo has put them in a deal, so they stay after all.
            held.filter(Exists(Hand.objects.filter(player=OuterRef("pk")))).update(league=league_id)
        yield annex, held
        yield annex, Import.objects.filter(league=holder).order_by().only("pk")
        yield annex, League.with_hidden.filter(pk=holder)
