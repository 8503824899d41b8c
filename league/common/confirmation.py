"""Lets a service ask "are you sure?" before it does something that has consequences."""

from collections.abc import Collection, Sequence
from hashlib import sha256
from typing import NamedTuple, TypeAlias

from league.common.errors import Refusal

# True agrees to anything. A page gives the ids of the reasons that it showed, and agrees to those.
Confirmed: TypeAlias = bool | Collection[str]


class Reason(NamedTuple):
    """One reason to ask for confirmation."""

    code: str
    message: str
    # What the person is agreeing to. If this changes before they answer, they are asked again.
    facts: object = None

    @property
    def id(self) -> str:
        return sha256(repr((self.code, self.facts)).encode()).hexdigest()[:16]


class NeedsConfirmation(Refusal):
    def __init__(self, reasons: Sequence[Reason]) -> None:
        super().__init__(" ".join(reason.message for reason in reasons))
        self.reasons = reasons


def require_confirmation(reasons: Sequence[Reason], confirmed: Confirmed) -> None:
    """If any reason has not been agreed to, raise with all of them."""
    if confirmed is True:
        return
    if any(reason.id not in (confirmed or ()) for reason in reasons):
        raise NeedsConfirmation(reasons)
