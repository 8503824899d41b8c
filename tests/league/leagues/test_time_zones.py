import pytest

from league.models import League
from tests.tabs import Tab

pytestmark = pytest.mark.django_db


def test_a_new_league_is_offered_only_places(host_client):
    options = Tab(host_client, "/leagues/new/").page.select("[name=time_zone] option")
    zones = {option["value"] for option in options}
    assert {"UTC", "Asia/Kolkata", "Asia/Karachi", "America/Toronto"} <= zones
    assert not {"Etc/UTC", "Factory", "localtime", "EST5EDT", "Asia/Calcutta"} & zones


@pytest.mark.slow
def test_a_zone_stored_under_an_older_name_can_be_kept(league, host_client):
    League.objects.update(time_zone="US/Eastern")
    Tab(host_client, "/leagues/family/settings/").fill(name="Ours").press("Save")
    assert League.objects.get(name="Ours").time_zone == "US/Eastern"
