"""What the words over a column say about it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import inf

from league.imports.reading import cells
from league.imports.reading.layout import Kind, Role
from league.imports.reading.sheet import NOTES, any_of, plain

# Of a player's columns, the earliest here is the one to read.
_MEASURES = {
    **dict.fromkeys(
        ["place", "placing", "placement", "position", "pos", "rank", "finish"], Kind.PLACES
    ),
    **dict.fromkeys(["result", "outcome", "lost", "loss", "loser"], Kind.MARKS),
    **dict.fromkeys(["score", "scores", "points", "pts", "cards"], Kind.POINTS),
    **dict.fromkeys(["win", "wins", "won", "winner"], Kind.WINS),
}
_OWNED = [
    re.compile(pattern.replace("MEASURE", f"(?P<measure>{'|'.join(_MEASURES)})"), re.IGNORECASE)
    for pattern in (r"(?P<name>.+?)(?:['’]s)?[ _:(.-]+MEASURE\)?", r"MEASURE[ _:.-]+(?P<name>.+)")
]
_COUNTERS = any_of("# no nr sl id number deal game hand match play round table week session")
_NEVER_IN_NAMES = any_of("total totals subtotal sum average count id players duration date")
_ASIDES = {*NOTES, *_COUNTERS, *_MEASURES, *cells.LOSER_WORDS, *_NEVER_IN_NAMES}
_ASIDES |= any_of("year month day night time season location venue host dealer trump of")
_ASIDES |= any_of("deals games hands rounds played losses name player minutes stake pot kitty %")
_PLAYERS = re.compile(
    r"(players?|p|name|seat|guest)( \d+| [a-h]| one| two| three| four)?( name)?"
    r"|guests|played|who played|names|participants|(finishing |finish )?order|ranking"
)
_LOSER = {*cells.LOSER_WORDS, "lost by", "who lost", "last", "last place", "loser name"}
_WINNER = {"winner", "winners", "won", "won by", "who won", "winner name"}
_PLACE = re.compile(r"(?:(?:place|position|rank|pos|out) )?(\w+)(?: (?:place|out|away|name))?")
_JOINTS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")


@lru_cache(maxsize=4096)
def words(heading: str) -> tuple[str, ...]:
    """Split a heading into words, also within names such as `player1Score`."""
    return tuple(re.findall(r"[^\s_/:().,-]+", plain(_JOINTS.sub(" ", heading[:200]))))


@lru_cache(maxsize=4096)
def may_be_a_name(heading: str) -> bool:
    said = {word for word in words(heading) if not word.isdecimal()}
    if not said or (said == {"player"} and len(words(heading)) > 1):
        return bool(words(heading))
    return not (said <= _ASIDES or said & _NEVER_IN_NAMES)


def role_of(heading: str) -> Role | None:
    """The role that a heading gives to a column of names."""
    text = " ".join(words(heading))
    if text in _LOSER:
        return Role.LOSER
    if text in _WINNER:
        return Role.WINNER
    if _PLAYERS.fullmatch(text):
        return Role.NAMES
    return Role.ORDER if place_of(heading) < inf else None


def place_of(heading: str) -> float:
    """The finishing place that a heading stands for. The loser, and anyone unplaced, come last."""
    text = " ".join(words(heading))
    match = _PLACE.fullmatch(text)
    named = {**dict.fromkeys(_WINNER, 1), "runner up": 2}
    return named.get(text) or (match and cells.ordinal(match[1])) or inf


def counts_deals(heading: str) -> bool:
    return bool(words(heading)) and set(words(heading)) <= _COUNTERS


def numbers_a_deal(heading: str) -> bool:
    """Whether the heading numbers a deal, as "Game 2", "R2" and "2" do."""
    *stem, last = words(heading) or [""]
    return last.isdecimal() and all(word in _COUNTERS or len(word) == 1 for word in stem)


def numbered(headings: Sequence[str]) -> list[list[int]]:
    """Each run of columns such as "Spieler 1" and "Spieler 2", unless it is of deals."""
    runs = defaultdict(list)
    for column, heading in enumerate(headings):
        *stem, last = words(heading) or [""]
        if last.isdecimal() and may_be_a_name(" ".join(stem)) and "".join(stem).isalpha():
            runs[tuple(stem)].append(column)
    return [run for run in runs.values() if len(run) > 1]


def measure_of(heading: str) -> Kind | None:
    if "total" in words(heading):
        return None
    return next((kind for word, kind in _MEASURES.items() if word in words(heading)), None)


def best_measured(headings: Sequence[str], columns: Sequence[int]) -> list[int]:
    """Choose among result columns, preferring places to points."""
    for kind in dict.fromkeys(_MEASURES.values()):
        if found := [column for column in columns if measure_of(headings[column]) == kind]:
            return found
    return []


def owners(headings: Sequence[str]) -> dict[int, str]:
    """Whose result each column is, if they are headed like "Anu Place"."""
    by_measure: dict[str, dict[int, str]] = defaultdict(dict)
    for column, heading in enumerate(headings):
        parted = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]+$)", " ", heading[:200])
        match = next(filter(None, (pattern.fullmatch(parted) for pattern in _OWNED)), None)
        if match and may_be_a_name(match["name"]):
            by_measure[match["measure"].casefold()][column] = match["name"]
    found = next((by_measure[word] for word in _MEASURES if len(by_measure[word]) > 1), {})
    # Beside "Anu" itself, "Anu Wins" is an extra.
    return {} if {plain(name) for name in found.values()} & {*map(plain, headings)} else found


def extras(headings: Sequence[str]) -> set[int]:
    """Columns such as "Anu Beers" and "Ravi Beers", beside "Anu" and "Ravi"."""
    known, by_word = set(map(words, headings)) - {()}, defaultdict(set)
    for column, heading in enumerate(headings):
        if words(heading)[:-1] in known:
            by_word[words(heading)[-1]].add(column)
    return {column for columns in by_word.values() if len(columns) > 1 for column in columns}
