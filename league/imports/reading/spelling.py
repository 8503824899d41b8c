"""Finding names that may be misspellings of one another."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz.distance import OSA

from league.common.names import Name

_LONG = 8


class Lookalikes:
    def __init__(self, names: Iterable[Name]) -> None:
        self._bare = {name: _bare(str(name)) for name in names}

    def of(self, name: Name) -> list[Name]:
        text = self._bare[name]
        slips = 2 if len(text) >= _LONG else 1
        return [
            other
            for other, other_text in self._bare.items()
            if other != name
            and (
                OSA.distance(text, other_text, score_cutoff=slips) <= slips
                or (other.name == name.name and not (other.nickname and name.nickname))
            )
            # Player 1 and Player 2 differ on purpose.
            and re.findall(r"\d+", text) == re.findall(r"\d+", other_text)
            and min(len(text), len(other_text)) > 2
        ]


def _bare(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
