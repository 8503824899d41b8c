"""One deal played from Python: with external bots, or to see and time its moves."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple, TypeVar

from engine.built_in_moves import lineup_of
from engine.cards import Card
from engine.deal import Deal, View
from engine.external import cpu_speed, protocol
from engine.external.base import CpuFault, ExternalBot, Fault
from engine.moves import Action, Move
from engine.records import Forfeit

T = TypeVar("T")

_SECONDS_TO_MEASURE_SPEED = 0.02


class Incident(NamedTuple):
    forfeit: Forfeit
    error_output: str
    # What the bot was told in this deal, as protocol lines, up to the decision that it failed.
    transcript: str


class Stopwatch:
    def __init__(self) -> None:
        self.moves = 0
        self.seconds = 0.0

    def time(self, move: Callable[[T], object], given: T) -> object:
        began = perf_counter()
        answer = move(given)
        self.seconds += perf_counter() - began
        self.moves += 1
        return answer


class Referee:
    def __init__(
        self, deal: Deal, bots: Sequence[str | ExternalBot], stopwatches: Sequence[Stopwatch]
    ) -> None:
        self._deal, self._bots, self._stopwatches = deal, bots, stopwatches
        self._external = {seat: bot for seat, bot in enumerate(bots) if not isinstance(bot, str)}

    def play(self, seeds: dict[int, int], *, times_built_in: bool) -> Incident | None:
        """Play to the end, or to the first fault. `seeds` has one for each external bot's seat."""
        deal, external = self._deal, self._external
        views = {seat: [deal.view(seat)] for seat in external}
        for seat, bot in external.items():
            bot.begin(views[seat][0], seeds[seat])

        incident = None
        lineup = lineup_of([None] * deal.players if times_built_in else self._bots)
        while (turn := deal._advance(lineup)) is not None:
            try:
                self._move(turn, views)
            except Fault as fault:
                earlier, output = external[turn].earlier_deals(), external.pop(turn).stop()
                speed = cpu_speed.measure(_SECONDS_TO_MEASURE_SPEED)
                note = protocol.ForfeitNote(str(fault), isinstance(fault, CpuFault), speed)
                transcript = protocol.transcript(views[turn], seeds[turn], earlier, note)
                incident = Incident(Forfeit(turn, str(fault)), output, transcript)
                break

        loser = incident.forfeit.seat if incident else deal.loser
        assert loser is not None
        for seat, bot in external.items():
            bot.end(deal.view(seat), loser)
        return incident

    def _move(self, seat: int, views: dict[int, list[View]]) -> None:
        deal, bot, stopwatch = self._deal, self._bots[seat], self._stopwatches[seat]
        if isinstance(bot, str):
            stopwatch.time(deal._step, bot)
        else:
            views[seat].append(view := deal.view(seat))
            deal.play(legal_move(stopwatch.time(bot.move, view), view.legal_moves))


def legal_move(answer: object, legal_moves: Sequence[Move]) -> Move:
    move = protocol.MOVES.get(answer) if isinstance(answer, str) else answer
    if isinstance(move, Card | Action) and move in legal_moves:
        return move
    shown = answer if isinstance(move, Card | Action) else f"{answer!r:.60}"
    raise Fault(f"answered {shown}, but its legal moves were {' '.join(map(str, legal_moves))}")
