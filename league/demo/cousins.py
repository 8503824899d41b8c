"""Cousins on three continents, with an online night that starts when a visitor joins it.

In a demo league, bots play for everyone whose page is not open.
"""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from league.common.names import parse_names
from league.demo import playing
from league.leagues.services import DEMO_COUSINS_SLUG
from league.models import League, Night, Player
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.changing import changing
from league.players import services as players

NAMES = "Simran, Kabir, Noor, Arjun, Mehak, Zain, Tara, Rohan"
COUNTDOWN = timedelta(seconds=20)


def add() -> League:
    league, is_new = playing.get_or_create_league(DEMO_COUSINS_SLUG, name="Demo Cousins")
    if is_new:
        players.add(league=league, names=parse_names(NAMES))
    _next_night(league)
    return league


def join(league: League) -> Player:
    """Start the countdown, unless it has begun. Returns the cousin whom a visitor should play."""
    with changing(league):
        night = _next_night(league)
        if night.is_planned and not (night.start and night.start > timezone.now()):
            start = (timezone.now() + COUNTDOWN).astimezone(league.zone)
            set_up = replace(nights.SetUp.of(night), date=start.date(), starts_at=start.time())
            nights.update(night=night, set_up=set_up)
        everyone = league.players.active()
        attendance.arrive(night=night, players=list(everyone))
        return everyone.annotate(visitors=Count("devices")).order_by("visitors", "pk")[0]


def _next_night(league: League) -> Night:
    if night := league.nights.not_closed().first():
        return night
    set_up = nights.SetUp.for_tonight(league).with_edits(
        venue=Night.Venue.ONLINE, round_count=2, deals_a_stage=1
    )
    return nights.create(league=league, set_up=set_up)
