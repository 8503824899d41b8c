"""A league to look round: invented people and results.

The losers are drawn, not played for, so that the first page need not wait for the engine.
"""

import random
from dataclasses import dataclass, replace
from datetime import time, timedelta

from django.conf import settings
from django.db import transaction

from league.attendance import services as attendance
from league.common.names import parse_names
from league.leagues.services import DEMO_SLUG
from league.models import League, Player
from league.nights import seats
from league.nights import services as nights
from league.players import services as players
from league.results import recording
from league.results.admission import NewDeal
from league.rounds import services as rounds
from league.seating import Seating, suggest_tables

# How likely each is to lose, against the others at the table.
RISK = {
    "Nani": 0.4,
    "Meera": 0.7,
    "Harjit": 0.8,
    "Farah": 0.9,
    "Ravi": 1.0,
    "Sam (Uncle)": 1.0,
    "Anu": 1.1,
    "Zoë": 1.2,
    "Imran": 1.3,
    "Sam (Junior)": 1.8,
}
NIGHTS, ROUNDS, DEALS_A_ROUND = 12, 3, 3


@dataclass(frozen=True)
class _Sitting:
    names: list[str]
    losers: list[str]


def add_league() -> League:
    """Add the demo league, unless it is there already."""
    if league := League.objects.filter(slug=DEMO_SLUG).first():
        return league
    chance = random.Random(52)
    season = [_play_night(chance) for _ in range(NIGHTS)]
    with transaction.atomic():
        league = League.objects.create(
            name="Demo League",
            slug=DEMO_SLUG,
            is_public=True,
            is_demo=True,
            time_zone=settings.TIME_ZONE,
        )
        added = players.add(league=league, names=parse_names("\n".join(RISK)))
        _store_season(league, season, {str(player): player for player in added.new})
    return league


def _play_night(chance: random.Random) -> list[list[_Sitting]]:
    came = chance.sample(list(RISK), chance.randint(7, len(RISK)))
    tables = suggest_tables(len(came))
    orders = (chance.sample(came, len(came)) for _ in range(ROUNDS))
    return [[_play_table(order[n::tables], chance) for n in range(tables)] for order in orders]


def _play_table(names: list[str], chance: random.Random) -> _Sitting:
    return _Sitting(names, chance.choices(names, [RISK[name] for name in names], k=DEALS_A_ROUND))


def _store_season(
    league: League, season: list[list[list[_Sitting]]], people: dict[str, Player]
) -> None:
    today = league.tonight()
    next_friday = today + timedelta(days=(4 - today.weekday()) % 7 or 7)
    *dates, upcoming = (next_friday - timedelta(weeks=weeks) for weeks in range(NIGHTS, -1, -1))
    middle = dates[NIGHTS // 2]
    league.seasons.create(
        name="Last season", starts_on=dates[0], ends_on=middle - timedelta(days=1)
    )
    league.seasons.create(
        name="This season", starts_on=middle, ends_on=upcoming + timedelta(weeks=4)
    )
    usual = nights.SetUp.for_tonight(league)
    set_up = replace(usual, place="Nani’s", starts_at=time(19, 30), round_count=ROUNDS)
    for date, night_played in zip(dates, season, strict=True):
        night = nights.create(league=league, set_up=replace(set_up, date=date))
        came = [people[name] for sitting in night_played[0] for name in sitting.names]
        attendance.tick(night=night, players=came)
        for sittings in night_played:
            round = rounds.propose_in_order(night=night)
            tables = tuple(tuple(people[name].pk for name in each.names) for each in sittings)
            rounds.seat_by_hand(round=round, seating=Seating(tables))
            rounds.start(round=round)
            for table, sitting in zip(seats.by_table(round), sittings, strict=True):
                seated = [people[name] for name in sitting.names]
                deals = [NewDeal(seated, people[name], table, round) for name in sitting.losers]
                recording.record(deals, by=None)
        nights.close(night=night)
    nights.create(league=league, set_up=replace(set_up, date=upcoming), like=night)
