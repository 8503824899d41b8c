import pytest

from engine import referee
from games.bots import ladder, mixed_opponents
from games.queue import worker_time
from tests.site import PATIENCE


@pytest.fixture
def batches_of(monkeypatch):
    return lambda size: monkeypatch.setattr(worker_time, "batch_size", lambda **figures: size)


@pytest.fixture(autouse=True)
def whole_batches(monkeypatch):
    """A stall of a few seconds would cut a batch short, and tests count on where it ends."""
    monkeypatch.setattr(worker_time, "longest_batch", lambda starting: PATIENCE)


@pytest.fixture(autouse=True)
def brief_speed_test(monkeypatch):
    """Every forfeit measures the computer's speed, and some tests have dozens."""
    monkeypatch.setattr(referee, "_SECONDS_TO_MEASURE_SPEED", 0.002)


@pytest.fixture(autouse=True)
def short_ladder_test(monkeypatch):
    monkeypatch.setattr(ladder, "DEALS", 12)
    monkeypatch.setattr(mixed_opponents, "DEALS", 1)
