"""Rewriting the ids inside JSON fields. Each value is rebuilt, so nothing unchecked is stored."""

from base64 import b64decode
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from django.db.models import Model

from engine import Rules
from engine.rules import MAX_PLAYERS
from getaway.transfer import values
from league.common.phrases import validate_phrases
from league.models import Attendance, Night, Player, Round, Seat, Table, Wish
from league.offline import scores
from league.players.avatars import photos
from league.players.merges.duplicate_rows import SetAside
from league.results.log import Snapshot, date_in

# For each model, this site's id for each of the file's.
Ids = Mapping[type[Model], Mapping[int, int]]
# Gives a checked copy of a value, with this site's ids.
Rewrite = Callable[[Any, Ids], Any]

# A log may name a player who has since been deleted. No row has this id.
_DELETED = 0


def deferred_ids(value: Any, ids: Ids) -> list[int]:
    """Keeps the file's ids for now, because the rows that they refer to are loaded later."""
    return list(map(int, value))


def answers(value: Any, ids: Ids) -> dict[str, str]:
    return {subject: answer for subject, answer in value.items() if (subject + answer).isalnum()}


def photo(value: Any, ids: Ids) -> bytes:
    return photos.check_thumbnail(b64decode(value))


def rules(value: Any, ids: Ids) -> dict[str, Any]:
    return _checked_rules(tuple(value.items()))


@lru_cache(maxsize=64)
def _checked_rules(items: tuple[tuple[str, Any], ...]) -> dict[str, Any]:
    Rules.from_dict(dict(items))
    return dict(items)


def phrases(value: Any, ids: Ids) -> list[str]:
    validate_phrases(value)
    return list(value)


def players(value: Any, ids: Ids) -> list[int]:
    if len(value) > MAX_PLAYERS:
        raise ValueError
    return [ids[Player].get(pk, _DELETED) for pk in value]


def players_by_seat(value: Any, ids: Ids) -> list[int | None]:
    return [None if pk is None else ids[Player].get(int(pk), _DELETED) for pk in value]


def move_numbers(value: Any, ids: Ids) -> list[int]:
    return sorted(set(map(int, value)))


def table_numbers(value: Any, ids: Ids) -> list[int]:
    return sorted(set(map(values.reader(Table._meta.get_field("number")), value)))


def score(value: Any, ids: Ids) -> scores.Score:
    return scores.checked(value)


def surviving_ids(model: type[Model]) -> Callable[[Any, Ids], list[int]]:
    return lambda value, ids: [ids[model][pk] for pk in value if pk in ids[model]]


def snapshot(value: Any, ids: Ids) -> Snapshot:
    taken = Snapshot(
        players=players(value["players"], ids),
        loser=ids[Player].get(value["loser"], _DELETED),
        away=players(value["away"], ids),
        void=bool(value["void"]),
    )
    if "date" in value:
        taken["date"] = day.isoformat() if (day := date_in(value)) else None
    return taken


def set_aside(value: Any, ids: Ids) -> SetAside:
    """What a merge saved for its undo, less the rows of deleted nights, rounds and players."""

    def kept(name: str, **models: type[Model]) -> list[dict[str, Any]]:
        return [
            row | {key: ids[model].get(row[key]) for key, model in models.items()}
            for row in value.get(name, ())
            if all(row[key] is None or row[key] in ids[model] for key, model in models.items())
        ]

    def presence(row: Mapping[str, Any]) -> dict[str, Any]:
        names = "has_left out_after is_overruled"
        names += " is_remote" if "is_remote" in row else ""
        return _checked_fields(Attendance, row, names)

    return SetAside(
        lent=list(map(str, value.get("lent", ()))),
        attendances=[
            _checked_fields(Attendance, row, "night_id")
            | {side: presence(row[side]) for side in ("source", "target")}
            for row in kept("attendances", night_id=Night)
        ],
        seats=[
            _checked_fields(Seat, row, "player_id round_id table_id position arrived_after")
            for row in kept("seats", player_id=Player, round_id=Round, table_id=Table)
        ],
        # Without their ids, which on this site may belong to other wishes.
        wishes=[
            _wish(row) for row in kept("wishes", night_id=Night, player_id=Player, other_id=Player)
        ],
        targets_rounds=surviving_ids(Round)(value.get("targets_rounds", ()), ids),
        latecomers=[
            _checked_fields(Seat, row, "id arrived_after") for row in kept("latecomers", id=Seat)
        ],
    )


def _wish(row: Mapping[str, Any]) -> dict[str, Any]:
    """The database would check it only when the merge is undone."""
    checked = _checked_fields(Wish, row, "night_id kind player_id other_id table seat")
    Wish(**checked).validate_constraints()
    return checked


def _checked_fields(model: Any, row: Mapping[str, Any], names: str) -> dict[str, Any]:
    """A checked copy of these fields of the row. Ids must have been rewritten already."""
    fields = {name: model._meta.get_field(name) for name in names.split()}
    return {
        name: row[name]
        if (row[name] is None and field.null) or (row[name] and name.endswith("id"))
        else values.reader(field)(row[name])
        for name, field in fields.items()
    }
