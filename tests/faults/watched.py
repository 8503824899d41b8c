import json
from functools import cache

from engine import Rules
from engine.series import Contestant, Match, Series
from games.tournaments.statistics.orders import round_robin
from tests.site import PATIENCE, wait_until

BOTS = ["random", "steady"]
DEALS = 1440
SHORT_LEASES = {"GETAWAY_LEASE_SECONDS": "4"}
# Code for a worker. It would otherwise take so few deals in one batch.
IN_EIGHT_BATCHES = """
from celery.signals import worker_init

@worker_init.connect(weak=False)
def shrink_batches(**details):
    from games.queue import worker_time
    worker_time.batch_size = lambda deals, **figures: max(deals // 8, 6)
"""
_HOLDING = """
import os, time
from celery.signals import worker_init

@worker_init.connect(weak=False)
def hold_batches(**details):
    from games.queue import batch_runner
    play = batch_runner.play

    def play_and_hold(batch, is_lost):
        played, give_up_at = play(batch, is_lost), time.monotonic() + {patience}
        if batch.start and ({condition}):
            while os.path.exists({file!r}) and time.monotonic() < give_up_at:
                if is_lost.wait(0.05):
                    break
        return played

    batch_runner.play = play_and_hold
"""


@cache
def undisturbed():
    """Every total of every seating order, from the engine alone."""
    matches = [Match(order, dealer=0) for order in round_robin(2, 4)]
    series = Series(list(map(Contestant, BOTS)), matches, Rules(), seed=1)
    series.play(range(DEALS))
    return series.tally.to_json()


class Hold:
    """Until it is released, its workers keep every batch but a tournament's first unstored.

    So a test that is slow to look still finds them in mid-batch. `condition` is code that
    narrows down which `batch` is held.
    """

    def __init__(self, site, condition="True"):
        self._site, self._file = site, site.folder / "hold"
        holding = _HOLDING.format(file=str(self._file), condition=condition, patience=PATIENCE)
        self._code = IN_EIGHT_BATCHES + holding
        self._file.touch()

    def serve(self, workers):
        """With `serve`'s own worker, which is a new Python."""
        (self._site.folder / "sitecustomize.py").write_text(self._code)
        self._site.environment["PYTHONPATH"] = str(self._site.folder)
        return self._site.serve("--workers", workers)

    def start_worker(self, processes=1):
        code = f"{self._code}\nfrom getaway import worker; worker.run({processes})"
        return self._site.start("shell", "--command", code)

    def release(self):
        self._file.unlink()


class Watched:
    """A tournament on a real site, seen through its database."""

    def __init__(self, site):
        self.site = site
        made = site.json("tournament", *BOTS, "--table-size=4", "--deals", DEALS, "--seed=1")
        self.id = made["id"]

    def batches(self, condition):
        where = f"tournament_id = {self.id} AND {condition}"
        return self.site.query(f"SELECT id, worker FROM games_batch WHERE {where}")

    def wait_for_mid_batch(self):
        wait_until(lambda: self.batches("state = 'done'"), "a first result")
        return wait_until(lambda: self.batches("state = 'leased'"), "a batch to be claimed")

    def ends_undisturbed(self):
        sql = f"SELECT tally FROM games_tournament WHERE id = {self.id} AND ended_at IS NOT NULL"
        ((tally,),) = wait_until(lambda: self.site.query(sql), "the tournament to end")
        return (json.loads(tally) if isinstance(tally, str) else tally) == undisturbed()
