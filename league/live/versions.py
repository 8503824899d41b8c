"""How far a night and each of its tables have got: all that most polls need to know."""

from dataclasses import dataclass
from functools import lru_cache
from time import time
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404

from league.models import Night, Table

_MOST_TABLES_SERVED_AT_ONCE = 8
_SECONDS_A_POLL = 2
_TURNS = 4
_SECONDS_A_READING = 0.25


@dataclass(frozen=True)
class Versions:
    night_id: int
    ledger_key: UUID
    night: int
    # By token, in the order of the tables' numbers.
    tables: dict[str, int]

    def tables_changed_since(self, earlier: "Versions") -> set[str]:
        return {token for token, _ in self.tables.items() - earlier.tables.items()}

    def is_the_turn_of(self, token: str) -> bool:
        """For news of other tables. In a crowd the standings are long, and change all the time."""
        turn = int(time() / _SECONDS_A_POLL) + list(self.tables).index(token)
        return len(self.tables) <= _MOST_TABLES_SERVED_AT_ONCE or turn % _TURNS == 0


def of(night: Night) -> Versions:
    return _read(Night.objects.filter(pk=night.pk))


def at_table(token: str, *, may_lag: bool) -> Versions:
    """Polls that `may_lag` share a reading, so that more phones do not mean more queries."""
    readings = _readings(int(time() / _SECONDS_A_READING))
    if may_lag and token in readings:
        return readings[token]
    versions = _read(Night.objects.filter(pk__in=Table.objects.filter(token=token).values("night")))
    readings.update(dict.fromkeys(versions.tables, versions))
    return versions


@lru_cache(maxsize=1)
def _readings(moment: int) -> dict[str, Versions]:
    return {}


def _read(night: QuerySet[Night]) -> Versions:
    """In one query, so that all are from the same moment."""
    columns = ("pk", "league__ledger_key", "version", "tables__token", "tables__version")
    if not (rows := night.order_by("tables__number").values_list(*columns)):
        raise Http404
    pk, ledger_key, version, *_ = rows[0]
    return Versions(pk, ledger_key, version, {token: at for *_, token, at in rows if token})
