"""The most that anyone has done, in all of a league's deals or in one season's."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.utils.translation import gettext_noop as _

from league.common.i18n import say
from league.common.names import in_words
from league.standings.ranking import BY_NAME
from league.standings.services import Leaderboard
from league.stories import careers
from league.stories.careers import Best, Career
from league.stories.of_a_night import CLEAN_NIGHT, DEALS_BEFORE_A_RECORD, LOSING_RUN, MOST_NAMED
from league.stories.story import Story, on_day

_DEALS = _("{deals} deals: {who}")
_NIGHTS = _("{nights} nights: {who}")
_LOSSES = _("{losses} losses: {who}")


class Record(NamedTuple):
    emoji: str
    title: str
    text: str
    measure: Callable[[Career], Best]
    least: int = CLEAN_NIGHT


RECORDS = [
    Record("🔥", _("Most deals in a row without a loss"), _DEALS, lambda each: each.longest_escape),
    Record(
        "✨",
        _("Most deals in one night without a loss"),
        _DEALS,
        lambda each: each.longest_clean_night,
    ),
    Record("🃏", _("Most deals played"), _DEALS, lambda each: Best(each.deals), least=2),
    Record("🌙", _("Most nights played"), _NIGHTS, lambda each: Best(each.nights), least=2),
]
UNFLATTERING = [
    Record("🌧️", _("Most losses in a row"), _LOSSES, lambda each: each.losing_run, LOSING_RUN),
    Record("🫣", _("Most losses in a night"), _LOSSES, lambda each: each.worst_night, LOSING_RUN),
]


def of(board: Leaderboard) -> Iterator[Story]:
    """A story for each record, unless too many share it."""
    if board.deals < DEALS_BEFORE_A_RECORD:
        return
    everyone = {row.who: careers.of(row.who.pk, board.history) for row in board.ranking}
    for record in RECORDS + (UNFLATTERING if board.league.tells_unflattering_stories else []):
        bests = {player: record.measure(career) for player, career in everyone.items()}
        size = max((each.size for each in bests.values()), default=0)
        holders = tuple(sorted((who for who in bests if bests[who].size == size), key=BY_NAME))
        if size < record.least or len(holders) > MOST_NAMED:
            continue
        who, number = in_words(holders), f"{size:,}"
        if len(holders) == 1 and (day := bests[holders[0]].day):
            who = say("{name}, {day}", name=who, day=on_day(day))
        text = say(record.text, who=who, deals=number, nights=number, losses=number)
        yield Story(record.emoji, text, holders, say(record.title))
