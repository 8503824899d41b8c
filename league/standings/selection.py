"""Which deals a page of standings covers, and how it is sorted, as read from its query string."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from operator import attrgetter
from typing import Self
from urllib.parse import urlencode

from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.dateformat import format as format_date

from engine.rules import MAX_PLAYERS
from league.common.i18n import say
from league.common.responses import chosen
from league.models import League, Night, Player, Season
from league.models.results import DealQuerySet
from league.standings import MEASURES
from league.standings import services as standings
from league.standings.deal_arrays import DealFilter
from league.standings.ranking import Measure
from league.standings.who_won import Outcome, decide

SORTS: dict[str, Measure] = {
    **MEASURES,
    "name": attrgetter("who.key"),
    "deals": attrgetter("deals"),
    "expected": attrgetter("expected"),
}
_TABLE_SIZES = {"": None} | {str(size): size for size in range(2, MAX_PLAYERS + 1)}
_IS_ONLINE = {"": None, "online": True, "table": False}


@dataclass(frozen=True)
class Selection:
    league: League
    season: Season | None
    night: Night | None
    day: date | None
    table_size: int | None
    is_online: bool | None
    player: Player | None
    sort: str

    @classmethod
    def of(cls, request: HttpRequest, league: League) -> Self:
        query = request.GET
        try:
            table_size = _TABLE_SIZES[query.get("size", "")]
            is_online = _IS_ONLINE[query.get("played", "")]
            day = date.fromisoformat(query["date"]) if query.get("date") else None
        except (KeyError, ValueError):
            raise Http404 from None
        night = chosen(league.nights.all(), query.get("night"))
        player = chosen(league.players.all(), query.get("player"))
        return cls(
            league,
            season=None if night or day else chosen(league.seasons.all(), query.get("season")),
            night=night,
            day=day,
            table_size=table_size,
            is_online=is_online,
            player=player and player.person,
            sort=query.get("sort", ""),
        )

    @cached_property
    def board(self) -> standings.Leaderboard:
        return standings.leaderboard(
            self.league,
            season=self.season,
            night=self.night,
            day=self.day,
            table_size=self.table_size,
            is_online=self.is_online,
        )

    @cached_property
    def outcome(self) -> Outcome | None:
        """Who won the chosen night or season. None if only some of its deals are chosen."""
        contest = self.night or self.season
        return decide(contest) if contest and not self.deal_filter.conditions else None

    def deals(self) -> DealQuerySet:
        deals = self.league.deals.counted()
        if self.season:
            span = self.season.starts_on, self.season.ends_on
            deals = deals.filter(date__range=span, night__finals_of=None)
        wanted = {"night": self.night, "date": self.day} | self.deal_filter.conditions
        return deals.filter(**{name: value for name, value in wanted.items() if value is not None})

    @property
    def deal_filter(self) -> DealFilter:
        return DealFilter(self.table_size, self.is_online)

    @property
    def played(self) -> str:
        return next(word for word, value in _IS_ONLINE.items() if value is self.is_online)

    @cached_property
    def query(self) -> str:
        """The query string that keeps the season and filters on a link to another page."""
        kept = {
            "season": self.season and self.season.pk,
            "size": self.table_size,
            "played": self.played,
        }
        query = urlencode({name: value for name, value in kept.items() if value})
        return query and f"?{query}"

    @cached_property
    def scope(self) -> list[str]:
        """Each choice that is in force, in words."""
        day = self.night.date if self.night else self.day
        parts = [
            day and format_date(day, "l j F Y"),
            self.season and str(self.season),
            self.table_size and say("At tables of {size}", size=self.table_size),
            self.played and (say("Online") if self.is_online else say("In person")),
        ]
        return [part for part in parts if part]

    @cached_property
    def players_address(self) -> str:
        """The start of every player's URL, which saves one `reverse` for each row."""
        return reverse("players", args=[self.league.slug])

    def in_order(self, rows: standings.Rows) -> standings.Rows:
        is_reversed, column = self.sort.startswith("-"), self.sort.removeprefix("-")
        if column in SORTS:
            return sorted(rows, key=SORTS[column], reverse=is_reversed)
        return rows[::-1] if self.sort == "-rank" else rows
