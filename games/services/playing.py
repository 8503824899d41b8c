"""A worker's job. This is the only module of the app that loads the compiled engine."""

import time

from engine.series import Match, Series
from games.models import Batch, Tournament
from games.services import leases
from games.waking import wake

DEALS_BETWEEN_LOOKS_AT_THE_CLOCK = 10_000
RENEW_AFTER_SECONDS = leases.LEASE.total_seconds() / 5


def play_next_batch() -> None:
    batch = leases.claim()
    if batch is None:
        return
    # Waking the next worker first lets one message fan out to however many are idle.
    wake()
    try:
        _play(batch)
    except Exception as error:
        leases.give_back(batch, error=f"{type(error).__name__}: {error}")
        raise


def series_of(tournament: Tournament) -> Series:
    names = [bot.name for bot in tournament.bots]
    matches = [Match([names[entry] for entry in order], dealer=0) for order in tournament.orders]
    return Series(matches, tournament.rules, int(tournament.seed))


def _play(batch: Batch) -> None:
    series = series_of(batch.tournament)
    started = renewed = time.monotonic()
    for start in range(batch.start, batch.stop, DEALS_BETWEEN_LOOKS_AT_THE_CLOCK):
        if time.monotonic() - renewed > RENEW_AFTER_SECONDS:
            if not leases.renew(batch):
                return
            renewed = time.monotonic()
        series.play(range(start, min(start + DEALS_BETWEEN_LOOKS_AT_THE_CLOCK, batch.stop)))
    leases.store(batch, series.tally, seconds=time.monotonic() - started)
