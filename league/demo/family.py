"""A family with a finished season and its finals, a current season, and a night under way."""

import random
from dataclasses import replace
from datetime import time, timedelta

from django.db import transaction

from engine.rules import MIN_PLAYERS
from league.common.names import parse_names
from league.demo import playing
from league.demo.playing import Risks
from league.leagues.seasons import services as seasons
from league.leagues.services import DEMO_SLUG
from league.models import League, Night, Player, Season
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.knockout.elimination import MAX_IN_A_FINAL
from league.nights.replies import services as replies
from league.nights.starting import services as starting
from league.players import links
from league.players import services as players
from league.seating import suggest_tables
from league.standings import season_finals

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
SEASON_RULES = {"best_nights": 4, "least_nights": 3, "finals_places": 4}
AT_HOME_TONIGHT = ("Nani", "Meera", "Ravi", "Anu", "Sam (Junior)")


def add() -> League:
    """Create the demo family if it does not exist, and make sure that it has a night under way."""
    rng = random.Random(52)
    with transaction.atomic():
        league = League.objects.filter(slug=DEMO_SLUG).first() or _create_with_history(rng)
        people = {str(player): player for player in league.players.active()}
        came = [people[name] for name in AT_HOME_TONIGHT if name in people]
        if len(came) >= MIN_PLAYERS and not starting.night_for_tonight(league):
            night = starting.gather(league=league, players=came)
            round = playing.start_round(night, came, tables=1)
            playing.play(round, {each: RISK[str(each)] for each in came}, rng, deals=[7])
            starting.close_those_left_open(league=league, before=night)
    return league


def _create_with_history(rng: random.Random) -> League:
    league, _ = playing.get_or_create_league(DEMO_SLUG, name="Demo League", loser_word="donkey")
    added = players.add(league=league, names=parse_names("\n".join(RISK))).new
    people, risks = {str(each): each for each in added}, {each: RISK[str(each)] for each in added}
    today = league.tonight()
    last_friday = today - timedelta(days=(today.weekday() - 4) % 7 or 7)
    dates = [last_friday - timedelta(weeks=weeks) for weeks in range(NIGHTS - 1, -1, -1)]
    middle, upcoming = dates[NIGHTS // 2], today + timedelta(days=(4 - today.weekday()) % 7 or 7)
    last_season = league.seasons.create(
        name="Season 1", starts_on=dates[0], ends_on=middle - timedelta(days=1), **SEASON_RULES
    )
    league.seasons.create(
        name="Season 2", starts_on=middle, ends_on=upcoming + timedelta(weeks=4), **SEASON_RULES
    )
    usual = nights.SetUp.for_tonight(league)
    set_up = replace(usual, place="Nani’s", starts_at=time(19, 30), round_count=ROUNDS)
    for date in dates:
        night = nights.create(league=league, set_up=replace(set_up, date=date), carry_over=False)
        _play_night(night, rng.sample(added, rng.randint(7, len(added))), risks, rng)
    _play_finals(last_season, risks, rng)

    weekly = replace(set_up, date=upcoming, repeats=Night.Repeats.WEEKLY)
    night = nights.create(league=league, set_up=weekly)
    links.set_dependants(player=people["Meera"], players=[people["Sam (Junior)"]])
    for name, is_coming in {"Nani": True, "Farah": True, "Imran": False}.items():
        replies.reply(night=night, player=people[name], is_coming=is_coming)
    return league


def _play_night(night: Night, came: list[Player], risks: Risks, rng: random.Random) -> None:
    attendance.tick(night=night, players=came)
    for _ in range(ROUNDS):
        round = playing.start_round(night, rng.sample(came, len(came)), suggest_tables(len(came)))
        playing.play(round, risks, rng, deals=[DEALS_A_ROUND])
    nights.close(night=night)


def _play_finals(season: Season, risks: Risks, rng: random.Random) -> None:
    set_up = replace(seasons.usual_finals(season), date=season.ends_on)
    night = seasons.plan_finals(season=season, set_up=set_up)
    finalists = season_finals.above_the_cut(season)[:MAX_IN_A_FINAL]
    attendance.tick(night=night, players=finalists)
    final = playing.start_round(night, finalists, tables=1)
    playing.play(final, risks, rng, deals=[night.deals_in_final])
    nights.close(night=night)
