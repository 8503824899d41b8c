"""Seeded nights of a season, in which a host and phones do anything, in any order, on stale pages.

To hunt for longer, name other seeds: `TEST_NIGHT_SEEDS=100-199 pytest -k any_night`.
"""

import os
from collections import Counter

import pytest

from league.models import Night
from tests.league.any_night.season import FINALS, NightOfASeason
from tests.league.any_night.steps import KNOCKOUT_STEPS, STEPS

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

MOST_NIGHTS = 12
# A Swiss night is a mixer with other seating, and the finals are a knockout that decides a title.
# So these two need only take the steps in which they differ.
STEPS_THAT_DIFFER = {
    "swiss": {"arrive", "leave", "correct_the_loser", "propose", "play_on_to_the_next_round"},
    FINALS: {"correct_an_earlier_night", "close", "reopen", *KNOCKOUT_STEPS},
}


def seeds_asked_for():
    first, _, last = os.environ.get("TEST_NIGHT_SEEDS", "0").partition("-")
    return range(int(first), int(last or first) + 1)


def play_until(wanted, new_night, random_steps):
    """One random night, and then short ones that aim at any step that was missed or refused."""
    happened = Counter()
    for number in range(MOST_NIGHTS):
        new_night(number, happened).play(0 if number else random_steps, aims=wanted)
        if wanted <= set(happened):
            break
    print(f"{happened.total()} steps, in {number + 1} nights: {dict(happened)}")
    assert wanted - set(happened) == set()


@pytest.mark.parametrize(
    "format",
    [
        pytest.param(each, marks=[pytest.mark.postgres] if each in ("knockout", FINALS) else [])
        for each in (*Night.Format.values, FINALS)
    ],
)
@pytest.mark.parametrize("seed", seeds_asked_for())
def test_a_night_stays_sound_whatever_is_done_to_it(family, host, host_client, format, seed):
    def new_night(number, happened):
        return NightOfASeason(format, f"{format} {seed} {number}", host, host_client, happened)

    every_step = set(STEPS) if format == "knockout" else set(STEPS) - KNOCKOUT_STEPS
    wanted = {"a_title", *STEPS_THAT_DIFFER.get(format, every_step)}
    play_until(wanted, new_night, random_steps=8 if format in STEPS_THAT_DIFFER else 20)
