import random

import pytest


@pytest.fixture(autouse=True)
def repeatable_seatings(monkeypatch):
    monkeypatch.setattr("league.nights.briefing.randbits", random.Random(1).getrandbits)
