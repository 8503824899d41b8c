"""Who played a deal and who lost it, however the file says so."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words, read_name
from league.imports.reading.location import Location
from league.imports.reading.questions import ALL_UNCLEAR, TIES, Inquiry
from league.imports.reading.results import FEWEST_PLAYERS, MOST_PLAYERS, Person


class People:
    """The people of a file. Each is spelt as the file first had them."""

    def __init__(self) -> None:
        self._by_text: dict[str, Person] = {}
        self._by_key: dict[str, Person] = {}

    def person(self, text: str, where: Location) -> Person:
        if text not in self._by_text:
            try:
                name = read_name(text)
            except Refusal as refusal:
                raise Refusal(f"{where}: {refusal}") from None
            self._by_text[text] = self._by_key.setdefault(name.key, Person(name))
        return self._by_text[text]


def is_playable(where: Location, players: Sequence[Person], inquiry: Inquiry) -> bool:
    problem = wrong_size(len(players))
    if not problem and len(set(players)) < len(players):
        name = next(each.name for each in players if players.count(each) > 1)
        problem = say("{name} is there twice. Two people need two different names.", name=name)
    if problem:
        inquiry.ask_about_row(where, problem)
    return not problem


def wrong_size(players: int) -> str:
    """What is wrong with a deal of so many players, if anything."""
    if FEWEST_PLAYERS <= players <= MOST_PLAYERS:
        return ""
    sizes = {"fewest": FEWEST_PLAYERS, "most": MOST_PLAYERS, "count": players}
    return say("A deal has {fewest} to {most} players, but this deal has {count}.", **sizes)


def ask_who_lost(
    where: Location, problem: str, who: Iterable[Person], inquiry: Inquiry, group: str = ALL_UNCLEAR
) -> Person | None:
    people = {str(each.name): each for each in who}
    options = {name: say("{name} lost", name=name) for name in people}
    return people.get(inquiry.ask_about_row(where, problem, options, group) or "")


def the_loser(
    where: Location, players: Sequence[Person], marked: Sequence[Person], inquiry: Inquiry
) -> Person | None:
    if len(marked) == 1 and marked[0] in players:
        return marked[0]
    names = in_words(each.name for each in marked)
    if len(marked) == 1:
        problem = say("The loser, {name}, is not in the list of players.", name=names)
        return ask_who_lost(where, problem, [*players, *marked][:MOST_PLAYERS], inquiry)
    several = say("A deal has one loser, but {names} are marked.", names=names)
    problem = several if marked else say("Nobody is marked as the loser.")
    return ask_who_lost(where, problem, [n for n in marked if n in players] or players, inquiry)


def the_last(where: Location, places: Mapping[Person, float], inquiry: Inquiry) -> Person | None:
    last = max(places.values())
    tied = [each for each in places if places[each] == last]
    if len(tied) == 1:
        return tied[0]
    problem = say("{names} are tied for last place.", names=in_words(each.name for each in tied))
    return ask_who_lost(where, problem, tied, inquiry, TIES)


def got_away(places: Mapping[Person, float], loser: Person) -> tuple[Person, ...]:
    """Those who got away, in order, up to the first tie."""
    others = {person: place for person, place in places.items() if person != loser}
    times = Counter(others.values())
    in_order = sorted(others, key=others.__getitem__)
    return tuple(takewhile(lambda person: times[others[person]] == 1, in_order))
