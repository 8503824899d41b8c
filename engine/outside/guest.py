from typing import Protocol

from engine.view import View


class Fault(Exception):  # noqa: N818
    """Something that a bot did wrong. The message completes the sentence "The bot …"."""


class HostError(Exception):
    """A bot could not be run, through no fault of its own."""


class Guest(Protocol):
    """One copy of an outside bot. It sits in one seat at a time."""

    def begin(self, view: View, seed: int) -> None: ...

    def move(self, view: View) -> object:
        """Its answer, which may not be a move at all. Raises `Fault` or `HostError`."""

    def end(self, view: View, loser: int) -> None: ...

    def dismiss(self) -> str:
        """Stop it, and return the last of its error output. The next deal starts it afresh."""
