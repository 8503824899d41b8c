"""Many numbered deals. They run in one compiled loop unless a bot is external or has a network."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from time import monotonic
from typing import Any, NamedTuple, Self

import numpy as np

from engine.bots import MASTER
from engine.built_in_moves import lineup_of
from engine.compiled_parts import NETWORKS, RULES
from engine.deal import Deal
from engine.encoding import new_buffer
from engine.external.base import ExternalBot
from engine.kernel import entry
from engine.kernel.state import NOBODY
from engine.moves import Event
from engine.records import Record
from engine.referee import Incident, Referee, Stopwatch
from engine.rules import Rules, check_table_size
from engine.tally import Tally


class Contestant(NamedTuple):
    name: str
    # Makes one copy of an external bot. Without it, the name is that of a built-in bot.
    launcher: Callable[[], ExternalBot] | None = None


class Match(NamedTuple):
    # The contestant at each seat, by number.
    seats: Sequence[int]
    dealer: int


class PlayedDeal(NamedTuple):
    number: int
    record: Record
    history: Sequence[Event]
    incident: Incident | None
    # What the loser printed, if it is an external bot.
    printed: str = ""


class Series:
    """Deal number n is played by match n modulo their count, and depends on nothing played before.

    So a range of deals gives the same tally however it is cut up, and wherever it is played.
    Use it in a `with` block, which stops the external bots.
    """

    def __init__(
        self,
        contestants: Sequence[Contestant],
        matches: Sequence[Match],
        rules: Rules,
        seed: int,
        *,
        withdrawn: Collection[int] = (),
    ) -> None:
        self._contestants, self._matches = contestants, matches
        self._rules, self._seed = rules, seed
        self._buffer = new_buffer(len(matches[0].seats), rules, seed)
        self._copies: defaultdict[int, list[ExternalBot]] = defaultdict(list)
        self.tally = Tally.empty(len(matches), len(matches[0].seats))
        self.stopwatches = [Stopwatch() for _ in contestants]

        seats = np.array([match.seats for match in matches])
        self._lineups = lineup_of([each.launcher or each.name for each in contestants])[seats]
        self._is_dropped: Any = np.isin(seats, list(withdrawn)).any(axis=1)
        has_external = (self._lineups == entry.NOT_BUILT_IN).any(axis=1) & ~self._is_dropped
        has_network = (self._lineups >= MASTER).any(axis=1) & ~self._is_dropped
        self._needs_python = has_external | has_network
        dealers = [match.dealer for match in matches]
        self._compiled_dealers = np.where(self._is_dropped | self._needs_python, NOBODY, dealers)
        self.has_external_bots = bool(has_external.any())

    @classmethod
    def at_one_table(cls, bots: Sequence[str | Contestant], rules: Rules, seed: int) -> Self:
        """The bots keep their seats. Seat 0 deals first, and the deal passes round."""
        check_table_size(len(bots))
        seats = range(len(bots))
        matches = [Match(seats, turn * rules.step % len(bots)) for turn in seats]
        contestants = [Contestant(bot) if isinstance(bot, str) else bot for bot in bots]
        return cls(contestants, matches, rules, seed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for copies in self._copies.values():
            for bot in copies:
                bot.stop()

    def play(
        self, numbers: range, keep: Collection[int] = (), losses: Counter[int] | None = None
    ) -> list[PlayedDeal]:
        """Add consecutive deals to the tally. Returns the forfeited ones, and those to `keep`.

        `losses` says how many more lost deals to return for each contestant, and is counted down.
        """
        played, start, losses = [], numbers.start, Counter() if losses is None else losses
        while start < numbers.stop and +losses:
            if not self._is_dropped[start % len(self._matches)]:
                played += self._play_in_python(start, is_kept=start in keep, losses=losses)
            start += 1
        for number in self._numbers_for_python(range(start, numbers.stop), keep):
            self._play_compiled(start, number)
            start = number + 1
            played += self._play_in_python(number, is_kept=number in keep, losses=losses)
        self._play_compiled(start, numbers.stop)
        return played

    def copies_of(self, contestant: int) -> Sequence[ExternalBot]:
        return self._copies[contestant]

    @property
    def seconds_to_start(self) -> float:
        """How long the table has waited for external bots to start."""
        return sum(each.seconds_to_start for copies in self._copies.values() for each in copies)

    def chunks(self, numbers: range, *, seconds: float) -> Iterator[range]:
        """Cut a range into pieces of about this long to play, or single deals for external bots."""
        start, size = numbers.start, 1
        while start < numbers.stop:
            began, stop = monotonic(), min(start + size, numbers.stop)
            yield range(start, stop)
            start = stop
            if not self.has_external_bots and monotonic() - began < seconds / 2:
                size *= 2

    def _numbers_for_python(self, numbers: range, keep: Collection[int]) -> Iterator[int]:
        kept = sorted(number for number in keep if number in numbers)
        for number in numbers if self._needs_python.any() else kept:
            match = number % len(self._matches)
            if self._needs_python[match] or (number in keep and not self._is_dropped[match]):
                yield number

    def _play_compiled(self, start: int, stop: int) -> None:
        if start < stop:
            losses, totals = self.tally.losses, self.tally.totals
            dealers = self._compiled_dealers
            entry.play_deals(self._buffer, start, stop, self._lineups, dealers, losses, totals)

    def _play_in_python(
        self, number: int, *, is_kept: bool, losses: Counter[int]
    ) -> list[PlayedDeal]:
        index = number % len(self._matches)
        seats, dealer = self._matches[index]
        entry.start_shuffled(self._buffer, number, dealer)
        deal, bots = Deal(self._buffer, self._rules), self._bots_for(seats)
        seeds = {
            seat: self._seed_for(number, seat)
            for seat, bot in enumerate(bots)
            if not isinstance(bot, str)
        }
        referee = Referee(deal, bots, [self.stopwatches[each] for each in seats])
        incident = referee.play(seeds, times_built_in=is_kept)
        if incident:
            self.tally.forfeits[index, incident.forfeit.seat] += 1
        else:
            table = self._buffer[0]["table"]
            self.tally.losses[index, deal.loser] += 1
            self.tally.totals[index] += table["cards_played"], table["thullas"], table["stalled"]
        loser = incident.forfeit.seat if incident else deal.loser
        assert loser is not None
        if not incident and losses[seats[loser]] > 0:
            losses[seats[loser]] -= 1
        elif not (incident or is_kept):
            return []
        names = [self._contestants[each].name for each in seats]
        record = deal.record(names, incident.forfeit if incident else None)
        printed = "" if isinstance(bot := bots[loser], str) else bot.printed()
        return [PlayedDeal(number, record, deal.history, incident, printed)]

    def _bots_for(self, seats: Sequence[int]) -> list[str | ExternalBot]:
        """Copies of a bot are separate objects, so that they cannot pool what they see."""
        bots: list[str | ExternalBot] = []
        seated: Counter[int] = Counter()
        for number in seats:
            name, launcher = self._contestants[number]
            copies = self._copies[number]
            if launcher and len(copies) == seated[number]:
                copies.append(launcher())
            bots.append(copies[seated[number]] if launcher else name)
            seated[number] += 1
        return bots

    def _seed_for(self, number: int, seat: int) -> int:
        """Hashed, so that it says nothing of the cards. 48 bits fit any language's numbers."""
        # Changing this text would change the moves of every external bot that uses its seed.
        text = f"guest {self._seed} {number} {seat}"
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=6).digest())


def compile_now(*, with_networks: bool = True) -> None:
    """Compile the engine in this process, or load it from the cache, so that no later call has to.

    `master`, `grandmaster` and the coach take as long again as all the rest.
    """
    RULES.compile_now()
    if with_networks:
        NETWORKS.compile_now()
