from dataclasses import dataclass, fields
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Counts: TypeAlias = NDArray[np.int64]

CARDS_PLAYED, THULLAS, STALLS = range(3)


@dataclass(eq=False)
class Tally:
    """The totals of a range of deals. Each array has a row for each match."""

    # By seat. A forfeited deal is in `forfeits` and nowhere else.
    losses: Counts
    forfeits: Counts
    # By CARDS_PLAYED, THULLAS and STALLS.
    totals: Counts

    @classmethod
    def empty(cls, matches: int, seats: int) -> Self:
        return cls(*(np.zeros((matches, width), np.int64) for width in (seats, seats, 3)))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**{name: np.array(rows, np.int64) for name, rows in stored.items()})

    def to_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name).tolist() for field in fields(self)}

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.losses + other.losses, self.forfeits + other.forfeits, self.totals + other.totals
        )
