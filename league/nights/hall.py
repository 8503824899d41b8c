"""A night as it stands: what its page, its tables' pages and its TV all show."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from django.db.models import Count, Max

from engine.rules import MIN_PLAYERS, packs_for
from league.common.names import in_words
from league.models import Deal, Night, Player, Report, Round, Table
from league.nights import seats
from league.standings import Standing
from league.standings import services as standings


@dataclass(frozen=True)
class TableState:
    table: Table
    round: Round
    seated: list[Player]
    joining: list[Player]
    # Of the deals of this round that count.
    played: int
    last_deal: Deal | None

    @property
    def players(self) -> list[Player]:
        return [player for player in self.seated if player not in self.joining]

    @property
    def last_number(self) -> int:
        return (self.last_deal.number or 0) if self.last_deal else 0

    @property
    def dealer(self) -> Player:
        return next_dealer(self.players or self.seated, self.last_deal)

    @property
    def needs_two_packs(self) -> bool:
        return packs_for(len(self.players)) == 2

    @property
    def is_too_small(self) -> bool:
        return len(self.players) < MIN_PLAYERS

    @property
    def has_finished(self) -> bool:
        return bool(self.round.deals_a_table and self.played >= self.round.deals_a_table)


@dataclass(frozen=True)
class Hall:
    night: Night
    round: Round | None
    tables: list[TableState]
    sitting_out: list[Player]
    standings: list[Standing[Player]]
    last_deal: Deal | None

    @property
    def is_over(self) -> bool:
        """In its last round, a night that ends by rounds is over only when the host says."""
        return bool(self.ending) and (
            self.night.is_knockout or self.night.ending != Night.Ending.ROUNDS
        )

    @property
    def ending(self) -> str:
        """Why it is time to close the night, if it is."""
        night, round = self.night, self.round
        if round is None or night.is_closed:
            return ""
        if night.is_knockout:
            if tied := self.tied_for_first:
                return f"The final is over. {in_words(tied)} are level for first."
            return "The final is over." if self._final_is_over else ""
        if night.ending == Night.Ending.ROUNDS and round.number >= night.round_count:
            return "This is the last round."
        beaten = [row.who for row in self.standings if row.losses >= night.loss_limit]
        if night.ending == Night.Ending.LOSSES and beaten:
            return (
                f"{in_words(beaten)} reached the limit of {night.loss_limit}. Start no more deals."
            )
        return ""

    @property
    def tied_for_first(self) -> list[Player]:
        """After a knockout's final."""
        first = [row.who for row in self.standings if row.rank == 1]
        return first if self._final_is_over and len(first) > 1 else []

    @property
    def why_no_play_off(self) -> str:
        final = self.tables[0]
        if gone := [player for player in self.tied_for_first if player not in final.seated]:
            return f"It cannot be played off without {in_words(gone)}."
        if final.is_too_small:
            return "It cannot be played off, since a deal needs three players."
        if Report.objects.waiting().at(self.night).exists():
            return "To play it off, first answer the result that is waiting."
        return ""

    @property
    def _final_is_over(self) -> bool:
        if not (self.round and self.round.is_final and self.tables):
            return False
        if all(each.has_finished for each in self.tables):
            return True
        # A correction may have settled the tie that a play-off was called for.
        has_one_leader = sum(row.rank == 1 for row in self.standings) == 1
        return has_one_leader and self.tables[0].played >= self.round.deals_before_play_off


def next_dealer(players: Sequence[Player], last: Deal | None) -> Player:
    """The deal passes on in the order of play, past anyone who has left."""
    if last is None or last.dealer is None:
        return players[0]
    order = list(players) if last.dealer in players else last.players
    after = order.index(last.dealer) + 1 if last.dealer in order else 0
    return next((each for each in order[after:] + order[:after] if each in players), players[0])


def of(night: Night) -> Hall:
    round = night.current_round()
    return _hall(
        night, round, tables_of(round) if round else [], sitting_out(round) if round else []
    )


def after_results(earlier: Hall, *, at: Collection[str]) -> Hall:
    """For when nothing else has changed, and only `at` the tables with these tokens."""
    seated = {state.table: state.seated for state in earlier.tables if state.table.token in at}
    changed = _states(earlier.round, seated) if earlier.round else {}
    tables = [changed.get(state.table, state) for state in earlier.tables]
    return _hall(earlier.night, earlier.round, tables, earlier.sitting_out)


def tables_of(round: Round) -> list[TableState]:
    seated = {table: [seat.player for seat in row] for table, row in seats.by_table(round).items()}
    return list(_states(round, seated).values())


def sitting_out(round: Round) -> list[Player]:
    return [seat.player for seat in round.seats.filter(table=None).select_related("player")]


def _hall(
    night: Night, round: Round | None, tables: list[TableState], sitting_out: list[Player]
) -> Hall:
    present = chain(sitting_out, *(state.seated for state in tables))
    return Hall(
        night=night,
        round=round,
        tables=tables,
        sitting_out=sitting_out,
        standings=standings.of_night(night, loaded=present),
        last_deal=night.deals.counted().in_order_of_play().select_related("loser", "table").last(),
    )


def _states(round: Round, seated: Mapping[Table, list[Player]]) -> dict[Table, TableState]:
    waiting = set(seats.waiting(round).values_list("player", flat=True))
    by_table = round.deals.counted().filter(table__in=seated).order_by().values_list("table")
    counts = {table: rest for table, *rest in by_table.annotate(Count("pk"), Max("pk"))}
    last_deals = Deal.objects.select_related("loser", "dealer").in_bulk(
        [last for _, last in counts.values()]
    )
    states = {}
    for table, players in seated.items():
        played, last = counts.get(table.pk, (0, 0))
        joining = [player for player in players if player.pk in waiting]
        states[table] = TableState(table, round, players, joining, played, last_deals.get(last))
    return states
