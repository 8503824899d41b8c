"""Standings, always worked out from the deals that count. The caches here can be dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, lru_cache

from league.models import Deal, League, Night, Player, Season
from league.realtime import topics
from league.standings import chart, figures, knockout, loading, luck, qualification, rating
from league.standings.chart import Chart
from league.standings.deal_arrays import NOTHING, DealArrays, DealFilter
from league.standings.history import History, unranked
from league.standings.qualification import Minimum, Nights, PlayCount, SeasonRules
from league.standings.ranking import BY_NAME, MEASURES, Standing, ranked

Rows = list[Standing[Player]]

LINES_ON_A_CHART = 6


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The standings for some of a league's deals. Each part is computed when it is first used."""

    league: League
    history: History
    night: Night | None = None
    ranks_everyone: bool = False
    rules: SeasonRules = field(default_factory=SeasonRules)
    # Players by id, which need not be read again.
    loaded: Mapping[int, Player] = field(default_factory=dict)

    @cached_property
    def ranking(self) -> Rows:
        rows = self._ranked()
        if self.night and self.night.is_knockout:
            shown = [row.figure for row in rows]
        else:
            shown = figures.of(rows, self.league.ranking)
        return [
            replace(row, figure=figure, note=row.note or ("guest" if row.who.is_guest else ""))
            for row, figure in zip(rows, shown, strict=True)
        ]

    @cached_property
    def rows(self) -> Rows:
        """The ranking, with each player's form and movement."""
        before = _ranks(self.league, self.history.past, self.rules) if self.history.days else {}
        forms = self.history.forms()
        return [
            replace(
                row,
                form=forms.get(row.who.pk),
                movement=was - row.rank if (was := before.get(row.who.pk)) and row.rank else None,
            )
            for row in self.ranking
        ]

    @property
    def ranked_players(self) -> int:
        return sum(row.rank is not None for row in self.ranking)

    @cached_property
    def deals(self) -> int:
        return sum(each.losses for each in self.history.totals.values())

    @cached_property
    def minimum(self) -> Minimum:
        """What a player needs for a rank."""
        if self.ranks_everyone:
            return Minimum(deals=1, nights=0)
        played = [
            PlayCount(totals.deals, self.history.dates_played[pk], self.history.nights_played(pk))
            for pk, totals in self.history.totals.items()
            if pk in self.people
        ]
        return qualification.minimum(played, self.league.deals_to_qualify, self.rules.least_nights)

    @property
    def players(self) -> list[Player]:
        return [row.who for row in self.ranking]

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
        """Over all these deals, even where a season counts only a player's best nights."""
        (row,) = unranked({player.pk: self.history.totals[player.pk]}, self.people)
        return row

    def row_of(self, player: Player | None) -> Standing[Player] | None:
        return next((row for row in self.rows if row.who == player), None) if player else None

    def chart(self, including: Player | None) -> Chart[Player] | None:
        """The chart of the leaders and one chosen player. None if there is only one day."""
        rows = [*self.rows[:LINES_ON_A_CHART], self.row_of(including)]
        return self._chart([row.who for row in rows if row], self.history.days)

    def form_of(self, player: Player) -> Chart[Player] | None:
        """The chart of one player, over the days on which they played."""
        return self._chart([player], self.history.days_of(player.pk))

    def _chart(self, players: list[Player], days: Sequence[date]) -> Chart[Player] | None:
        if len(days := chart.thin_out(days)) < 2:
            return None
        return chart.draw(days, {who: self.history.losses_saved(who.pk, days) for who in players})

    @cached_property
    def people(self) -> dict[int, Player]:
        """The players by id, without an import's nameless guests."""
        missing = [pk for pk in self.history.totals if pk not in self.loaded]
        everyone = {**self.loaded, **self.league.players.in_bulk(missing)}
        return {pk: player for pk, player in everyone.items() if not player.is_nameless}

    def _ranked(self) -> Rows:
        history, played, nights = self.history, self.history.totals, Nights()
        if self.rules.best_nights or self.rules.least_nights:
            nights = qualification.nights_in(history.past, history.last_day)
        measure, counted = MEASURES[self.league.ranking], played
        if best := self.rules.best_nights:
            counted = {
                pk: qualification.best_of(each, best, measure) for pk, each in nights.items()
            }
        rows = unranked(counted, self.people)
        if rows and self.night and self.night.is_knockout:
            return knockout.rank(self.night, rows)
        if nights:
            rows = [replace(row, nights=len(nights[row.who.pk])) for row in rows]

        def qualifies(row: Standing[Player]) -> bool:
            return played[row.who.pk].deals >= self.minimum.deals and (
                not self.minimum.nights or history.dates_played[row.who.pk] >= self.minimum.nights
            )

        return ranked(rows, measure=measure, qualifies=qualifies, name_of=BY_NAME)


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
        deals = night.deals.all() if night else league.deals.filter(date=day)
        history = History(NOTHING, loading.of_deals(deals).filtered(deal_filter))
        return Leaderboard(league, history, night, ranks_everyone=True)
    names = topics.in_league(league.pk), topics.whole_league(league.pk)
    any_change, whole = topics.versions(names).values()
    rules = SeasonRules()
    if season:
        span = season.starts_on, season.ends_on
        rules = SeasonRules(span, season.best_nights, season.least_nights)
    return _board(league.pk, any_change, whole, rules, deal_filter)


def of_league(league: League, season: Season | None = None) -> Rows:
    return leaderboard(league, season=season).rows


def of_night(night: Night) -> Rows:
    return leaderboard(night.league, night=night).ranking


@lru_cache(maxsize=8)
def _board(
    pk: int, any_change: str, whole: str, rules: SeasonRules, deal_filter: DealFilter
) -> Leaderboard:
    """`any_change` and `whole` are the versions of the league's two topics, as cache keys."""
    league, players = _league_and_players(pk, whole)
    history = _all_time(league, any_change, whole)
    if rules.span or deal_filter.conditions:
        history = loading.part_of(history, rules.span, deal_filter)
    if rules.span:
        # Finals are seeded from a season's standings, and so must not move them.
        finals = league.nights.filter(finals_of__isnull=False, date__range=rules.span)
        played = Deal.objects.filter(night__in=finals).values_list("pk", flat=True)
        history = history.without(list(played))
    return Leaderboard(league, history, rules=rules, loaded=players)


@lru_cache(maxsize=8)
def _ranks(league: League, arrays: DealArrays, rules: SeasonRules) -> dict[int, int | None]:
    """A result leaves the days before it the same object, so they are not ranked again."""
    board = Leaderboard(league, History(arrays, NOTHING), rules=rules)
    return {row.who.pk: row.rank for row in board.ranking}


@lru_cache(maxsize=8)
def _all_time(league: League, any_change: str, whole: str) -> History:
    return loading.of_league(league, whole)


@lru_cache(maxsize=8)
def _league_and_players(pk: int, whole: str) -> tuple[League, dict[int, Player]]:
    league = League.objects.get(pk=pk)
    return league, league.players.in_bulk()
