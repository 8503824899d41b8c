"""A club in the middle of a round, at eight tables."""

import random
from dataclasses import replace

from django.db import transaction

from league.common.names import parse_names
from league.demo import playing
from league.leagues.services import DEMO_CLUB_SLUG
from league.models import League
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.starting import services as starting
from league.players import services as players
from league.seating import suggest_tables

NAMES = """Aisha, Amar, Anjali, Arjun, Asif, Bilal, Bina, Chandra, Daljit, Deepa, Dev, Fatima, Gita,
Gurpreet, Hamza, Hari, Indira, Jaspal, Kamala, Kiran, Krishnamurthy, Lata, Mala, Manoj, Mehwish,
Nadia, Naveen, Omar, Pooja, Priya, Rafiq, Rekha, Sana, Simran, Suresh, Tariq, Usha, Vikram, Yasmin,
Zubair"""


def add() -> League:
    """Create the demo club if it does not exist, and make sure that it has a night under way."""
    rng = random.Random(52)
    with transaction.atomic():
        league, _ = playing.get_or_create_league(DEMO_CLUB_SLUG, name="Demo Club")
        if starting.night_for_tonight(league):
            return league
        came = players.add(league=league, names=parse_names(NAMES)).everyone
        set_up = replace(nights.SetUp.for_tonight(league), round_minutes=45)
        night = nights.create(league=league, set_up=set_up)
        attendance.tick(night=night, players=came)
        for deals in ([3], [2, 3, 2, 2, 0]):
            order = rng.sample(came, len(came))
            round = playing.start_round(night, order, suggest_tables(len(came)))
            playing.play(round, dict.fromkeys(came, 1), rng, deals)
        starting.close_those_left_open(league=league, before=night)
    return league
