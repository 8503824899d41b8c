import json
import shlex
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from engine.errors import UnreadableError
from engine.external import limits, protocol
from engine.external.base import RAISED, Fault, Usage
from engine.seat_state import SeatState

if TYPE_CHECKING:
    from engine.external.process import Process

PREFIX = "exec:"


class Program:
    """A `Guest` in a process of its own, started when it is first needed."""

    def __init__(self, start: Callable[[], "Process"]) -> None:
        self._start = start
        self._process: Process | None = None
        self._teller = protocol.MessageWriter()
        self._is_in_a_deal = self._has_answered = False
        self.usage, self.seconds_to_start = Usage(), 0.0
        # What this process has been told, by deal.
        self._told: deque[bytearray] = deque()
        self._bytes_kept = 0

    def begin(self, view: SeatState, seed: int) -> None:
        if self._process and self._process.is_worn_out:
            self.dismiss()
        if not self._process:
            with self._starting():
                self._process = self._start()
        self._process.renew_allowance()
        self._told.append(bytearray())
        self._process.tell(self._noted(self._teller.deal(view, seed)))
        self._is_in_a_deal = True

    def move(self, view: SeatState) -> object:
        assert self._process
        question = self._noted(self._teller.move(view))
        if self._has_answered:
            answer = self._process.ask(question)
        else:
            with self._starting():
                answer = self._process.ask(question)
            self._has_answered = True
        try:
            said = json.loads(answer)
            if "move" not in said:
                raise _fault_for(said[RAISED])
            return said["move"]
        except (ValueError, KeyError, TypeError, RecursionError):
            text = answer.decode(errors="replace").rstrip()
            raise Fault(f'wrote {text!r:.80} instead of one line like {{"move": "AS"}}') from None

    def end(self, view: SeatState, loser: int) -> None:
        assert self._process
        self._process.tell(self._noted(self._teller.end(view, loser)))
        self._is_in_a_deal = False
        self.usage.include(self._process.usage())
        self._bytes_kept += len(self._told[-1])
        while self._bytes_kept > limits.EARLIER_BYTES_KEPT:
            self._bytes_kept -= len(self._told.popleft())

    def printed(self) -> str:
        return self._process.printed() if self._process else ""

    def earlier_deals(self) -> list[str]:
        return [told.decode() for told in self._told][:-1]

    def dismiss(self) -> str:
        process, self._process = self._process, None
        self._told, self._bytes_kept = deque(), 0
        if process and self._is_in_a_deal:
            self.usage.include(process.usage())
        return process.stop(politely=not self._is_in_a_deal) if process else ""

    def _noted(self, line: bytes) -> bytes:
        self._told[-1] += line
        return line

    @contextmanager
    def _starting(self) -> Iterator[None]:
        """A start after a forfeit is not counted: that is a cost of its deal."""
        began = monotonic()
        yield
        if not self._has_answered:
            self.seconds_to_start += monotonic() - began


def _fault_for(error: object) -> Fault:
    if error == "MemoryError":
        return Fault(f"asked for over {limits.MEMORY_BYTES >> 20} MB of memory")
    return Fault(f"raised {error if str(error).isidentifier() else 'an error':.60}")


def command_in(name: str) -> list[str]:
    """The words of `exec:COMMAND`, split as a shell would. No shell runs them."""
    try:
        command = shlex.split(name.removeprefix(PREFIX))
    except ValueError as error:
        raise UnreadableError(f"Cannot read the command in {name!r:.60}: {error}.") from None
    if not command:
        raise UnreadableError("Put a command after exec:, such as 'exec:node bot.js'.")
    return command
