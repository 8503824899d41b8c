"""As much of numpy as the rules and the simple bots use, on Python's own numbers and lists."""

from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

int16 = int64 = uint8 = uint32 = int
uint64 = (2**64 - 1).__and__
# An array longer than this is a log, which is only ever written at its end.
_LONGEST = 1000


class Record:
    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self, name, value)

    def item(self) -> tuple[Any, ...]:
        return tuple(vars(self).values())

    def copy(self) -> "Record":
        twin = Record()
        for name, value in vars(self).items():
            setattr(twin, name, value if isinstance(value, int) else value.copy())
        return twin


class Array(list[Any]):
    def item(self, index: int) -> Any:
        return self[index].item() if type(self[index]) is Record else self[index]

    def tolist(self) -> list[Any]:
        return [each.item() for each in self] if self._has_records else list(self)

    def copy(self) -> "Array":
        return type(self)([each.copy() for each in self] if self._has_records else self)

    @property
    def _has_records(self) -> bool:
        return bool(self) and type(self[0]) is Record


class Log(Array):
    __setitem__ = list.insert  # type: ignore[assignment]


def dtype(fields: Iterable[tuple[Any, ...]], *, align: bool = False) -> Record:
    """A record of zeros, to be copied."""
    zeros = Record()
    for name, kind, *length in fields:
        zeros[name] = _zeros(kind, *length)
    return zeros


def _zeros(kind: Any, length: int | None = None) -> Any:
    if length is None:
        return kind if type(kind) is Record else 0
    return Log() if length > _LONGEST else Array([_zeros(kind)] * length)


def array(values: Sequence[Any], kind: Any) -> Any:
    if values and isinstance(values[0], list):
        return {(y, x): value for y, row in enumerate(values) for x, value in enumerate(row)}
    return Array(values)


def _from_arrays(columns: Sequence[Sequence[int]], kind: Record) -> Array:
    records = Array(Record() for _ in columns[0])
    for name, column in zip(vars(kind), columns, strict=True):
        for record, value in zip(records, column, strict=True):
            record[name] = value
    return records


rec = SimpleNamespace(fromarrays=_from_arrays)
