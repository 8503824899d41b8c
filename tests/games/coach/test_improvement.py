from datetime import date
from random import Random
from uuid import uuid4

import pytest

from games.coach.improvement import DealFigures, Direction, trend
from games.models import Appraisal


def deals(random, count, rate):
    """Some hands are three times as hard as others, so a deal's mistakes come together."""
    made = []
    for _ in range(count):
        choices, chance = random.randint(4, 20), rate * random.choice([0.5, 1, 1.5])
        made.append(DealFigures(choices, sum(random.random() < chance for _ in range(choices))))
    return made


def directions(half, before, lately):
    random = Random(1)
    runs = (deals(random, half, before) + deals(random, half, lately) for _ in range(400))
    return [trend(each).direction for each in runs]


@pytest.mark.parametrize("half", [6, 30])
def test_someone_who_has_not_changed_is_seldom_told_that_they_have(half):
    assert directions(half, 0.3, 0.3).count(Direction.UNCLEAR) >= 0.94 * 400


def test_a_real_change_is_found_in_its_direction():
    assert directions(30, 0.35, 0.18).count(Direction.BETTER) >= 0.9 * 400
    assert directions(30, 0.18, 0.35).count(Direction.WORSE) >= 0.9 * 400


def test_the_verdict_needs_enough_deals_and_is_shown_only_to_its_player(
    client, host_client, family
):
    anu = family["A"]
    client.get(anu.personal_link())
    for number in range(12):
        if number == 11:
            assert "needs to see 1 more deal." in client.get("/play/me/").text
        figures = {"choices": 10, "slips": 5 if number < 6 else 1, "blunders": 0}
        Appraisal.objects.create(player=anu, deal=uuid4(), date=date(2026, 3, 1), **figures)
    for path in ("/play/me/", anu.get_absolute_url()):
        assert "You make fewer mistakes" in client.get(path).text
    assert "Are you improving" not in host_client.get(anu.get_absolute_url()).text
