"""A page that was opened long ago, or is saved unchanged, does no harm."""

import pytest
from bs4 import BeautifulSoup

from games.bots.permissions import set_uploaders, uploaders
from games.models import Schedule
from league.models import Account
from tests.games.helpers import FORM, NEW, play_everything, tournament, upload

pytestmark = pytest.mark.django_db

UPLOADERS = "/upload/who/"


def opened(client, url):
    return BeautifulSoup(client.get(url).text, "html.parser")


def as_sent(page):
    hidden = {each["name"]: each["value"] for each in page.select("main [type=hidden]")}
    return hidden | {"accounts": [each["value"] for each in page.select("[checked]")]}


def button(client, url, label):
    """Where it posts to."""
    return opened(client, url).find("button", string=label).find_parent("form")["action"]


def test_an_old_list_of_uploaders_changes_only_what_was_ticked_on_it(admin_client):
    anu, dev, sam = map(Account.objects.create_user, ["anu", "dev", "sam"])
    set_uploaders([anu])
    old_tab = as_sent(opened(admin_client, UPLOADERS))
    set_uploaders([dev])

    admin_client.post(UPLOADERS, old_tab)
    assert set(uploaders()) == {dev}
    admin_client.post(UPLOADERS, old_tab | {"accounts": [anu.pk, sam.pk]})
    assert set(uploaders()) == {dev, sam}


def test_an_uploader_who_became_an_operator_does_not_block_the_list(admin_client, admin_user, host):
    set_uploaders([admin_user])
    admin_client.post(UPLOADERS, as_sent(opened(admin_client, UPLOADERS)) | {"accounts": [host.pk]})
    assert set(uploaders()) == {host}


def test_old_buttons_of_a_schedule_do_what_they_say(host_client):
    when = {"repeat": "daily", "day": "2099-07-01", "time": "20:00"}
    url = host_client.post(NEW, FORM | when).url
    due_at = Schedule.objects.get().due_at
    for label, is_paused in [("Pause", True), ("Resume", False)]:
        action = button(host_client, url, label)
        for _ in range(2):
            host_client.post(action)
            assert Schedule.objects.filter(is_paused=is_paused, due_at=due_at).exists()


def test_old_buttons_of_a_bot_do_what_they_say(admin_client):
    bot = upload("mine")
    for label, is_retired in [("Retire it", True), ("Bring it back", False)]:
        action = button(admin_client, bot.get_absolute_url(), label)
        for _ in range(2):
            admin_client.post(action)
            bot.refresh_from_db()
            assert bot.is_retired == is_retired


@pytest.mark.parametrize("action", ["pause", "resume", "retry", "cancel"])
def test_old_buttons_leave_a_finished_tournament_alone(admin_client, action):
    made = tournament(deals=6)
    play_everything()
    response = admin_client.post(f"{made.get_absolute_url()}{action}/", follow=True)
    made.refresh_from_db()
    assert made.status == "finished"
    assert "that is finished cannot be" in response.text
