import csv
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains

from engine import Record, Rules, replay
from games.models import Bot, Schedule, Tournament, Worker
from games.services import bots, playing, workers
from league.models import Account, League
from tests.games.helpers import DUCKER, bot_that, play_everything, totals, tournament, upload

pytestmark = pytest.mark.django_db

NEW = "/tournaments/new/"
FORM = {"bot_names": ["random", "steady"], "table_size": 4, "deals": 600, "preset": "donkey"}
HTMX = {"HX-Request": "true"}


def test_a_stranger_can_read_tournaments_but_not_start_one(client):
    assertContains(client.get(tournament(name="<b>Cup</b>").get_absolute_url()), "&lt;b&gt;Cup")
    assertContains(client.get("/tournaments/"), "Cup")
    assert client.post(NEW, FORM).url.startswith("/login/")


def test_the_form_starts_a_tournament_under_the_chosen_rules(host_client, host):
    response = host_client.post(NEW, FORM)
    made = Tournament.objects.get()
    assert response.url == f"/tournaments/{made.pk}/"
    assert (made.creator, made.rules.trump) == (host, "unfollowed")


def test_a_leagues_rules_are_copied_without_naming_it(host_client, client, league):
    League.objects.update(house_rules={"deal": "piles"})
    url = host_client.post(NEW, FORM | {"league": league.pk}).url
    assert Tournament.objects.get().rules == Rules(deal="piles")
    assertNotContains(client.get(url), "Family")

    client.force_login(Account.objects.create_user("outsider"))
    assertNotContains(client.post(NEW, FORM | {"league": league.pk}), "Family")
    assert Tournament.objects.count() == 1


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        ({"bot_names": ["random"]}, "two bots or more"),
        ({"format": "gauntlet"}, "needs a challenger"),
        ({"day": "2099-01-01"}, "Give a time"),
        ({"day": "2020-01-01", "time": "20:00"}, "has passed"),
        ({"day": "0001-01-01", "time": "00:00", "time_zone": "Asia/Tokyo"}, "too far off"),
    ],
)
def test_the_form_keeps_what_was_typed_when_it_refuses(host_client, change, objection):
    response = host_client.post(NEW, FORM | change)
    assertContains(response, objection)
    assertContains(response, 'value="600"')


def test_the_form_says_how_long_it_will_take_without_starting_it(host_client):
    assertContains(host_client.get(NEW), "It should take")
    response = host_client.post(NEW, FORM | {"deals": 10**8, "estimate": ""}, headers=HTMX)
    assertContains(response, "minutes")
    assert not Tournament.objects.exists()


def test_later_and_repeating_tournaments_are_listed_as_upcoming(host_client):
    when = {"day": "2099-07-01", "time": "20:00", "time_zone": "Europe/London"}
    host_client.post(NEW, FORM | when)
    url = host_client.post(NEW, FORM | when | {"repeat": "weekly"}).url
    assert Schedule.objects.get().due_at == datetime(2099, 7, 1, 19, tzinfo=UTC)
    assertContains(host_client.get("/tournaments/"), "1 Jul 2099, 20:00 BST", count=2)
    assertContains(host_client.get(url), "Every Wednesday at 20:00")
    host_client.post(f"{url}pause/")
    assertContains(host_client.get(url), "It is paused")
    host_client.post(f"{url}end/")
    assert not Schedule.objects.exists()


def test_a_gauntlets_page_gives_its_verdict(host_client):
    gauntlet = {"format": "gauntlet", "challenger": "steady", "bot_names": ["random"]}
    url = host_client.post(NEW, FORM | gauntlet | {"stop_early": "on", "deals": 10**5}).url
    play_everything()
    assertContains(host_client.get(url), "steady is better than par")


def test_the_page_says_when_no_worker_is_running(client):
    url = tournament().get_absolute_url()
    assertContains(client.get(url), "No worker is running")
    workers.check_in("one")
    assertNotContains(client.get(url), "No worker is running")


def test_a_poll_gets_nothing_until_there_is_progress(client, batches_of):
    batches_of(1002)
    workers.check_in("one")
    url = tournament().get_absolute_url()
    poll = f"{url}?v={client.get(url).context['version']}"
    assert client.get(poll, headers=HTMX).status_code == 204
    playing.play_next_batch()
    assertContains(client.get(poll, headers=HTMX), "1,002 of 6,000 deals")
    assertContains(client.get(poll, headers=HTMX), "deals a second")


def test_the_seed_is_hidden_and_the_page_polls_until_the_finish(client):
    made = tournament(seed=None)
    assertNotContains(client.get(made.get_absolute_url()), made.seed)
    assertContains(client.get(made.get_absolute_url()), "hx-get")
    play_everything()
    assertContains(client.get(made.get_absolute_url()), made.seed)
    assertNotContains(client.get(made.get_absolute_url()), "hx-get")


def test_only_a_close_result_is_too_close_to_call(client):
    close = tournament("steady", "steady", format="gauntlet")
    clear = tournament()
    play_everything()
    assertContains(client.get(close.get_absolute_url()), "Too close to call against par")
    assertContains(client.get(close.get_absolute_url()), "steady (field)")
    assertNotContains(client.get(clear.get_absolute_url()), "Too close to call against")


def test_the_page_reports_any_imbalance(client):
    even, uneven = tournament(), tournament()
    Tournament.objects.filter(pk=uneven.pk).update(orders=uneven.orders[:5])
    play_everything()
    assertContains(client.get(even.get_absolute_url()), "Every bot has as many deals")
    assertContains(client.get(uneven.get_absolute_url()), "sits in a given seat 2 to 3 times")


def test_results_and_records_can_be_downloaded(client):
    made = tournament()
    play_everything()
    text = client.get(f"{made.get_absolute_url()}results.csv").content.decode("utf-8-sig")
    rows = csv.DictReader(text.splitlines())
    assert {row["bot"]: (int(row["deals"]), int(row["losses"])) for row in rows} == totals(made)
    record = Record.from_json(client.get(f"{made.get_absolute_url()}deals/3/record.jsonl").text)
    assert replay(record).is_over


def test_one_seats_view_of_a_replay_hides_the_other_hands(client):
    made = tournament()
    play_everything()
    url = f"{made.get_absolute_url()}deals/0/"
    assertContains(client.get(url), 'role="img"', count=52)
    assertContains(client.get(f"{url}?seat=2"), 'role="img"', count=13)
    assertContains(client.get(f"{url}?move=9999&seat=x"), " loses.")


@pytest.mark.parametrize("action", ["pause", "resume", "retry", "cancel", "delete"])
def test_an_organiser_runs_only_their_own(host_client, host, action):
    status = {"resume": "paused", "retry": "failed"}.get(action, "queued")
    mine, theirs = tournament(creator=host), tournament(creator=Account.objects.create_user("x"))
    Tournament.objects.update(status=status)
    assert host_client.post(f"/tournaments/{theirs.pk}/{action}/").status_code == 403
    host_client.post(f"/tournaments/{mine.pk}/{action}/")
    assert list(Tournament.objects.filter(status=status)) == [theirs]


def send_bot(client):
    return client.post(
        "/upload/", {"name": "mine", "file": SimpleUploadedFile("a.py", DUCKER.encode())}
    )


def test_the_operator_says_who_may_upload(host_client, host, admin_client, bubblewrap):
    workers.check_in("one")
    assert send_bot(host_client).status_code == 403
    assert host_client.post("/upload/who/", {"accounts": [host.pk]}).status_code == 403
    admin_client.post("/upload/who/", {"accounts": [host.pk]})
    assert send_bot(host_client).url == "/bots/mine/1/"
    assert host_client.get("/bots/mine/1/source.py").text == DUCKER
    admin_client.post("/upload/who/", {})
    assert not bots.uploaders().exists()


def test_with_no_sandbox_uploads_are_off_and_the_page_says_why(admin_client):
    workers.check_in("one")
    Worker.objects.update(sandbox_obstacle="bubblewrap is not installed.")
    assertContains(admin_client.get("/upload/"), "bubblewrap is not installed.")
    assertContains(send_bot(admin_client), "Uploads are off")
    assert not Bot.objects.filter(name="mine").exists()


def test_only_its_author_sees_a_bots_code_errors_and_view(host_client, host, bubblewrap):
    workers.check_in("one")
    bot = upload("mine", bot_that("print('<secret>')", "1 / 0"), tested=True, creator=host)
    play_everything()
    forfeit = bot.entries.first().lost_replays.exclude(fault="").first()
    view = f"{forfeit.get_absolute_url()}view.jsonl"
    assertContains(host_client.get(bot.get_absolute_url()), "&lt;secret&gt;")
    assert host_client.get(view).text == forfeit.transcript

    other = Client()
    other.force_login(Account.objects.create_user("other"))
    for page in (bot, forfeit, forfeit.tournament):
        assertNotContains(other.get(page.get_absolute_url()), "secret")
    assert other.get(view).status_code == other.get("/bots/mine/1/source.py").status_code == 403
    assert other.post("/bots/mine/1/retire/").status_code == 403
    assertContains(other.get("/bots/"), "withdrawn")


def test_two_versions_can_be_compared_from_the_form(host_client, bubblewrap):
    upload("mine")
    upload("mine")
    versions = {"bot_names": "mine", "older_bots": "mine@1", "deals": 24, "seed": 1}
    url = host_client.post(NEW, FORM | versions).url
    play_everything()
    assertContains(host_client.get(url), "mine@2 v mine@1")
    assertContains(host_client.get(url), "Too close to call against mine@")


def test_a_paused_tournament_is_still_upcoming(host_client):
    url = host_client.post(NEW, FORM | {"day": "2099-07-01", "time": "20:00"}).url
    host_client.post(f"{url}pause/")
    assert host_client.get("/tournaments/").context["upcoming"] == [Tournament.objects.get()]
    assertContains(host_client.get(url), "1 July 2099, 20:00")


def test_a_gauntlet_in_which_nothing_counts_has_no_verdict(client, bubblewrap):
    upload("bad", bot_that("1 / 0"))
    made = tournament("random", "bad", format="gauntlet", margin=1)
    play_everything()
    assertContains(client.get(made.get_absolute_url()), "No deal counts.")
    assertNotContains(client.get(made.get_absolute_url()), "Undecided")
