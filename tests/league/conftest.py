import random

import pytest

from tests.api.conftest import api  # noqa: F401


@pytest.fixture(autouse=True)
def repeatable_seatings(monkeypatch):
    monkeypatch.setattr("league.nights.rounds.planner_input.randbits", random.Random(1).getrandbits)
