"""Playing one batch in a worker. This module loads the compiled engine, so no view imports it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from engine.external import limits
from engine.external.base import HostError
from engine.series import Contestant, Match, PlayedDeal, Series
from games.models import Batch, Tournament
from games.queue import batch_storage, bot_launcher, leases, samples, worker_time, workers
from games.queue.wakeups import ANY_WORKER, wake

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_TIME_CHECKS = 0.1
_NOT_NEEDED = (
    "Tournament %s no longer needs %s from this worker: "
    "it has ended, or the lease had run out and they are played again."
)


def play_next_batch(worker: str = "", queue: str = ANY_WORKER) -> None:
    batch = leases.claim(workers.this_machine(worker))
    if batch is None:
        return
    # Waking the next worker first lets one message fan out to however many are idle.
    wake(queue)
    try:
        with _renewing_lease(batch) as is_lost:
            played = play(batch, is_lost)
        if not batch_storage.store(batch, played):
            logger.warning(_NOT_NEEDED, batch.tournament_id, batch)
    except Exception as error:
        is_expected = isinstance(error, HostError)
        logger.error("Could not play %s: %s", batch, error, exc_info=not is_expected)
        # The tournament's page is public, so it must not show an unexpected error's text, or the
        # advice for the operator that follows an expected one.
        summary = str(error).partition("\n")[0]
        reason = summary if is_expected else f"{type(error).__name__}: see the worker’s log."
        with suppress(DatabaseError):  # its lease will run out instead
            leases.release_failed(batch, error=reason)


def series_of(tournament: Tournament) -> Series:
    entries = list(tournament.entries.select_related("bot"))
    return Series(
        [Contestant(str(entry.bot), bot_launcher.launcher_for(entry.bot)) for entry in entries],
        [Match(order, dealer=0) for order in tournament.orders],
        tournament.rules,
        int(tournament.seed),
        withdrawn=[entry.number for entry in entries if entry.is_withdrawn],
    )


def play(batch: Batch, is_lost: threading.Event) -> batch_storage.PlayedBatch:
    """Play at least one deal, and stop early if the batch takes too long or its lease is lost."""
    tournament, kept = batch.tournament, list[PlayedDeal]()
    sample = samples.numbers_in(tournament.orders)
    losses = samples.losses_wanted(tournament, start=batch.start)
    all_deals = range(batch.start, batch.stop)
    with series_of(tournament) as series:
        began, next_check = time.monotonic(), worker_time.BATCH_SECONDS
        for numbers in series.chunks(all_deals, seconds=_SECONDS_BETWEEN_TIME_CHECKS):
            if numbers.start >= samples.DEALS_SEARCHED_FOR_LOSSES:
                losses.clear()
            kept += series.play(numbers, keep=sample, losses=losses)
            reached, starting = numbers.stop, series.seconds_to_start
            seconds = max(time.monotonic() - began - starting, 1e-6)
            if is_lost.is_set() or seconds > worker_time.longest_batch(starting):
                break
            if _may_be_withdrawn(kept, deals=reached - batch.start):
                break
            if seconds > next_check:
                if leases.keeps_another_waiting(batch, workers.this_machine(batch.worker)):
                    break
                next_check = seconds + worker_time.BATCH_SECONDS
    return batch_storage.PlayedBatch(
        reached, series.tally, seconds, kept, series.stopwatches, starting
    )


def _may_be_withdrawn(kept: list[PlayedDeal], *, deals: int) -> bool:
    forfeits = sum(deal.incident is not None for deal in kept)
    strikes = limits.strikes_after(0, forfeits=forfeits, deals=deals - forfeits)
    return strikes >= limits.FORFEITS_TO_WITHDRAW


@contextmanager
def _renewing_lease(batch: Batch) -> Iterator[threading.Event]:
    """Renew the lease from a thread, because one slow deal can outlast it."""
    is_over, is_lost = threading.Event(), threading.Event()

    def keep_renewing() -> None:
        while not is_over.wait(settings.LEASE_SECONDS / 5) and not is_lost.is_set():
            try:
                if not leases.renew(batch):
                    is_lost.set()
            except DatabaseError as error:
                logger.warning("Could not renew the lease of %s: %s", batch, error)
            finally:
                connection.close()

    threading.Thread(target=keep_renewing, daemon=True).start()
    try:
        yield is_lost
    finally:
        is_over.set()
