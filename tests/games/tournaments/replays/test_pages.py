import pytest
from pytest_django.asserts import assertContains

from tests.games.helpers import (
    play_everything,
    tournament,
)

pytestmark = pytest.mark.django_db


def test_one_seats_view_of_a_replay_hides_the_other_hands(client):
    made = tournament()
    play_everything()
    url = f"{made.get_absolute_url()}deals/0/"
    assertContains(client.get(url), 'role="img"', count=52)
    assertContains(client.get(f"{url}?seat=2"), 'role="img"', count=13)
    assertContains(client.get(f"{url}?move=9999&seat=x"), " loses.")
