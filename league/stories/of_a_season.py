"""The pages of a finished season's recap."""

from collections.abc import Iterator
from dataclasses import dataclass

from league.common.i18n import isolated, say
from league.common.names import in_words
from league.models import Player, Season
from league.standings.services import Leaderboard
from league.stories import records
from league.stories.of_a_night import DEALS_BEFORE_A_RECORD, MOST_NAMED
from league.stories.story import Story, StoryRules


@dataclass
class SeasonContext:
    season: Season
    board: Leaderboard
    champions: list[Player]


rules = StoryRules[SeasonContext]()


@rules.add
def in_figures(context: SeasonContext) -> Iterator[Story]:
    board = context.board
    text = say(
        "Nights: {nights}. Deals: {deals}. Players: {players}.",
        nights=board.history.nights,
        deals=f"{board.deals:,}",
        players=len(board.ranking),
    )
    yield Story("🗓️", text, title=isolated(context.season))


@rules.add
def its_records(context: SeasonContext) -> Iterator[Story]:
    yield from records.of(context.board)


@rules.add_unflattering
def foot_of_the_standings(context: SeasonContext) -> Iterator[Story]:
    ranked = [row for row in context.board.ranking if row.rank]
    last = [row for row in ranked if row.rank == ranked[-1].rank != 1]
    if len(last) != 1:
        return
    (row,) = last
    if row.deals >= DEALS_BEFORE_A_RECORD and row.who not in context.champions:
        text = say(
            "{name} lost {losses} of {deals}. Better cards next season!",
            name=row.who,
            losses=row.losses,
            deals=row.deals,
        )
        yield Story("🥄", text, (row.who,), say("Last in the standings"))


@rules.add
def head_of_the_standings(context: SeasonContext) -> Iterator[Story]:
    for rank, medal, title in (
        (3, "🥉", say("Third in the standings")),
        (2, "🥈", say("Second in the standings")),
        (1, "🥇", say("First in the standings")),
    ):
        players = [row.who for row in context.board.ranking if row.rank == rank]
        if 0 < len(players) <= MOST_NAMED and (rank > 1 or set(players) != set(context.champions)):
            yield Story(medal, in_words(players), tuple(players), title)


@rules.add
def champion(context: SeasonContext) -> Iterator[Story]:
    if champions := context.champions:
        title = say("Champion of {season}", season=context.season)
        yield Story("🏆", in_words(champions), tuple(champions), title)
