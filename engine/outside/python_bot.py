"""A bot that is a Python file: in this process, or as a program that speaks the protocol.

This runs inside the sandbox too, so it imports nothing but the standard library and the engine's
plain modules.
"""

import json
import os
import random
import select
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from engine.cards import Card
from engine.errors import UnreadableError
from engine.outside import protocol
from engine.outside.guest import Fault
from engine.outside.waiting import stay_awake_for
from engine.view import Bot, View

READY = b"ready\n"
_NOT_ITS = tuple(f"{Path(__file__).parents[2] / name}{os.sep}" for name in ("engine", "getaway"))


def load(source: bytes, path: str) -> type[Bot]:
    """Run a file's source, and return the class in it that has a `move` method."""
    module = sys.modules["getaway_bot"] = ModuleType("getaway_bot")
    module.__file__ = path
    with redirect_stdout(sys.stderr):
        exec(compile(source, path, "exec"), vars(module))
    classes = {
        value
        for value in vars(module).values()
        if isinstance(value, type)
        and value.__module__ == module.__name__
        and callable(getattr(value, "move", None))
    }
    # Base classes and helpers may have a `move` too.
    bots = [cls for cls in classes if not any(cls in other.__mro__[1:] for other in classes)]
    bots = [cls for cls in bots if not cls.__name__.startswith("_")] or bots
    if not bots:
        raise UnreadableError(f"{path} needs a class with a method move(self, view).")
    if len(bots) > 1:
        raise UnreadableError(
            f"{path} has several bots: {', '.join(sorted(cls.__name__ for cls in bots))}. "
            "Start the names of all but one with an underscore."
        )
    return bots[0]


def describe(error: BaseException) -> str:
    """A traceback of the bot's own lines."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_NOT_ITS)]
    return "".join(report.format())


class InProcess:
    """A `Guest` with no limits, for trying out one's own code."""

    def __init__(self, bot_class: type[Bot]) -> None:
        self._class = bot_class
        self._bot: Bot | None = None
        self._seed = 0
        self._error = ""

    def begin(self, view: View, seed: int) -> None:
        self._bot, self._seed = None, seed

    def move(self, view: View) -> object:
        try:
            self._bot = self._bot or _for_a_new_deal(self._class, self._seed)
            return self._bot.move(view)
        except (Exception, SystemExit) as error:
            self._error = describe(error)
            raise Fault(f"raised {type(error).__name__}") from None

    def end(self, view: View, loser: int) -> None:
        pass

    def dismiss(self) -> str:
        error, self._error = self._error, ""
        return error


def main(path: str) -> None:
    """Speak the protocol for the bot in this file, after a first line that says `READY`."""
    # What the bot prints must not be taken for its answer, nor `input()` eat a message.
    messages, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    poller = select.poll()
    poller.register(messages, select.POLLIN)
    os.write(answers, READY)
    try:
        bot_class = load(Path(path).read_bytes(), path)
        for message in map(json.loads, messages):
            if message["type"] == "deal":
                listener = protocol.Listener(message)
                bot = _for_a_new_deal(bot_class, message["seed"])
            elif message["type"] == "move":
                move = bot.move(listener.view(message))
                name = str(move) if isinstance(move, Card | str) else f"{move!r:.60}"
                os.write(answers, protocol.as_line({"move": name}))
                stay_awake_for(poller)
    except Exception as error:
        sys.exit(describe(error))


def _for_a_new_deal(bot_class: type[Bot], seed: int) -> Bot:
    random.seed(seed)
    return bot_class()
