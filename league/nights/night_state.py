"""The current state of a night and its tables, which its page, tables' pages and TV all show."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

from django.db.models import Q
from django.utils import timezone

from engine.rules import MIN_PLAYERS, packs_for
from league.common.i18n import say
from league.common.names import in_words
from league.models import Deal, Night, Player, Report, Round, Table
from league.models.results import DealQuerySet
from league.nights.rounds import seats
from league.standings import Standing
from league.standings.services import Leaderboard, leaderboard
from league.standings.who_won import Outcome, Undecided, decide


@dataclass(frozen=True)
class TableState:
    table: Table
    round: Round
    seated: list[Player]
    joining: list[Player]
    # How many of this round's deals count.
    played: int
    # The last in the order of play. A deal that was recorded late may have a higher number.
    last_deal: Deal | None
    last_number: int

    @property
    def players(self) -> list[Player]:
        return [player for player in self.seated if player not in self.joining]

    @property
    def dealer(self) -> Player:
        return next_dealer(self.players or self.seated, self.last_deal)

    @property
    def needs_two_packs(self) -> bool:
        return packs_for(len(self.players)) == 2

    @property
    def is_online(self) -> bool:
        return self.round.is_online_at(self.table)

    @property
    def is_too_small(self) -> bool:
        fewest = self.round.night.fewest_players if self.is_online else MIN_PLAYERS
        return len(self.players) < fewest

    @property
    def has_finished(self) -> bool:
        return bool(self.round.deals_a_table and self.played >= self.round.deals_a_table)


class TableSeating(NamedTuple):
    table: Table
    seated: list[Player]
    has_latecomer: bool


@dataclass(frozen=True, eq=False)
class CurrentSeating:
    """Who sits where in a night's current round. Recording a result does not change it."""

    night: Night
    round: Round | None
    tables: list[TableSeating]
    sitting_out: list[Player]

    @classmethod
    def of(cls, night: Night) -> Self:
        if round := night.current_round():
            return cls(night, round, table_seatings(round), sitting_out(round))
        return cls(night, None, [], [])

    @property
    def is_one_table(self) -> bool:
        return len(self.tables) == 1

    @property
    def is_hall(self) -> bool:
        """Whether there are so many tables that pages show an overview instead of each one."""
        return len(self.tables) > 2

    @cached_property
    def seated_at(self) -> dict[int, set[int]]:
        """The ids of the players at each table, by the table's id."""
        return {each.table.pk: {who.pk for who in each.seated} for each in self.tables}

    @cached_property
    def a_to_z(self) -> list[tuple[Player, Table | None]]:
        seated = [(player, each.table) for each in self.tables for player in each.seated]
        sitting_out = [(player, None) for player in self.sitting_out]
        return sorted([*seated, *sitting_out], key=lambda place: place[0].key)

    @property
    def seconds_left(self) -> int | None:
        """The time left on the round's clock, which is negative once it has run out."""
        minutes, started = self.night.round_minutes, self.round and self.round.started_at
        if not (minutes and started) or self.night.is_closed:
            return None
        return round(minutes * 60 - (timezone.now() - started).total_seconds())

    def tallied(self) -> DealQuerySet:
        """The deals in the running tally of losses: the whole night's, or only the final's."""
        is_final = self.round is not None and self.round.is_final
        return Deal.objects.counted().filter(
            Q(round=self.round) if is_final else Q(night=self.night)
        )

    def losses_of(self, players: Collection[Player]) -> Counter[int]:
        return Counter(self.tallied().filter(loser__in=players).values_list("loser", flat=True))

    def seating_of(self, player: Player) -> TableSeating | None:
        return next((each for each in self.tables if player in each.seated), None)


class NightState:
    """A night's tables, standings and outcome. Each is computed when it is first used."""

    def __init__(self, seating: CurrentSeating) -> None:
        self.seating, self.night, self.round = seating, seating.night, seating.round

    @cached_property
    def tables(self) -> list[TableState]:
        return states(self.round, self.seating.tables) if self.round else []

    @cached_property
    def _leaderboard(self) -> Leaderboard:
        present = chain(self.seating.sitting_out, *(each.seated for each in self.seating.tables))
        tonight = leaderboard(self.night.league, night=self.night)
        return replace(tonight, loaded={player.pk: player for player in present})

    @property
    def standings(self) -> list[Standing[Player]]:
        return self._leaderboard.ranking

    @cached_property
    def last_deal(self) -> Deal | None:
        played = self._leaderboard.history.last_day.deal
        return next(iter(_load_deals(played[-1:].tolist(), self.seating.tables)), None)

    @cached_property
    def _decision(self) -> Outcome:
        return decide(self.night, if_closed_now=True)

    @property
    def outcome(self) -> Outcome | None:
        """Who won and lost, or None until the night is closed and decided."""
        return self._decision if self.night.is_closed and not self._decision.undecided else None

    @property
    def is_settled(self) -> bool:
        """Whether the night is closed, and the host has no question left to answer."""
        questions = (Undecided.RESULT_TO_CHECK, Undecided.WHO_IS_OUT)
        return self.night.is_closed and self._decision.undecided not in questions

    @property
    def why_no_champion(self) -> str:
        """Why a closed night with deals has no champion, or an empty string."""
        reason = self.night.is_closed and self.standings and self._decision.undecided
        return str(reason.label) if reason else ""

    @property
    def is_over(self) -> bool:
        """Whether play has ended. Reaching the last round does not end it; the host does that."""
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
            return self._after_the_final() if self._final_is_over else ""
        if night.ending == Night.Ending.ROUNDS and round.number >= night.round_count:
            return say("This is the last round.")
        if night.ending != Night.Ending.LOSSES:
            return ""
        if at_the_limit := [row.who for row in self.standings if row.losses >= night.loss_limit]:
            return say(
                "{names} reached the loss limit of {limit}. Do not start another deal.",
                names=in_words(at_the_limit),
                limit=night.loss_limit,
            )
        return ""

    def _after_the_final(self) -> str:
        if reason := self._decision.undecided:
            return str(reason.label)
        if tied := self.tied_for_first:
            return say("The final is over. {names} are tied for first place.", names=in_words(tied))
        return say("The final is over. {name} is the champion.", name=self._decision.champions[0])

    @property
    def stage_is_over(self) -> bool:
        is_a_stage = self.round is not None and self.round.deals_a_table is not None
        return is_a_stage and all(each.has_finished or each.is_too_small for each in self.tables)

    @property
    def tied_for_first(self) -> list[Player]:
        """The players who share first place after a knockout's final, if there are several."""
        first = [row.who for row in self.standings if row.rank == 1]
        return first if self._final_is_over and len(first) > 1 else []

    @property
    def why_no_play_off(self) -> str:
        final = self.tables[0]
        if gone := [player for player in self.tied_for_first if player not in final.seated]:
            return say("You cannot play one more deal without {names}.", names=in_words(gone))
        if final.is_too_small:
            return say("You cannot play one more deal, because a deal needs three players.")
        if Report.objects.waiting().at(self.night).exists():
            return say("To play one more deal, first check the result that is waiting.")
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
    """The next player after the last dealer in the order of play, skipping anyone who has left."""
    if last is None or last.dealer_id is None:
        return players[0]
    here = {player.pk: player for player in players}
    order = list(here) if last.dealer_id in here else [player.pk for player in last.players]
    after = order.index(last.dealer_id) + 1 if last.dealer_id in order else 0
    return next((here[pk] for pk in order[after:] + order[:after] if pk in here), players[0])


def of(night: Night) -> NightState:
    return NightState(CurrentSeating.of(night))


def tables_of(round: Round) -> list[TableState]:
    return states(round, table_seatings(round))


def table_seatings(round: Round) -> list[TableSeating]:
    rows = seats.by_table(round).items()
    return [
        TableSeating(
            table,
            [seat.player for seat in row],
            any(seat.arrived_after is not None for seat in row),
        )
        for table, row in rows
    ]


def sitting_out(round: Round) -> list[Player]:
    return [seat.player for seat in round.seats.filter(table=None).select_related("player")]


def states(round: Round, seatings: Sequence[TableSeating]) -> list[TableState]:
    tables = [each.table.pk for each in seatings]
    has_latecomer = any(each.has_latecomer for each in seatings)
    waiting = set(seats.waiting(round).values_list("player", flat=True) if has_latecomer else ())
    played = defaultdict(list)
    numbers = defaultdict(list)
    deals = round.deals.counted().filter(table__in=tables).in_order_of_rounds()
    for table_id, pk, number in deals.values_list("table", "pk", "number"):
        played[table_id].append(pk)
        numbers[table_id].append(number or 0)
    last_deals = _load_deals([each[-1] for each in played.values()], seatings)
    last_at = {deal.table_id: deal for deal in last_deals}
    return [
        TableState(
            table,
            round,
            seated,
            joining=[player for player in seated if player.pk in waiting],
            played=len(played[table.pk]),
            last_deal=last_at.get(table.pk),
            last_number=max(numbers[table.pk], default=0),
        )
        for table, seated, _ in seatings
    ]


def _load_deals(ids: Collection[int], seatings: Sequence[TableSeating]) -> list[Deal]:
    """Load deals, reusing the tables and players in `seatings` to save queries."""
    tables = {each.table.pk: each.table for each in seatings}
    people = {player.pk: player for each in seatings for player in each.seated}
    deals = list(Deal.objects.filter(pk__in=ids))
    for deal in deals:
        if deal.table_id in tables:
            deal.table = tables[deal.table_id]
        if deal.loser_id in people:
            deal.loser = people[deal.loser_id]
    return deals
