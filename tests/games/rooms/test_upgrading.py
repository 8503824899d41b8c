"""Rooms as an earlier release stored them."""

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from engine import Rules
from games.models import OnlineDeal
from games.rooms import dealing, records, room_cache
from league.accounts import services as accounts
from league.models import Account, Deal
from league.players import links
from tests.games.rooms.helpers import Phone, play_a_deal, play_until, room_with
from tests.league.helpers import edit_league, some

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.postgres, pytest.mark.slow]


def upgrade(league):
    """Going back first drops all that the earlier release did not store."""
    latest = MigrationExecutor(connection).loader.graph.leaf_nodes("games")
    for target in ([("games", "0006_start_up_and_varied_field")], latest):
        MigrationExecutor(connection).migrate(target)
    edit_league(league, name="Cousins")  # in place of a restart, which empties the caches


def phone_in_a_new_room(league, family, initials):
    """The first player's."""
    room, *_ = room_with(*some(family, initials[1:]), league=league, rules=Rules(trump="thrown"))
    return Phone(room, link_of=family[initials[0]]).sit()


def test_seats_between_deals_and_in_deals_under_way(league, family):
    """Four rooms share one upgrade, because it takes seconds."""
    league.organisers.add(helper := Account.objects.create_user("helper"))
    anu, dev, gita, jai = (
        phone_in_a_new_room(league, family, each) for each in ("ABC", "DEF", "GHI", "JKL")
    )
    place, zed = anu.participant, Phone(anu.participant.room).sit("Zed")
    loser = play_a_deal(place)[-1]
    OnlineDeal.objects.update(why_not_counted="Zed is a visitor.")
    for phone in (dev, gita, jai):
        dealing.deal(by=phone.participant)

    upgrade(league)

    # Between deals, a player sits down again, and a visitor stays.
    assert (anu.view()["me"], bool(zed.view()["me"])) == (None, True)
    view = anu.sit().view()
    assert (view["me"], view["people"][str(loser.pk)]["losses"]) == (place.pk, 1)
    assert OnlineDeal.objects.get(room=place.room).why_not_counted == "visitor"
    finished = records.finished(room_cache.read(place.room.code).snapshot, 1)
    assert finished.record.rules.trump == "thrown"

    # A deal under way is played out and counts, and then its seats end.
    assert dev.view()["hand"]
    play_until(dev.participant.room)
    assert (Deal.objects.count(), dev.view()["me"]) == (1, None)

    # A seat in one ends with anything that may have given it: a link, or an organiser's account.
    assert gita.view()["hand"]
    links.replace(player=family["G"])
    assert gita.view()["me"] is None
    assert jai.view()["hand"]
    accounts.remove_organiser(league=league, account=helper, replace_links=False)
    assert jai.view()["me"] is None
