import pytest

from games import sharing
from games.services import ladder


@pytest.fixture
def batches_of(monkeypatch):
    return lambda size: monkeypatch.setattr(sharing, "batch_size", lambda **figures: size)


@pytest.fixture(autouse=True)
def short_ladder_test(monkeypatch):
    monkeypatch.setattr(ladder, "DEALS", 40)
