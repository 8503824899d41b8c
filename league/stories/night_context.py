"""A night, with the league as it stood just before it and just after."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from league.common.i18n import say
from league.models import Night, Player
from league.standings import loading
from league.standings import services as standings
from league.standings.deal_arrays import DealArrays
from league.standings.history import History
from league.standings.ranking import BY_NAME
from league.stories import careers
from league.stories.careers import Career


class PlayerNight(NamedTuple):
    """One player's night."""

    player: Player
    before: Career
    tonight: Career

    def say(self, sentence: str, /, **values: object) -> str:
        """Translate a sentence in which `{name}` is this player."""
        return say(sentence, name=self.player, **values)

    @property
    def clean_deals(self) -> int:
        """How many deals they played, if they lost none."""
        return self.tonight.longest_clean_night.size

    @property
    def run_carried_on(self) -> int:
        """The streak without a loss that they arrived with, plus what they added to it tonight."""
        return self.before.closing_escape + self.tonight.opening_escape

    @property
    def longest_escape(self) -> int:
        """Their longest streak without a loss that includes one of tonight's deals."""
        carried = self.run_carried_on if self.tonight.opening_escape else 0
        return max(carried, self.tonight.longest_escape.size)


class NightContext:
    def __init__(self, night: Night) -> None:
        self.night, self._own = night, loading.of_deals(night.deals.all())
        self._all_time = standings.leaderboard(night.league)
        self.deals = int(self._own.lost.sum())

    @cached_property
    def before(self) -> History:
        return self._cut(self._all_time.history)[0]

    @cached_property
    def deals_before(self) -> int:
        return sum(each.losses for each in self.before.totals.values())

    @cached_property
    def player_nights(self) -> list[PlayerNight]:
        people = self._all_time.people
        came = sorted((people[pk] for pk in self._own.totals if pk in people), key=BY_NAME)
        return [
            PlayerNight(who, careers.of(who.pk, self.before), careers.within(who.pk, self._own))
            for who in came
        ]

    @cached_property
    def record_escape(self) -> int:
        """The league's longest streak without a loss, before tonight."""
        forms, people = self.before.forms(), self._all_time.people
        return max((forms[pk].longest_escape for pk in forms if pk in people), default=0)

    def best_at(
        self, size: Callable[[PlayerNight], int], least: int
    ) -> list[tuple[PlayerNight, int]]:
        """Those who reach `least`, each with their figure, the greatest first."""
        in_order = sorted(self.player_nights, key=size, reverse=True)
        return [(played, size(played)) for played in in_order if size(played) >= least]

    def leaders(self) -> Iterator[list[Player]]:
        """The leaders before the night and then after it, in its season if any."""
        board = standings.leaderboard(self.night.league, season=self.night.season())
        for history in self._cut(board.history):
            rows = replace(board, history=history).ranking
            yield [row.who for row in rows if row.rank == 1 and len(history.days) > 1]

    def _cut(self, history: History) -> tuple[History, History]:
        """The history just before the night and just after it. Another night may share its date."""
        day, past, last_day = self.night.date.toordinal(), history.past, history.last_day
        if not (len(last_day.day) and last_day.day[0] == day):
            start, end = np.searchsorted(past.day, [day, day + 1]).tolist()
            past, last_day = _first(past, start), past.where(slice(start, end))
        own = np.flatnonzero(np.isin(last_day.deal, self._own.deal))
        first, last = (own[0], own[-1] + 1) if len(own) else (0, 0)
        before, after = last_day.where(slice(first)), last_day.where(slice(last))
        return History(past, before), History(past, after)


@lru_cache(maxsize=8)
def _first(arrays: DealArrays, hands: int) -> DealArrays:
    return arrays.where(slice(hands))
