"""What every move would cost the seat whose turn it is.

Half of a cost is from strong play and half from ordinary play. By strong play alone, the best move
is often one that only a strong player could follow up, and the chances are far too sure.
"""

from typing import Any

from engine.bots import COUNTER, MASTER, STEADY
from engine.jit import inlined, pasted, variable
from engine.kernel import rng
from engine.kernel.bots import lookahead, master, playouts, policy, sampling
from engine.kernel.bots.inference import read_history
from engine.kernel.bots.lookahead import LOSS
from engine.kernel.cardsets import CardSet
from engine.kernel.memory import Scratch
from engine.kernel.state import DECLINE, TAKE, TO_ANSWER_OFFER, Table
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK

_FEWEST_TRIALS = 24
_CHOICES_AHEAD = variable(3)
_IS_AMONG_EQUALS = variable(True)
_PLAYOUTS_A_TRIAL = 8


@pasted
def try_moves(
    table: Table, history: Any, hand: CardSet, scratch: Scratch, budget: int, costs: Any
) -> tuple[int, int]:
    """Fill `costs`, by trial and by each of `scratch.candidates`. Returns how many of each."""
    mind = scratch.mind
    listed = policy.list_moves(table, hand, mind)
    if table.phase == TO_ANSWER_OFFER:
        listed, mind.moves[0], mind.moves[1] = 2, DECLINE, TAKE
    for index in range(listed):
        scratch.candidates[index].move = mind.moves[index]
    read_history(table, history, scratch.notes)
    sampling.prepare(table, hand, scratch.stream, scratch)

    trials = 0
    while trials < _FEWEST_TRIALS or (budget > 0 and trials < len(costs)):
        budget -= _play_strongly(table, scratch, costs[trials, :listed])
        for _ in range(_PLAYOUTS_A_TRIAL):
            _play_ordinarily(table, scratch, costs[trials, :listed])
        trials += 1
    return trials, listed


@pasted
def _play_strongly(table: Table, scratch: Scratch, costs: Any) -> int:
    """Returns how often the network was asked."""
    sampling.guess(table, scratch.stream, scratch)
    rng.split(scratch.stream, scratch.luck)
    for seat in range(table.players):
        scratch.cast[seat] = MASTER
    # A trick at a crowded table takes long to simulate.
    total_calls, ahead = 0, _CHOICES_AHEAD - (table.players_in > MAX_PLAYERS_WITH_ONE_PACK)
    for index in range(len(costs)):
        move = scratch.candidates[index].move
        cost, network_calls = lookahead.cost_of(
            master.LEARNED[0], table, move, ahead, _IS_AMONG_EQUALS, scratch
        )
        costs[index] = cost // 2
        total_calls += network_calls
    return total_calls


@inlined
def _play_ordinarily(table: Table, scratch: Scratch, costs: Any) -> None:
    sampling.guess(table, scratch.stream, scratch)
    rng.split(scratch.stream, scratch.luck)
    for seat in range(table.players):
        scratch.cast[seat] = STEADY if rng.below(scratch.stream, 2) else COUNTER
    for index in range(len(costs)):
        cost, _ = playouts.play_out(table, scratch.candidates[index].move, scratch.luck, scratch)
        costs[index] += (cost == playouts.LOSS) * LOSS // (2 * _PLAYOUTS_A_TRIAL)
