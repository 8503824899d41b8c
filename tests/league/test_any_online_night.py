"""Seeded nights with online tables, which run by themselves while a host and players do anything.

To hunt for longer, name other seeds: `TEST_NIGHT_SEEDS=100-199 pytest -k any_online_night`.
"""

import pytest

from league.models import Night
from tests.games.online_nights.conftest import clock, seating_in_order  # noqa: F401
from tests.league.any_night.online import OnlineNight
from tests.league.any_night.season import FINALS
from tests.league.any_night.steps import ONLINE_STEPS
from tests.league.test_any_night import play_until, seeds_asked_for

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

FORMATS = [*Night.Format.values, FINALS]
VENUES = [Night.Venue.ONLINE, Night.Venue.MIXED]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("seed", seeds_asked_for())
def test_an_online_night_stays_sound_and_ends(family, host, host_client, clock, format, seed):  # noqa: F811
    """The formats share out the venues, and the online steps that must happen."""
    turn = FORMATS.index(format)
    venue, wanted = VENUES[(seed + turn) % len(VENUES)], list(ONLINE_STEPS)[turn :: len(FORMATS)]

    def new_night(number, happened):
        salt = f"{format} {venue} {seed} {number}"
        return OnlineNight(venue, clock, format, salt, host, host_client, happened)

    play_until(set(wanted), new_night, random_steps=24)
