"""The story of the latest night behind a table of standings."""

from collections.abc import Collection, Hashable
from datetime import date
from typing import NamedTuple

import numpy as np

from league.common.i18n import per_language, say
from league.models import League, Night
from league.realtime import topics
from league.standings import services as standings
from league.standings import who_won
from league.standings.deal_arrays import UNDATED
from league.standings.history import History
from league.stories import services as stories
from league.stories.story import Story

MOST_STORIES = 2


class Recap(NamedTuple):
    day: date
    address: str
    stories: list[Story]


def of(board: standings.Leaderboard, *, under_way: Collection[Night]) -> Recap | None:
    """A night that is still being played has no story yet."""
    latest = _latest(board.history, [night.pk for night in under_way])
    if latest is None:
        return None
    league, (day, night_id) = board.league, latest
    night = league.nights.filter(pk=night_id).first() if night_id else None
    all_time = standings.leaderboard(league).history
    names = topics.in_league(league.pk), topics.whole_league(league.pk), topics.in_night(night_id)
    any_change, *own = topics.versions(names).values()
    # Tonight's results leave `past` the same object, and cannot alter an earlier night's story.
    is_settled = day in all_time.past.days and not (night and night.finals_of_id)
    return _recap(league, day, night, (all_time.past, *own) if is_settled else any_change)


def _latest(history: History, skipped: list[int]) -> tuple[date, int] | None:
    """The date and night of the last deal. An imported deal may have no night, which is 0."""
    for arrays in (history.last_day, history.past):
        is_skipped = np.isin(arrays.night, skipped, kind="sort")
        hands = np.flatnonzero((arrays.day != UNDATED) & ~is_skipped)
        if len(hands):
            return date.fromordinal(int(arrays.day[hands[-1]])), int(arrays.night[hands[-1]])
    return None


@per_language(maxsize=8)
def _recap(league: League, day: date, night: Night | None, version: Hashable) -> Recap | None:
    if night is None:
        rows = standings.leaderboard(league, day=day).ranking
        best = [row for row in rows if row.rank == 1]
        found = [_best(who_won.Group(1, best))] if len(best) < len(rows) else []
        return Recap(day, f"{league.get_absolute_url()}?date={day}", found)
    outcome = who_won.decide(night)
    found = [_best(outcome.first)] if outcome.first else []
    found += stories.of_night(night)[:MOST_STORIES]
    return Recap(day, night.get_absolute_url(), found + loser_of(night, outcome))


def _best(first: who_won.Group) -> Story:
    return Story("🏆", first.names, tuple(first.players), title=say("Best of the night"))


def loser_of(night: Night, outcome: who_won.Outcome) -> list[Story]:
    """Empty if too many share last place, or the league has turned unflattering stories off."""
    worst, league = outcome.losers, night.league
    if not (worst and worst.is_singled_out and league.tells_unflattering_stories):
        return []
    return [Story("🥄", worst.names, title=say("The night’s {loser}", loser=league.the_loser))]
