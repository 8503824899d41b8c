"""Finding, in a later copy of a sheet, a player who has since been made anonymous.

Nothing of their name is kept, so they are known by their results. Otherwise the sheet would bring
the name back as a new player, and count that player's deals a second time.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import date
from itertools import product
from typing import NamedTuple

from league.common.i18n import say
from league.common.names import Name
from league.imports.matching.comparing import Content, Stored
from league.imports.name_matching import Identity, NameMatcher, Who, ask_who, main_name
from league.imports.reading.questions import Inquiry
from league.imports.reading.results import Person, Result


class _Appearance(NamedTuple):
    """One player's part in a deal, without the names of any who are new or anonymous."""

    date: date | None
    size: int
    has_lost: bool
    loser: Hashable
    others: frozenset[Hashable]


def offer_matches(
    results: Sequence[Result],
    identities: dict[Person, Identity],
    matcher: NameMatcher,
    stored: Iterable[Stored],
    inquiry: Inquiry,
) -> None:
    """Ask of each new name that has an anonymous player's results whether it is that player."""
    now = {person: matcher.current(who) for person, who in identities.items()}
    present = set(now.values())
    new_names = {who for who in present if isinstance(who, Name)}
    absent = matcher.anonymous - present
    if not (new_names and absent):
        return
    unclaimed = _appearances((each.as_imported for each in stored if each.as_imported), absent)
    rows = (Content(n.date, now[n.loser], frozenset(map(now.get, n.players))) for n in results)
    written = _appearances(rows, new_names)
    pairs = product(unclaimed, written)
    for pk, name in sorted(pairs, key=lambda n: -(unclaimed[n[0]] & written[n[1]]).total()):
        shared = written[name] & unclaimed[pk]
        if name in new_names and _is_most(shared, written[name], unclaimed[pk]):
            new_names.remove(name)
            same, who = main_name(matcher.players[pk]), matcher.players[pk]
            why = say("{name} is new, but has the same results as {other}.", name=name, other=who)
            # With no dates, a newcomer in the same company could have the same results.
            usually = same if any(each.date for each in shared) else None
            if ask_who(name, why, {same: who}, usually, inquiry) == same:
                unclaimed[pk] -= shared
                identities |= {person: pk for person in now if now[person] == name}


def _appearances(deals: Iterable[Content], unknown: set[Who]) -> dict[Who, Counter[_Appearance]]:
    found: dict[Who, Counter[_Appearance]] = defaultdict(Counter)
    for day, loser, players in deals:
        others = players - unknown
        known_loser = loser if loser in others else None
        for who in unknown & players:
            found[who][_Appearance(day, len(players), who == loser, known_loser, others)] += 1
    return found


def _is_most(
    shared: Counter[_Appearance], written: Counter[_Appearance], theirs: Counter[_Appearance]
) -> bool:
    """Whether most results agree. The sheet may have grown, or be one of several."""
    days = {each.date for each in theirs}
    on_their_days = sum(times for each, times in written.items() if each.date in days)
    return 2 * shared.total() > min(on_their_days, theirs.total())
