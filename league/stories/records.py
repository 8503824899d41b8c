"""The most that anyone has done, in all of a league's deals or in one season's."""

from collections.abc import Callable, Iterator
from functools import cached_property

from league.common.i18n import say
from league.common.names import in_words
from league.models import Player
from league.standings.services import Leaderboard
from league.stories import careers
from league.stories.careers import Best, Career
from league.stories.of_a_night import CLEAN_NIGHT, DEALS_BEFORE_A_RECORD, LOSING_RUN, MOST_NAMED
from league.stories.story import Rules, Story, on_day


class AllCareers:
    """Every player's career in one leaderboard."""

    def __init__(self, board: Leaderboard) -> None:
        self.board = board

    @cached_property
    def careers(self) -> dict[Player, Career]:
        history, people = self.board.history, self.board.people
        played = sorted(pk for pk in history.totals if pk in people)
        return {people[pk]: careers.of(pk, history) for pk in played}

    def best(
        self, measure: Callable[[Career], Best], least: int
    ) -> Iterator[tuple[tuple[Player, ...], str, int]]:
        """Yield a record's holders, their names and its size, unless too many share it."""
        if self.board.deals < DEALS_BEFORE_A_RECORD:
            return
        bests = {player: measure(career) for player, career in self.careers.items()}
        size = max((each.size for each in bests.values()), default=0)
        holders = tuple(player for player, each in bests.items() if each.size == size)
        if size >= least and len(holders) <= MOST_NAMED:
            day = bests[holders[0]].day if len(holders) == 1 else None
            dated = say("{name}, {day}", name=holders[0], day=on_day(day))
            yield holders, dated if day else in_words(holders), size


rules = Rules[AllCareers]()


@rules.add
def longest_run(everyone: AllCareers) -> Iterator[Story]:
    for holders, who, deals in everyone.best(lambda each: each.longest_escape, CLEAN_NIGHT):
        text = say("{deals} deals: {who}", deals=deals, who=who)
        yield Story("🔥", text, holders, say("Longest run without a loss"))


@rules.add
def longest_clean_night(everyone: AllCareers) -> Iterator[Story]:
    for holders, who, deals in everyone.best(lambda each: each.longest_clean_night, CLEAN_NIGHT):
        text = say("{deals} deals: {who}", deals=deals, who=who)
        yield Story("✨", text, holders, say("Longest night without a loss"))


@rules.add
def most_deals(everyone: AllCareers) -> Iterator[Story]:
    for holders, who, deals in everyone.best(lambda each: Best(each.deals), 2):
        text = say("{deals} deals: {who}", deals=f"{deals:,}", who=who)
        yield Story("🃏", text, holders, say("Most deals played"))


@rules.add
def most_nights(everyone: AllCareers) -> Iterator[Story]:
    for holders, who, nights in everyone.best(lambda each: Best(each.nights), 2):
        text = say("{nights} nights: {who}", nights=f"{nights:,}", who=who)
        yield Story("🌙", text, holders, say("Most nights played"))


@rules.add_unflattering
def most_losses_running(everyone: AllCareers) -> Iterator[Story]:
    for holders, who, losses in everyone.best(lambda each: each.most_losses_running, LOSING_RUN):
        text = say("{losses} losses: {who}", losses=losses, who=who)
        yield Story("🌧️", text, holders, say("Most losses running"))


@rules.add_unflattering
def worst_night(everyone: AllCareers) -> Iterator[Story]:
    for holders, who, losses in everyone.best(lambda each: each.worst_night, LOSING_RUN):
        text = say("{losses} losses: {who}", losses=losses, who=who)
        yield Story("🫣", text, holders, say("Most losses in a night"))
