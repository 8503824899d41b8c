"""Whole nights in real browsers. The pages play a deal's first cards, and a script the rest."""

import json
import signal

import pytest
from playwright.sync_api import expect

from tests.browser import axe, cards
from tests.browser.steps import HOST_NAME, fits_its_screen, log_in, press, serve, tap
from tests.getaway.serving.helpers import serve_after
from tests.site import descendants, send, wait_until

pytestmark = pytest.mark.slow

A_NIGHT = """
import json
from django.test import Client
from league.common.names import parse_names
from league.players import services as players
from tests.games.online_nights.helpers import planned
from tests.league.helpers import new_league
host, client = Account.objects.create_user("host"), Client()
client.force_login(host)
league = new_league("Family", organiser=host)
family = players.add(league=league, names=parse_names({names!r})).new
night = planned(league, family[:{expected}], **{set_up!r})
links = {{each.name: each.personal_link() for each in family}}
print(json.dumps([links, client.cookies["getaway_session"].value, night.tv_token]))
"""
THE_TIME_HAS_COME = """
from django.utils import timezone
from league.nights.changing import changing
night = Night.objects.get()
now = timezone.localtime(timezone=night.zone)
with changing(night):
    Night.objects.update(date=now.date(), starts_at=now.time())
"""
A_TURN_RUNS_OUT = """
from datetime import timedelta
from django.db.models import F
from games.rooms import services as rooms
from league.nights.changing import changing
night, room = Night.objects.get(), Participant.objects.get(player__name={name!r}).room
seconds = night.turn_seconds
with changing(night):
    Night.objects.update(resumed_at=F("resumed_at") - timedelta(seconds=seconds))
with rooms.locked_room(room):
    room.deals.update(resumed_at=F("resumed_at") - seconds)
    OnlineMove.objects.filter(deal__room=room).update(at=F("at") - seconds)
"""
A_LONG_BREAK = """
from games.online_nights import runner
runner.SECONDS_BETWEEN_ROUNDS = 3600
"""
FINISH_THE_DEALS = """
from tests.games.online_nights.helpers import finish_deals
finish_deals(Night.objects.get())
"""
FINISH_THE_FINAL_AND_ITS_PLAY_OFFS = """
import time
from tests.games.online_nights.helpers import finish_deals
while not (night := Night.objects.get()).is_closed:
    finish_deals(night)
    time.sleep(0.2)
"""
MOVES_BY_A_BOT_FOR = """SELECT 1 FROM games_onlinemove move
    JOIN games_onlinedeal deal ON deal.id = move.deal_id
    JOIN games_sitter sitter ON sitter.room_id = deal.room_id AND sitter.seat = move.seat
    JOIN league_player player ON player.id = sitter.player_id
    WHERE move.by = 'stand_in' AND player.name = '{name}'"""
NAMES = "Anu, Bilal, Chandra, Dev, Esha, Farah"


def plan(site, expected, **set_up):
    """With so long a turn clock that a slow phone's cards do not go to a bot."""
    site.environment["TEST_QUICK_NIGHTS"] = "1"
    set_up["turn_seconds"] = 300
    return json.loads(site.python(A_NIGHT.format(names=NAMES, expected=expected, set_up=set_up)))


def phone_of(site, new_device, link):
    phone = new_device()
    phone.goto(site.url + link)
    return phone


def test_six_play_a_knockout_to_its_podium_with_no_organiser(site, new_device):
    links, *_ = plan(site, 6, format="knockout", loss_limit=1, deals_in_final=1, most_tables=2)
    site.environment["GETAWAY_URL"] = site.url = f"http://{HOST_NAME}:{site.port}"
    server = serve_after(site, A_LONG_BREAK, "serve", workers=0)
    phones = {name: phone_of(site, new_device, link) for name, link in links.items()}
    expect(phones["Anu"].get_by_text("6 of 6 have arrived")).to_be_visible()
    assert fits_its_screen(phones["Anu"])
    # Farah looked in, but is not there when the cards are dealt.
    phones.pop("Farah").close()
    site.python(THE_TIME_HAS_COME)
    for phone in phones.values():
        expect(phone.locator("#hand button").first).to_be_visible()
        phone.evaluate("window.isTheSamePage = true")

    def let_the_turn_run_out(name):
        site.python(A_TURN_RUNS_OUT.format(name=name))
        wait_until(lambda: site.query(MOVES_BY_A_BOT_FOR.format(name=name)), f"{name}'s bot")

    table = [each for each in phones.values() if each.locator(".seat", has_text="Farah").count()]
    cards.play_on(table, table[0].locator(".seat.turn", has_text="Farah").count)
    let_the_turn_run_out("Farah")

    # Someone at the other table loses their connection for a turn.
    table = [each for each in phones.values() if each not in table]
    name = next(
        name for name, phone in phones.items() if phone in table and cards.is_on_turn(phone)
    )
    phones[name].context.set_offline(True)
    let_the_turn_run_out(name)
    phones[name].context.set_offline(False)
    press(phones[name], "Take my seat back")
    expect(phones[name].locator("#prompt")).not_to_have_text("A bot is playing for you.")
    cards.play_on(table, lambda: cards.is_on_turn(phones[name]))
    cards.take_turn(phones[name])

    site.python(FINISH_THE_DEALS)
    is_a_break = "SELECT 1 FROM league_round WHERE number = 1 AND finished_at IS NOT NULL"
    wait_until(lambda: site.query(is_a_break), "the first stage to end")
    send(signal.SIGKILL, [*descendants(server.pid), server.pid])
    server.wait()
    assert site.query("SELECT count(*) FROM league_round WHERE started_at IS NOT NULL") == [(1,)]
    serve(site)

    is_the_final = "SELECT 1 FROM league_round WHERE is_final AND started_at IS NOT NULL"
    wait_until(lambda: site.query(is_the_final), "the final")
    for phone in phones.values():
        expect(phone.locator("#night-heading")).to_contain_text("The final")
        assert phone.evaluate("window.isTheSamePage")
    out = "SELECT name FROM league_player JOIN league_attendance ON player_id = league_player.id"
    knocked_out = {name for (name,) in site.query(f"{out} WHERE out_after IS NOT NULL")}
    assert knocked_out > {"Farah"}
    finalists = [phone for name, phone in phones.items() if name not in knocked_out]
    for phone in finalists:
        expect(phone.locator("#hand button").first).to_be_visible()
    for name in knocked_out - {"Farah"}:
        assert cards.hand(phones[name]) == []
    cards.take_turn(next(filter(cards.is_on_turn, finalists)))
    for phone in finalists:
        expect(phone.locator("#trick li")).to_have_count(1)

    site.python(FINISH_THE_FINAL_AND_ITS_PLAY_OFFS)
    for phone in phones.values():
        expect(phone.locator(".podium")).to_be_visible()
    first_stage = "SELECT size FROM league_deal JOIN league_round ON round_id = league_round.id"
    assert site.query(f"{first_stage} WHERE league_round.number = 1") == [(3,)] * 2
    counts = "SELECT count(*) FROM league_deal UNION SELECT count(*) FROM games_onlinedeal"
    assert len(site.query(counts)) == 1


def test_a_mixed_night_has_one_champion_and_a_tv_that_shows_a_table(site, new_device):
    links, session, tv_token = plan(site, 3, venue="mixed")
    serve(site)
    afar = [phone_of(site, new_device, links[name]) for name in ("Dev", "Esha", "Farah")]
    for phone in afar:
        press(phone, "Join the game online")
        expect(phone.get_by_text("You are in.")).to_be_visible()
    assert axe.serious_faults(afar[0]) == []
    host = new_device()
    log_in(host, site, session)
    host.goto(site.url)
    press(host, "Start tonight")
    press(host, "Start playing")
    press(host, "Start round 1")
    for phone in afar:
        expect(phone.locator("#hand button").first).to_be_visible()
    expect(host.locator("#night-controls")).to_contain_text("Waiting for")
    night_page = host.url
    press(host, "Go to the online tables")
    press(host, "Menu")
    expect(host.get_by_role("button", name="Pause the night")).to_be_visible()
    assert axe.serious_faults(host) == []
    host.goto(night_page)

    tv = new_device(viewport={"width": 1280, "height": 720})
    tv.goto(f"{site.url}/tv/{tv_token}/")
    press(tv, "Show an online table")
    expect(tv.locator("#seats")).to_contain_text("Esha")
    cards.take_turn(next(phone for phone in afar if cards.is_on_turn(phone)))
    expect(tv.locator("#trick li")).to_have_count(1)
    assert cards.hand(tv) == []

    site.python(FINISH_THE_DEALS)
    expect(afar[0].get_by_text("1 table is still playing.")).to_be_visible()
    assert axe.serious_faults(afar[0]) == []
    tap(host, "Anu")
    for page in (*afar, host, tv):
        expect(page.locator(".podium")).to_be_visible()
    assert site.query("SELECT is_online FROM league_deal ORDER BY id") == [(True,), (False,)]
