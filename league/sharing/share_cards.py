"""What is sent to a chat about a night, the standings, a season, or one or two players.

A share card is worded here, once, for its picture, its message and its link's preview.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from django.urls import reverse
from django.utils.dateformat import format as format_date

from league.common.i18n import is_right_to_left, isolated, say, say_n
from league.common.names import in_words
from league.common.template_tags import ordinal
from league.models import League, Night, Player, Season
from league.standings import Standing, latest_night, wording
from league.standings.head_to_head import HeadToHead
from league.standings.selection import Selection
from league.standings.services import Leaderboard, of_league
from league.standings.who_won import MOST_SINGLED_OUT, Outcome, Rows, decide
from league.stories import services as stories
from league.stories.story import Story

# A picture with more is too small to read in a chat.
MOST_ROWS, MOST_STORIES = 10, 4


@dataclass(frozen=True)
class ShareCard:
    league: League
    path: str
    subject: str
    # The players shown large, and the heading over their names.
    heroes: Sequence[Player] = ()
    # A large number under each of them, if they are being compared.
    tallies: Sequence[int] = ()
    honour: str = ""
    names: str = ""
    standings: Rows = ()
    stories: Sequence[Story] = ()
    stories_heading: str = ""
    names_come_first: bool = False

    @property
    def heading(self) -> str:
        return _labelled(self.league, self.subject)

    @property
    def headline(self) -> str:
        if self.names_come_first:
            return _labelled(self.names, self.honour)
        return _labelled(self.honour, self.names) if self.names else self.honour

    @property
    def rows(self) -> Rows:
        return self.standings[:MOST_ROWS]

    @property
    def the_rest(self) -> str:
        if (others := len(self.standings) - MOST_ROWS) <= 0:
            return ""
        return say_n("and {count} more player", "and {count} more players", others)

    @property
    def message(self) -> str:
        rows = [f"{row.rank or '–'}. {_labelled(row.who, _result(row))}" for row in self.rows]
        paragraphs = [
            [self.heading, self.headline],
            [*rows, self.the_rest],
            [self.stories_heading, *map(_in_a_line, self.stories)],
        ]
        # A chat takes each line's direction from its first letter, which may be a name's.
        mark = "\N{RIGHT-TO-LEFT MARK}" if is_right_to_left() else ""
        texts = ("\n".join(mark + line for line in lines if line) for lines in paragraphs)
        return "\n\n".join(filter(None, texts))


def of_night(night: Night, standings: Rows, outcome: Outcome | None) -> ShareCard:
    day = _day(night.date)
    subject = _joined([night.title, day])
    card = ShareCard(night.league, night.get_absolute_url(), subject, standings=standings)
    if not outcome or outcome.undecided:
        return card
    found = [*stories.of_night(night), *latest_night.loser_of(night, outcome)]
    return _with_champions(replace(card, stories=found), outcome, night.finals_of)


def _with_champions(card: ShareCard, outcome: Outcome, season: Season | None) -> ShareCard:
    if not (first := outcome.first):
        return replace(card, honour=say("Everyone is tied: nobody won, and nobody lost"))
    return replace(
        card,
        heroes=first.players if first.is_singled_out else (),
        honour=say("Champion of {season}", season=season) if season else say("Best of the night"),
        names=first.names,
    )


def of_day(board: Leaderboard, day: date) -> ShareCard:
    path = f"{board.league.get_absolute_url()}?date={day}"
    return ShareCard(board.league, path, _day(day), standings=board.ranking)


def of_standings(filters: Selection, path: str) -> ShareCard:
    """The card shows the champions once there are some, and until then whoever is first."""
    board, outcome = filters.board, filters.outcome
    subject = _joined([say("Standings"), *filters.scope])
    card = ShareCard(filters.league, path, subject, standings=board.rows)
    if outcome and not outcome.undecided:
        season = filters.night.finals_of if filters.night else filters.season
        return _with_champions(card, outcome, season)
    if not 0 < len(board.leaders) <= MOST_SINGLED_OUT:
        return card
    first = say("First in the standings")
    return replace(card, heroes=board.leaders, honour=first, names=in_words(board.leaders))


def of_season(season: Season) -> ShareCard:
    card = ShareCard(
        season.league,
        reverse("season-recap", args=[season.league.slug, season.pk]),
        str(season),
        standings=of_league(season.league, season),
        stories=stories.records(season.league, season)[:MOST_STORIES],
    )
    outcome = decide(season)
    return card if outcome.undecided else _with_champions(card, outcome, season)


def of_player(player: Player, filters: Selection, path: str) -> ShareCard:
    row, ranked = filters.board.row_of(player), filters.board.ranked_players
    place = []
    if row and row.rank:
        place = [say("{place} of {ranked}", place=ordinal(row.rank), ranked=ranked)]
    scope, found = filters.scope, stories.of_player(player)[:MOST_STORIES]
    return ShareCard(
        filters.league,
        path,
        _joined(scope) or say("All time"),
        heroes=[player],
        honour=_joined([*place, _result(row)]) if row else say("No deals yet."),
        names=str(player),
        stories=found,
        stories_heading=say("In all their deals") if scope and found else "",
        names_come_first=True,
    )


def of_pair(pair: HeadToHead, filters: Selection, path: str) -> ShareCard:
    first, second = pair.sides
    found = [
        Story("🃏", _joined(_labelled(s.who, s.losses) for s in pair.sides), title=pair.summary)
    ]
    if pair.verdict:
        found.append(Story("🎲", pair.verdict))
    return ShareCard(
        filters.league,
        path,
        _joined([say("Head to head"), *filters.scope]),
        heroes=[first.who, second.who],
        tallies=[first.losses, second.losses] if pair.deals else (),
        honour=pair.headline,
        names=say("{name} against {rival}", name=first.who, rival=second.who),
        stories=found if pair.deals else (),
        names_come_first=True,
    )


def _result(row: Standing[Player]) -> str:
    return _joined([wording.in_a_line(row.figure), wording.lost(row)])


def _day(day: date) -> str:
    return format_date(day, "l j F Y")


def _joined(parts: Iterable[str]) -> str:
    return " · ".join(isolated(part) for part in parts if part)


def _labelled(label: object, text: object) -> str:
    return f"{isolated(label)}: {isolated(text)}"


def _in_a_line(story: Story) -> str:
    return f"{story.emoji} {_labelled(story.title, story.text) if story.title else story.text}"
