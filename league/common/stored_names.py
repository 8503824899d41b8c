"""Names in an older database or league file, which may be invisible or read the same as another.

Nothing is refused or merged. A name that is fine stays, and a lookalike gets a number.
"""

from collections.abc import Callable, Sequence
from itertools import count

from league.common.names import MAX_NAME_LENGTH, Name, is_visible, tidy


def of_league(name: str) -> str:
    return tidy(name) or "League"


def of_players(names: Sequence[Name]) -> list[Name]:
    tidied = [
        Name(tidy(name) if is_visible(name) else "Player", tidy(nickname))
        for name, nickname in names
    ]
    return _made_different(names, tidied, Name.numbered)


def of_seasons(names: Sequence[str]) -> list[str]:
    def numbered(season: Name, number: int) -> Name:
        ending = f" ({number})"
        return Name(season.name[: MAX_NAME_LENGTH - len(ending)].rstrip() + ending)

    tidied = [Name(tidy(name) or "Season") for name in names]
    return list(map(str, _made_different(list(map(Name, names)), tidied, numbered)))


def _made_different(
    stored: Sequence[Name], tidied: Sequence[Name], numbered: Callable[[Name, int], Name]
) -> list[Name]:
    # Of several lookalikes, the first that needed no tidying keeps the plain name.
    order = sorted(range(len(stored)), key=lambda index: stored[index] != tidied[index])
    owners = {tidied[index].key: index for index in reversed(order)}
    numbers = {key: count(2) for key in owners}
    taken, different = set(owners), list(tidied)
    for index, name in enumerate(tidied):
        if owners[name.key] != index:
            candidates = (numbered(name, number) for number in numbers[name.key])
            different[index] = next(each for each in candidates if each.key not in taken)
            taken.add(different[index].key)
    return different
