import pytest

from engine import weighing
from tests.games.play.conftest import clock  # noqa: F401


@pytest.fixture(autouse=True)
def a_hasty_coach(monkeypatch):
    """How well it judges is for the benchmark."""
    monkeypatch.setattr(weighing, "_LOOKS", 1000)
    monkeypatch.setattr(weighing, "_STEPS", 20_000)
