import pytest

from engine import evaluation
from tests.games.rooms.conftest import clock  # noqa: F401


@pytest.fixture(autouse=True)
def a_hasty_coach(monkeypatch):
    """How well it judges is for the benchmark."""
    monkeypatch.setattr(evaluation, "_NETWORK_CALLS", 1000)
    monkeypatch.setattr(evaluation, "_SOLVER_STEPS", 20_000)
