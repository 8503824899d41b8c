"""`Deal` and `View`, which share a module because each can make the other."""

import random
import secrets
from collections.abc import Sequence
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple, Protocol, Self, cast

from engine import buffers, built_in_moves
from engine.built_in_moves import code_of, lineup_of
from engine.cards import Card, Suit
from engine.encoding import (
    CODES,
    MOVE_CODES,
    MOVES,
    SUITS,
    decode_cards,
    encode_card_sets,
    new_buffer,
)
from engine.errors import IllegalError, UnreadableError
from engine.hands import Hands, cards_not_in, check_dealt, check_seat
from engine.history import History
from engine.kernel import entry
from engine.kernel.state import NO_SUIT, OVER, TO_ANSWER_OFFER, TO_DRAW
from engine.knowledge import knowledge_of
from engine.moves import MOVE_EVENTS, Action, Event, EventKind, Move
from engine.records import Forfeit, Record, moves_in
from engine.rules import STANDARD, Rules, check_table_size
from engine.sampling import sampler_of
from engine.seat_state import SeatState


class View(SeatState):
    """All that one seat knows at one moment. This is what a bot is given."""

    __slots__ = ()

    @property
    def gone(self) -> tuple[Card, ...]:
        """The cards that were seen to be discarded, and have not been drawn again."""
        return knowledge_of(self).gone

    @property
    def known_cards(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards that it is sure to hold, such as those that it picked up."""
        return knowledge_of(self).known_cards

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """By seat, the suits that it is known to have none of."""
        return knowledge_of(self).voids

    def sample(self, seed: int | None = None) -> "Deal":
        """A deal at this very point, with hidden hands that fit all that this seat has seen.

        With no seed it takes one from `random`, which is seeded for each deal that a bot plays.
        """
        seed = random.getrandbits(64) if seed is None else seed
        sampler = sampler_of(self)
        hands, first_seat = sampler.guess_start(seed)
        deal = Deal._from_card_sets(hands, self.rules, self.dealer, first_seat, seed)
        entry.replay_moves(deal._buffer, sampler.seats, sampler.moves)
        # The history leaves out the offers that were declined.
        while deal._table["phase"] == TO_ANSWER_OFFER and not self._could_be_at_this_offer(deal):
            deal.play(Action.DECLINE)
        return deal

    def _could_be_at_this_offer(self, deal: "Deal") -> bool:
        if self.legal_moves:
            return deal.turn == self.seat and Action.DECLINE in self.legal_moves
        return deal.turn != self.seat


class Bot(Protocol):
    def move(self, view: View) -> Move:
        """Choose one of `view.legal_moves`."""


class _Start(NamedTuple):
    """What the kernel forgets once play begins."""

    rules: Rules
    hands: tuple[tuple[Card, ...], ...]
    leader: int


class Deal:
    """One game of Getaway, played a move at a time.

    Start one with `shuffled`, `from_hands` or `from_position`. Only `play`, `draw` and `play_out`
    change it.
    """

    def __init__(self, buffer: Any, rules: Rules) -> None:
        """`buffer` holds a deal in which nobody has moved yet."""
        state, table = buffer[0], buffer[0]["table"]
        dealt = _decode_hands(state["hands"], table["players"])
        self._attach(buffer, _Start(rules, dealt, int(table["leader"])))

    def _attach(self, buffer: Any, start: _Start) -> None:
        """A search makes many copies and looks at little of them, so all else waits until asked."""
        self._buffer, self._start = buffer, start
        self.rules, self.players = start.rules, len(start.hands)
        # These are numpy views of the buffer, so a copy must make its own.
        self._state = buffer[0]
        self._table = self._state["table"]
        self._legal_moves: tuple[Move, ...] | None = None

    @cached_property
    def dealer(self) -> int:
        return int(self._table["dealer"])

    @cached_property
    def _dealt_sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self._start.hands))

    @cached_property
    def _known_history(self) -> History:
        return History(seat for seat, hand in enumerate(self._start.hands) if not hand)

    def __getstate__(self) -> tuple[Any, _Start]:
        return buffers.saved(self._buffer), self._start

    def __setstate__(self, state: tuple[Any, _Start]) -> None:
        saved, start = state
        self._attach(buffers.restored(saved), start)

    def copy(self) -> Self:
        """An independent deal at the same point, which draws the same cards."""
        twin = object.__new__(type(self))
        twin._attach(buffers.copied(self._buffer), self._start)
        twin._legal_moves = self.legal_moves  # found once, for all the copies
        return twin

    @classmethod
    def shuffled(
        cls,
        players: int,
        rules: Rules = STANDARD,
        *,
        dealer: int = 0,
        seed: int | None = None,
        number: int = 0,
    ) -> Self:
        """Shuffle and deal. The same `seed` and `number` give the same cards and draws."""
        buffer = new_buffer(players, rules, _or_random(seed))
        check_seat(dealer, players, "dealer")
        entry.start_shuffled(buffer, number, dealer)
        return cls(buffer, rules)

    @classmethod
    def from_hands(
        cls,
        hands: Hands,
        rules: Rules = STANDARD,
        *,
        dealer: int,
        opener: int,
        seed: int | None = None,
    ) -> Self:
        """Start from the whole pack as it was dealt."""
        check_table_size(len(hands))
        check_dealt(hands, rules, dealer, opener)
        return cls._from_card_sets(encode_card_sets([*hands, []]), rules, dealer, opener, seed)

    @classmethod
    def _from_card_sets(
        cls, hands: Any, rules: Rules, dealer: int, leader: int, seed: int | None
    ) -> Self:
        """The last of `hands` is the discards. Nothing is checked."""
        buffer = new_buffer(len(hands) - 1, rules, _or_random(seed))
        entry.start_from(buffer, dealer, leader, hands)
        return cls(buffer, rules)

    @classmethod
    def from_position(
        cls, hands: Hands, rules: Rules = STANDARD, *, leader: int, seed: int | None = None
    ) -> Self:
        """Start between two tricks. Empty hands have got away; all other cards are discards."""
        check_table_size(len(hands))
        check_seat(leader, len(hands), "leader")
        discards = cards_not_in(hands)
        if not hands[leader] or sum(map(bool, hands)) < 2 or not discards:
            raise IllegalError(
                "A position needs cards for the leader, for another player and in the discards."
            )
        return cls._from_card_sets(encode_card_sets([*hands, discards]), rules, 0, leader, seed)

    @property
    def is_over(self) -> bool:
        return bool(self._table["phase"] == OVER)

    @property
    def turn(self) -> int | None:
        """The seat that must move now."""
        return None if self.is_over else int(self._table["turn"])

    @property
    def loser(self) -> int | None:
        return int(self._table["loser"]) if self.is_over else None

    @property
    def top(self) -> int | None:
        """The seat whose card is the top one of the trick on the table, if there is one."""
        return int(self._table["top_seat"]) if self._history.trick else None

    @property
    def latest_events(self) -> tuple[Event, ...]:
        """The last play, draw or take, followed by the events that it caused."""
        events = self._history.events
        moves = (n for n in reversed(range(len(events))) if events[n].kind in MOVE_EVENTS)
        return tuple(events[next(moves, len(events)) :])

    @property
    def was_thulla(self) -> bool:
        """Whether the last move was one."""
        was_picked_up = any(event.kind == EventKind.PICK_UP for event in self.latest_events)
        return was_picked_up or self.ended_in_shoot_out

    @property
    def was_draw(self) -> bool:
        return any(event.kind == EventKind.DRAW for event in self.latest_events)

    @property
    def is_shoot_out(self) -> bool:
        """Whether a thulla in the trick under way would end the deal."""
        return entry.is_shoot_out(self._buffer)

    @property
    def opens_shoot_out(self) -> bool:
        return self.was_draw and self.is_shoot_out

    @property
    def ended_in_shoot_out(self) -> bool:
        """Only a shoot-out sends a player away straight after a card, with no end to the trick."""
        last_two = [event.kind for event in self._history.events[-2:]]
        return last_two == [EventKind.PLAY, EventKind.AWAY]

    @property
    def stalled(self) -> bool:
        return bool(self._table["stalled"])

    @property
    def away(self) -> tuple[int, ...]:
        """The seats that have got away, first to last."""
        return tuple(self._history.away)

    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]:
        return _decode_hands(self._state["hands"], self.players)

    @property
    def discards(self) -> tuple[Card, ...]:
        older, latest = self._table["older_discards"], self._table["latest_discards"]
        return decode_cards(*older.item()) + decode_cards(*latest.item())

    @property
    def history(self) -> tuple[Event, ...]:
        return tuple(self._history.events)

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        if self._legal_moves is None:
            self._legal_moves = self._find_legal_moves()
        return self._legal_moves

    def _find_legal_moves(self) -> tuple[Move, ...]:
        phase = int(self._table["phase"])
        if phase == OVER:
            return ()
        if phase == TO_ANSWER_OFFER:
            return (Action.DECLINE, Action.TAKE)
        if phase == TO_DRAW:
            return (Action.DRAW,)
        return decode_cards(int(entry.legal_cards(self._buffer)))

    def view(self, seat: int) -> View:
        check_seat(seat, self.players, "viewer")
        table, history = self._table, self._history
        trump = int(table["trump"])
        return View(
            seat=seat,
            hand=decode_cards(*self._state["hands"].item(seat)),
            legal_moves=self.legal_moves if seat == table["turn"] else (),
            rules=self.rules,
            dealer=self.dealer,
            leader=int(table["leader"]),
            hand_sizes=tuple(table["hand_sizes"].tolist()[: self.players]),
            trick=tuple(history.trick),
            trump=None if trump == NO_SUIT else SUITS[trump],
            away=tuple(history.away),
            history=tuple(history.events),
            dealt_sizes=self._dealt_sizes,
        )

    def play(self, move: Move) -> None:
        """Make a move for the seat whose turn it is. `Action.DRAW` draws a random card."""
        if move not in self.legal_moves:
            raise IllegalError(self._why_illegal(move))
        # Only a draw has no code. The kernel chooses its card.
        code = MOVE_CODES.get(move)
        self._make(entry.choose_move(self._buffer, entry.NOT_BUILT_IN) if code is None else code)

    def draw(self, card: Card) -> None:
        """Make the draw that is due, with a known card instead of a random one."""
        if Action.DRAW not in self.legal_moves:
            raise IllegalError(self._why_illegal(Action.DRAW))
        if not entry.legal_cards(self._buffer) >> CODES[card] & 1:
            raise IllegalError(f"{card} is not among the cards that seat {self.turn} draws from.")
        self._make(CODES[card])

    def suggest(self, bot: str) -> Move:
        """The move that a built-in bot would make now. Asking changes nothing."""
        code = code_of(bot)
        if self.is_over:
            raise IllegalError("The deal is over.")
        if self._table["phase"] == TO_DRAW:
            return Action.DRAW
        streams = self._state["seat_streams"]
        unused = streams.copy()
        move = built_in_moves.choose_move(self._buffer, code)
        streams[:] = unused
        return MOVES[move]

    def play_out(self, bots: Sequence[Bot | str]) -> int:
        """Finish the deal with a bot, or a built-in bot's name, in each seat. Returns the loser."""
        if len(bots) != self.players:
            raise IllegalError(f"This table needs {self.players} bots, not {len(bots)}.")
        lineup = lineup_of(bots)
        while (seat := self._advance(lineup)) is not None:
            self.play(cast(Bot, bots[seat]).move(self.view(seat)))
        return int(self._table["loser"])

    def record(self, seats: Sequence[str], forfeit: Forfeit | None = None) -> Record:
        """The finished or forfeited deal, with a name for each seat."""
        loser = forfeit.seat if forfeit else self.loser
        if loser is None or cards_not_in(self._start.hands):
            raise IllegalError("Only a deal played from its start to its end has a record.")
        if len(seats) != self.players:
            raise IllegalError(f"This table needs {self.players} names, not {len(seats)}.")
        return Record(
            rules=self.rules,
            seats=tuple(seats),
            dealer=self.dealer,
            opener=self._start.leader,
            hands=self._start.hands,
            moves=moves_in(self._history.events),
            away=self.away,
            loser=loser,
            stalled=self.stalled,
            forfeit=forfeit,
        )

    def _make(self, code: int, *, is_given: bool = True) -> None:
        self._legal_moves = None
        entry.make_move(self._buffer, code, is_given)

    def _step(self, bot: str) -> None:
        """Let a built-in bot make one move, just as it would in `_advance`."""
        self._make(built_in_moves.choose_move(self._buffer, code_of(bot)), is_given=False)

    def _advance(self, lineup: Any) -> int | None:
        """Let the built-in bots play. Returns the seat that must choose, until the deal is over."""
        self._legal_moves = None
        built_in_moves.advance(self._buffer, lineup)
        return self.turn

    @property
    def _history(self) -> History:
        history = self._known_history
        history.extend(self._state["log"][len(history.events) : self._state["logged"]].tolist())
        return history

    def _why_illegal(self, move: object) -> str:
        if not isinstance(move, Card | Action):
            raise UnreadableError(f"{move!r:.40} is not a move. A move is a Card or an Action.")
        if (seat := self.turn) is None:
            return "The deal is over."
        legal = self.legal_moves
        if Action.TAKE in legal:
            return f"Seat {seat} must first take the next hand or decline it."
        if Action.DRAW in legal:
            return f"Seat {seat} has no cards and must draw."
        if isinstance(move, Action):
            return f"Seat {seat} must play a card, and cannot {move} now."
        if move not in self.hands[seat]:
            return f"Seat {seat} does not hold {move}."
        if not self._history.trick:
            return f"Seat {seat} must open with AS, not {move}."
        return f"Seat {seat} must follow suit with one of {' '.join(map(str, legal))}, not {move}."


def _decode_hands(hands: Any, players: int) -> tuple[tuple[Card, ...], ...]:
    return tuple(starmap(decode_cards, hands[:players].tolist()))


def _or_random(seed: int | None) -> int:
    return secrets.randbits(128) if seed is None else seed
