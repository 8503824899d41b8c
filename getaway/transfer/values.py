"""One value of a league's file, checked as strictly as a page would have checked it."""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from functools import cache, lru_cache
from typing import Any

from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations

from engine.rules import MAX_PLAYERS
from league import seating
from league.common.dates import YEARS
from league.common.names import HUES, check_other_name, tidy
from league.models import Deal, Hand, Player, Round, Seat, Table
from league.players.avatars.services import EMOJI
from league.results.validation import MAX_DEALS_A_NIGHT

_DEAL_NUMBERS = range(1, MAX_DEALS_A_NIGHT + 1)
_DEAL_COUNTS = range(MAX_DEALS_A_NIGHT + 1)
# Limits for fields whose models declare none, because only services set them.
_ALLOWED: dict[tuple[type[models.Model], str], Any] = {
    (Player, "hue"): range(HUES),
    (Player, "emoji"): {"", *EMOJI},
    (Table, "number"): range(1, seating.MAX_PLAYERS + 1),
    (Round, "number"): _DEAL_NUMBERS,
    (Round, "deals_a_table"): _DEAL_NUMBERS,
    (Round, "play_off_deals"): _DEAL_COUNTS,
    (Seat, "position"): range(seating.MAX_PLAYERS),
    (Seat, "arrived_after"): range(MAX_DEALS_A_NIGHT + 2),
    (Deal, "number"): _DEAL_NUMBERS,
    (Hand, "seat"): range(MAX_PLAYERS),
    (Hand, "place"): range(1, MAX_PLAYERS),
}


@cache
def reader(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    """A parser for this field. It raises `ValidationError`, `Refusal` or a built-in error."""
    allowed = _ALLOWED.get((field.model, field.name))
    # SQLite does not enforce PostgreSQL's integer ranges, but a league must load on either.
    whole_numbers = BaseDatabaseOperations.integer_field_ranges.get(field.get_internal_type())

    @lru_cache(typed=True)
    def read(written: Any) -> Any:
        value = field.clean(written, None)
        _require(allowed is None or value in allowed)
        if whole_numbers:
            _require(whole_numbers[0] <= value <= whole_numbers[1])
        if isinstance(value, date):
            _require(value.year in YEARS)
        if isinstance(value, datetime | time):
            _require((value.tzinfo is None) == isinstance(value, time))
        return _text(field, value) if isinstance(value, str) else value

    return read


def _text(field: "models.Field[Any, Any]", text: str) -> str:
    _require("\0" not in text)
    if field.name in ("code", "digest"):
        _require(bool(re.fullmatch("[a-z0-9]+", text)))
    if field.name == "other_name":
        check_other_name(tidy(text))
    # Names are tidied together, by `stored_names`, since two may then read the same.
    return text if field.name in ("name", "nickname") else tidy(text) or field.get_default()


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
