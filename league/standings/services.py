"""Standings, always worked out from the deals that count. The caches here can be dropped."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache

from league.models import Deal, League, Night, Player, Season
from league.realtime import topics
from league.standings import (
    MEASURES,
    Standing,
    chart,
    knockout,
    loading,
    luck,
    qualification,
    ranked,
    rating,
)
from league.standings.chart import Chart
from league.standings.deal_arrays import NOTHING, DealFilter
from league.standings.history import History, unranked
from league.standings.qualification import Minimum, Nights, PlayCount, SeasonRules
from league.standings.ranking import AS_TYPED

Rows = list[Standing[Player]]

LINES_ON_A_CHART = 6


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The standings for some of a league's deals. Each part is computed when it is first used."""

    league: League
    history: History
    night: Night | None = None
    ranks_everyone: bool = False
    terms: SeasonRules = field(default_factory=SeasonRules)
    loaded: Mapping[int, Player] = field(default_factory=dict)

    @cached_property
    def ranking(self) -> Rows:
        return [
            row.but(note="guest") if row.who.is_guest and not row.note else row
            for row in self._ranked(self.history)
        ]

    @cached_property
    def rows(self) -> Rows:
        """The ranking, with each player's form and movement."""
        past = History(self.history.past if self.history.days else NOTHING, NOTHING)
        before = {row.who.pk: row.rank for row in self._ranked(past)}
        forms = self.history.forms()
        return [
            row.but(
                form=forms.get(row.who.pk),
                movement=was - row.rank if (was := before.get(row.who.pk)) and row.rank else None,
            )
            for row in self.ranking
        ]

    @property
    def has_unranked(self) -> bool:
        return any(row.rank is None for row in self.rows)

    @cached_property
    def deals(self) -> int:
        return sum(each.losses for each in self.history.totals.values())

    @property
    def deals_to_qualify(self) -> int:
        return self._minimum.deals

    @property
    def nights_to_qualify(self) -> int:
        return self._minimum.nights

    @cached_property
    def leaders(self) -> list[Player]:
        return [row.who for row in self.rows if row.rank == 1]

    @cached_property
    def ratings(self) -> dict[int, rating.Rating]:
        return rating.fit(self.history.whole)

    def luck_of(self, player: Player) -> luck.Judgement:
        sizes = {size: deals for size, deals, _ in self.history.deals_by_table_size(player.pk)}
        return luck.judge(self.history.totals[player.pk].losses, sizes, self.ratings[player.pk])

    def played(self, player: Player) -> Standing[Player]:
        """A player's totals over all these deals, even where a season counts only their best
        nights.
        """
        (row,) = unranked({player.pk: self.history.totals[player.pk]}, self.people)
        return row

    def row_of(self, player: Player | None) -> Standing[Player] | None:
        return next((row for row in self.rows if row.who == player), None) if player else None

    def chart(self, including: Player | None) -> Chart[Player] | None:
        """The chart of the leaders and one chosen player. None if there is only one day."""
        days = chart.thin_out(self.history.days)
        if len(days) < 2:
            return None
        rows = [*self.rows[:LINES_ON_A_CHART], self.row_of(including)]
        return chart.draw(
            days, {row.who: self.history.losses_saved(row.who.pk, days) for row in rows if row}
        )

    def form_of(self, player: Player) -> Chart[Player] | None:
        """The chart of one player, over the days on which they played."""
        days = chart.thin_out(self.history.days_of(player.pk))
        if len(days) < 2:
            return None
        return chart.draw(days, {player: self.history.losses_saved(player.pk, days)})

    @cached_property
    def people(self) -> dict[int, Player]:
        """The players by id, without an import's nameless guests."""
        missing = [pk for pk in self.history.totals if pk not in self.loaded]
        everyone = {**self.loaded, **self.league.players.in_bulk(missing)}
        return {pk: player for pk, player in everyone.items() if not player.is_nameless}

    def _ranked(self, history: History) -> Rows:
        played, nights = history.totals, self._nights(history)
        measure, counted = MEASURES[self.league.ranking], played
        if best := self.terms.best_nights:
            counted = {
                pk: qualification.best_of(each, best, measure) for pk, each in nights.items()
            }
        rows = unranked(counted, self.people)
        if rows and self.night and self.night.is_knockout:
            return knockout.rank(self.night, rows)
        if nights:
            rows = [row.but(nights=len(nights[row.who.pk])) for row in rows]
        minimum = self._minimum if history is self.history else self._minimum_in(history)

        def qualifies(row: Standing[Player]) -> bool:
            return played[row.who.pk].deals >= minimum.deals and (
                not minimum.nights or history.dates_played[row.who.pk] >= minimum.nights
            )

        return ranked(rows, measure=measure, qualifies=qualifies, spelling=AS_TYPED)

    def _nights(self, history: History) -> Nights:
        if self.terms.best_nights or self.terms.least_nights:
            return qualification.nights_in(history.past, history.last_day)
        return {}

    @cached_property
    def _minimum(self) -> Minimum:
        return self._minimum_in(self.history)

    def _minimum_in(self, history: History) -> Minimum:
        if self.ranks_everyone:
            return Minimum(deals=1, nights=0)
        played = [
            PlayCount(totals.deals, history.dates_played[pk], history.nights_played(pk))
            for pk, totals in history.totals.items()
            if pk in self.people
        ]
        return qualification.minimum(played, self.league.deals_to_qualify, self.terms.least_nights)


def leaderboard(
    league: League,
    *,
    season: Season | None = None,
    night: Night | None = None,
    day: date | None = None,
    table_size: int | None = None,
    is_online: bool | None = None,
) -> Leaderboard:
    """`day` is for imported deals, which have a date but no night."""
    deal_filter = DealFilter(table_size, is_online)
    if night or day:
        played = (
            loading.of_night(night) if night else loading.of_deals(league.deals.filter(date=day))
        )
        return Leaderboard(
            league, History(NOTHING, played.filtered(deal_filter)), night, ranks_everyone=True
        )
    any_change, whole = topics.versions(
        [topics.in_league(league.pk), topics.whole_league(league.pk)]
    ).values()
    counts = SeasonRules()
    if season:
        counts = SeasonRules(
            (season.starts_on, season.ends_on), season.best_nights, season.least_nights
        )
    return _board(league.pk, any_change, whole, counts, deal_filter)


def of_league(league: League, season: Season | None = None) -> Rows:
    return leaderboard(league, season=season).rows


def of_night(night: Night) -> Rows:
    return leaderboard(night.league, night=night).ranking


@lru_cache(maxsize=8)
def _board(
    pk: int, any_change: str, whole: str, counts: SeasonRules, deal_filter: DealFilter
) -> Leaderboard:
    league, players = _league_and_players(pk, whole)
    history = _all_time(league, any_change, whole)
    if counts.span or deal_filter.conditions:
        history = loading.part_of(history, counts.span, deal_filter)
    if counts.span:
        # Finals are seeded from a season's standings, and so must not move them.
        finals = league.nights.filter(finals_of__isnull=False, date__range=counts.span)
        played = Deal.objects.filter(night__in=finals).values_list("pk", flat=True)
        history = history.without(list(played))
    return Leaderboard(league, history, terms=counts, loaded=players)


@lru_cache(maxsize=8)
def _all_time(league: League, any_change: str, whole: str) -> History:
    return loading.of_league(league, whole)


@lru_cache(maxsize=8)
def _league_and_players(pk: int, whole: str) -> tuple[League, dict[int, Player]]:
    league = League.objects.get(pk=pk)
    return league, league.players.in_bulk()
