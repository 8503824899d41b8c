"""Checks the deal records in a league's file, by playing each one through."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine import Record
from engine.bots import BUILT_IN
from engine.compiled_parts import RULES
from games.coach.forms import LONGEST_RECORD
from games.kept_deals import highlights
from league.models.deal_records import Highlight


def checked(columns: Mapping[str, Sequence[Any]]) -> dict[str, Sequence[Any]]:
    """The columns that are made afresh, so that nothing but a legal deal is stored."""
    RULES.compile_now()  # there may be too many deals to play through as plain Python
    rows = map(_checked_row, columns["text"], columns["player_ids"], columns["unchosen"])
    return dict(zip(("text", "highlights"), zip(*rows, strict=True), strict=True))


def _checked_row(
    text: str, player_ids: Sequence[int | None], unchosen: Sequence[int]
) -> tuple[str, dict[str, Highlight]]:
    if len(text) > LONGEST_RECORD:
        raise ValueError
    record = Record.from_json(text)
    seats = list(zip(record.seats, player_ids, strict=True))
    has_no_names = all(not name or (name in BUILT_IN and pk is None) for name, pk in seats)
    are_its_moves = all(1 <= number <= len(record.moves) for number in unchosen)
    if record.forfeit or not (has_no_names and are_its_moves):
        raise ValueError
    of_players = [seat for seat, pk in enumerate(player_ids) if pk is not None]
    return record.to_json(), highlights.find(record, of_players)
