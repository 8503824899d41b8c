import json
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING

from engine.errors import UnreadableError
from engine.outside import protocol
from engine.outside.guest import Fault
from engine.view import View

if TYPE_CHECKING:
    from engine.outside.process import Process

PREFIX = "exec:"


class Program:
    """A `Guest` in a process of its own, started when it is first needed."""

    def __init__(self, start: Callable[[], "Process"]) -> None:
        self._start = start
        self._process: Process | None = None
        self._teller = protocol.Teller()
        self._is_in_a_deal = False

    def begin(self, view: View, seed: int) -> None:
        self._process = self._process or self._start()
        self._process.renew_allowance()
        self._process.tell(self._teller.deal(view, seed))
        self._is_in_a_deal = True

    def move(self, view: View) -> object:
        assert self._process
        answer = self._process.ask(self._teller.move(view))
        try:
            return json.loads(answer)["move"]
        except (ValueError, KeyError, TypeError, RecursionError):
            text = answer.decode(errors="replace").rstrip()
            raise Fault(f'wrote {text!r:.80} instead of one line like {{"move": "AS"}}') from None

    def end(self, view: View, loser: int) -> None:
        assert self._process
        self._process.tell(self._teller.end(view, loser))
        self._is_in_a_deal = False

    def dismiss(self) -> str:
        process, self._process = self._process, None
        return process.stop(politely=not self._is_in_a_deal) if process else ""


def command_in(name: str) -> list[str]:
    """The words of `exec:COMMAND`, split as a shell would. No shell runs them."""
    try:
        command = shlex.split(name.removeprefix(PREFIX))
    except ValueError as error:
        raise UnreadableError(f"Cannot read the command in {name!r:.60}: {error}.") from None
    if not command:
        raise UnreadableError("Put a command after exec:, such as 'exec:node bot.js'.")
    return command
