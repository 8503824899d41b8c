"""The exact chance of losing a deal between two, if both play perfectly.

With two in, every card that is not in one hand or gone is in the other, so nothing is hidden.
Every trick costs the player who follows a card, so play cannot loop. Only draws are random.
"""

from typing import Any

from numpy import int64, uint64

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets, play, rng, structs
from engine.kernel.bots import counter
from engine.kernel.cardsets import ANY_CARD, CardSet
from engine.kernel.memory import MOST_DEPTH, SOLVED_PLACES, Solver
from engine.kernel.state import NEVER, NO_SUIT, OVER, TO_DRAW, State, Table
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK, TRICKS_TO_STALL

UNSOLVED = -1.0


@separate
def solve(table: Table, hand: CardSet, solver: Solver, steps: int) -> bool:
    """Fill `solver.chances` for each legal card, unless that takes more than so many steps."""
    solver.steps_left = steps
    for place in range(SOLVED_PLACES):
        solver.solved[place].key = 0
    world = solver.frames[0].world
    structs.copy(world.table, table)
    world.table.rules.take_hand = NEVER  # to take is to lose
    structs.copy(world.hands[table.turn], hand)
    theirs = world.hands[table.next[table.turn]]
    theirs.once = ANY_CARD
    theirs.twice = ANY_CARD if table.players > MAX_PLAYERS_WITH_ONE_PACK else 0
    for cards in (hand, table.trick, table.latest_discards, table.older_discards):
        cardsets.remove_all(theirs, cards)

    left = play.legal_cards(table, hand)
    while left:
        card = bits.lowest(left)
        left &= left - 1
        solver.chances[card] = _after(card, table.turn, solver)
        if solver.chances[card] == UNSOLVED:
            return False
    return True


@inlined
def _after(card: int, player: int, solver: Solver) -> float:
    """Depth first, on a stack of its own: numba cannot cache a function that calls itself."""
    frames, depth = solver.frames, 0
    frames[0].move = card
    while solver.steps_left and depth + 1 < MOST_DEPTH:
        solver.steps_left -= 1
        reached = frames[depth + 1]
        _step(frames[depth], reached.world)
        found = _already_known(reached, player, solver)
        if found == UNSOLVED:
            depth += 1
            _open(reached, player)
            continue
        while depth and _is_settled(frames[depth], found, player):
            found = frames[depth].chance
            if frames[depth].key:
                place = solver.solved[frames[depth].key % SOLVED_PLACES]
                place.key, place.chance = frames[depth].key, found
            depth -= 1
        if depth == 0:
            return found
    return UNSOLVED


@inlined
def _step(frame: Any, world: State) -> None:
    structs.copy(world, frame.world)
    world.logged = 0
    play.make_move(world, frame.move)


@inlined
def _already_known(frame: Any, player: int, solver: Solver) -> float:
    table = frame.world.table
    if table.phase == OVER:
        return 1.0 if table.loser == player else 0.0
    frame.key = _key(frame.world) if table.led_suit == NO_SUIT else 0
    place = solver.solved[frame.key % SOLVED_PLACES]
    return float(place.chance) if frame.key and place.key == frame.key else UNSOLVED


@inlined
def _key(world: State) -> int:
    """A hash of all that matters between tricks. The discards are whatever is in no hand."""
    table = world.table
    leads, follows = world.hands[table.leader], world.hands[table.next[table.leader]]
    is_drawing = table.phase == TO_DRAW
    may_stall = table.pick_ups + table.hand_sizes[table.next[table.leader]] >= TRICKS_TO_STALL
    rest = table.leader + 16 * (table.trump + 1) + 128 * table.phase + 512 * table.led_by_draw
    key = uint64(rest + 1024 * table.pick_ups * may_stall)
    for part in (leads.once, leads.twice, follows.once, follows.twice):
        key = rng.scramble(rng.scramble(key) ^ uint64(part))
    for part in (table.latest_discards.once, table.latest_discards.twice):
        key = rng.scramble(key ^ uint64(part * is_drawing))
    return int(int64(key >> uint64(1)))


@inlined
def _open(frame: Any, player: int) -> None:
    world = frame.world
    table = world.table
    if table.phase == TO_DRAW:
        frame.untried, frame.chance = play.drawable_cards(world).once, 0.0
        frame.move = bits.lowest(frame.untried)
    else:
        frame.untried = play.legal_cards(table, world.hands[table.turn])
        frame.chance = 1.0 if table.turn == player else 0.0
        # A move that is sure to win spares trying the rest.
        frame.move = counter.choose(table, world.hands[table.turn])


@inlined
def _is_settled(frame: Any, found: float, player: int) -> bool:
    """Record the result of the frame's move, and pick its next. True if none is left to try."""
    table = frame.world.table
    frame.untried &= ~(1 << frame.move)
    if table.phase == TO_DRAW:
        cards = play.drawable_cards(frame.world)
        frame.chance += found * cardsets.size(cards, 1 << frame.move)
        if not frame.untried:
            frame.chance /= cardsets.size(cards, ANY_CARD)
    elif table.turn == player:
        frame.chance = min(frame.chance, found)
        frame.untried *= found > 0
    else:
        frame.chance = max(frame.chance, found)
        frame.untried *= found < 1
    frame.move = bits.lowest(frame.untried)
    return bool(frame.untried == 0)
