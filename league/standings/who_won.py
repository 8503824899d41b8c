"""Who won a night or a season. Every page, story, picture and route asks `decide`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import groupby
from math import inf
from statistics import median
from typing import Any, NamedTuple

from django.db.models import Q, TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from league.common.i18n import say_n
from league.common.names import in_words
from league.models import Night, Player, Report, Season
from league.nights.knockout import stages
from league.standings import Standing, season_finals, wording
from league.standings import services as standings

Rows = Sequence[Standing[Player]]

# Any more who are level are counted, and not named.
MOST_NAMED, MOST_SINGLED_OUT = 6, 3
PODIUM_PLACES = 3
_BY_SEASON = gettext_noop("The final was tied, so the higher place in the season decides.")
_BY_DEALS = gettext_noop("Others did as well or better, but played fewer deals.")


class Undecided(TextChoices):
    """Why there is no champion yet."""

    STILL_PLAYING = "still_playing", _("There is no champion until the play has ended.")
    FINALS_TO_COME = "finals_to_come", _("The champion will be decided at a finals night.")
    NO_DEALS = "no_deals", _("There is no champion, because nobody has played enough deals.")
    NO_FINAL = "no_final", _("There is no champion, because the final has not been played.")
    RESULT_TO_CHECK = (
        "result_to_check",
        _("There is no champion yet. An organiser must first check a result."),
    )
    WHO_IS_OUT = (
        "who_is_out",
        _(
            "There is no champion yet. A result was corrected, and an organiser must say "
            "who is knocked out."
        ),
    )


class Group(NamedTuple):
    """Players who are level."""

    place: int
    rows: Rows

    @property
    def players(self) -> list[Player]:
        return [row.who for row in self.rows]

    @property
    def is_crowd(self) -> bool:
        return len(self.rows) > MOST_NAMED

    @property
    def is_singled_out(self) -> bool:
        return len(self.rows) <= MOST_SINGLED_OUT

    @property
    def names(self) -> str:
        if self.is_crowd:
            return say_n("{count} player", "{count} players", len(self.rows))
        return in_words(self.players)

    @property
    def results(self) -> list[str]:
        """Their figure, and their losses and deals, as far as they all have the same."""
        said = ((wording.in_a_line(row.figure), wording.lost(row)) for row in self.rows)
        return [each[0] for each in zip(*said, strict=True) if each[0] and len(set(each)) == 1]

    @property
    def losses_each(self) -> int | None:
        """None if they differ, as they can for players with the same score."""
        losses = {row.losses for row in self.rows}
        return losses.pop() if len(losses) == 1 else None


@dataclass(frozen=True)
class Outcome:
    """Either the champions, or the reason that there are none yet.

    A night on which all were level has neither.
    """

    undecided: Undecided | None = None
    # Best first.
    podium: Sequence[Group] = ()
    losers: Group | None = None
    wins_the_season: bool = False
    # Why the standings' first is not the podium's, if it is not. In English, as readers of
    # every language share one outcome.
    footnote: str = ""

    @property
    def id(self) -> str:
        return sha256(repr(self).encode()).hexdigest()[:12]

    @property
    def first(self) -> Group | None:
        return self.podium[0] if self.podium else None

    @property
    def champions(self) -> list[Player]:
        return self.podium[0].players if self.podium else []


def decide(contest: Night | Season, *, if_closed_now: bool = False) -> Outcome:
    """A season with finals has the same outcome as its finals night."""
    if isinstance(contest, Night):
        return _of_night(contest, is_closed=contest.is_closed or if_closed_now)
    if not contest.finals_places:
        return _of_standings(contest)
    night = season_finals.finals_night(contest)
    if night is None or not night.is_closed:
        return Outcome(Undecided.FINALS_TO_COME)
    return decide(night)


def _of_standings(season: Season) -> Outcome:
    if not season.is_over:
        return Outcome(Undecided.STILL_PLAYING)
    if Report.objects.waiting().filter(_reported_in(season)).exists():
        return Outcome(Undecided.RESULT_TO_CHECK)
    rows = standings.leaderboard(season.league, season=season).ranking
    if leaders := [row for row in rows if row.rank == 1]:
        return Outcome(podium=[Group(1, leaders)], wins_the_season=True)
    return Outcome(Undecided.NO_DEALS)


def _of_night(night: Night, *, is_closed: bool) -> Outcome:
    if not is_closed:
        return Outcome(Undecided.STILL_PLAYING)
    season, could_change_it = night.finals_of, Q(table__night=night)
    if season:
        # The season's standings break a tie in its final.
        could_change_it |= _reported_in(season)
    if Report.objects.waiting().filter(could_change_it).exists():
        return Outcome(Undecided.RESULT_TO_CHECK)
    if stages.elimination_conflict(night):
        return Outcome(Undecided.WHO_IS_OUT)
    rows = standings.of_night(night)
    if night.is_knockout and not _played_the_final(night, rows):
        return Outcome(Undecided.NO_FINAL)
    if not rows:
        return Outcome(Undecided.NO_DEALS)
    if season:
        outcome = _placed(night, rows, season_ranks=season_finals.ranks(season))
        return replace(outcome, wins_the_season=True)
    outcome = _placed(night, rows, season_ranks={})
    return Outcome() if len(outcome.champions) == len(rows) else outcome


def _reported_in(season: Season) -> Q:
    return Q(
        table__night__league=season.league_id,
        table__night__date__range=(season.starts_on, season.ends_on),
        table__night__finals_of=None,
    )


def _played_the_final(night: Night, rows: Rows) -> bool:
    """Whether the leaders played a deal of the final. An abandoned final does not count."""
    final = night.current_round()
    if not (rows and final and final.is_final):
        return False
    finalists = set(final.deals.counted().values_list("hands__player", flat=True))
    return all(row.who.pk in finalists for row in rows if row.rank == 1)


def _placed(night: Night, rows: Rows, season_ranks: Mapping[Player, int]) -> Outcome:
    fewest_deals = 0 if night.is_knockout else median(row.deals for row in rows) / 2

    def sort_key(row: Standing[Player]) -> tuple[Any, ...]:
        # Getting away in twelve deals is more than getting away in three.
        lasted = row.deals if row.score < 1 and not (night.is_knockout or night.finals_of) else 0
        return row.deals < fewest_deals, row.rank, -lasted

    first, *others = _grouped(rows, sort_key)
    footnote = _BY_DEALS if any(row.rank == 1 for each in others for row in each.rows) else ""
    champions, *runners_up = _grouped(first.rows, lambda row: season_ranks.get(row.who, inf))
    if runners_up:
        second = [row for row in first.rows if row not in champions.rows]
        others.insert(0, Group(1 + len(champions.rows), second))
        footnote = _BY_SEASON

    # The night's loser is the last in its standings. Nobody stands on the podium and is teased too.
    last = _grouped(rows, lambda row: row.rank)[-1]
    has_loser = all(row.losses and row not in first.rows for row in last.rows)
    podium = [champions] + [
        group
        for group in others
        if group.place <= PODIUM_PLACES
        and group.rows[0].deals >= fewest_deals
        and not (has_loser and group.rows[0] in last.rows)
    ]
    return Outcome(podium=podium, losers=last if has_loser else None, footnote=footnote)


def _grouped(rows: Rows, key: Callable[[Standing[Player]], Any]) -> list[Group]:
    groups: list[Group] = []
    for _key, level in groupby(sorted(rows, key=key), key):
        groups.append(Group(1 + sum(len(each.rows) for each in groups), list(level)))
    return groups
