"""Deciding which of a league's players each name in a file means."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from hashlib import blake2b
from typing import TypeVar

from league.common.i18n import say
from league.common.names import Name
from league.imports.reading.questions import Inquiry, Options, either
from league.imports.reading.results import Person, Result
from league.imports.reading.spelling import look_alike, unused
from league.models import League, Merge, Player, Spelling

# A player's id or, for someone new to the league, the name that they will have.
Identity = int | Name
Who = TypeVar("Who", bound=Identity)

SEPARATE = "separate"
_MOST_SUGGESTIONS = 4


def digest(name: Name) -> str:
    """A hash by which a spelling is remembered. Unlike `name.key`, it includes joiners."""
    text = unicodedata.normalize("NFKC", str(name)).casefold()
    return blake2b(text.encode(), digest_size=16).hexdigest()


def main_name(player: Player) -> str:
    """The player's name, which unlike `str(player)` is the same in every language."""
    return str(Name(player.name, player.nickname))


def ask_who(name: Name, why: str, players: Options, usually: str | None, inquiry: Inquiry) -> str:
    options = {key: say("The same as {name}", name=label) for key, label in players.items()}
    options = {SEPARATE: say("Someone else"), **options}
    return inquiry.ask(f"name-{name.key}", f"{why} " + say("Who is this?"), options, usually) or ""


class NameMatcher:
    def __init__(self, league: League | None) -> None:
        self.players: Mapping[int, Player] = league.players.in_bulk() if league else {}
        self.anonymous = {pk for pk, player in self.players.items() if player.is_anonymous}
        merges = Merge.objects.filter(source__league=league)
        self._merged = dict(merges.values_list("source", "target"))
        self._players_by_spelling: dict[str, list[int]] = defaultdict(list)
        spellings = Spelling.objects.filter(source__league=league)
        for spelling, player in spellings.values_list("digest", "player"):
            self._players_by_spelling[spelling].append(player)

    def current(self, who: Who) -> Who | int:
        """The player whom this one has been merged into, or else the same one."""
        if isinstance(who, int) and who in self._merged:
            return self.current(self._merged[who])
        return who

    def label(self, who: Hashable) -> str:
        return str(self.players[who] if isinstance(who, int) else who)

    def identify(self, results: Sequence[Result], inquiry: Inquiry) -> dict[Person, Identity]:
        """Match each person by the id in an export, or else by a current or earlier spelling.

        A merged player's old name matches their old row, so undoing the merge separates them again.
        """
        people = dict.fromkeys(person for result in results for person in result.players)
        by_code = {player.code: pk for pk, player in self.players.items()}
        by_key = {player.key: pk for pk, player in self.players.items()}
        # Players whom the file matches by id cannot also be one of its other people.
        matched_by_id = {by_code.get(person.code) for person in people}
        new_names: dict[str, Name] = {}

        def identify(person: Person) -> Identity:
            if person.code in by_code:
                return by_code[person.code]
            name = person.name
            meanings = list[int | None]()
            for each in (name, name.run_together):
                meanings += [by_key.get(each.key), *self._players_by_spelling[digest(each)]]
            free = [pk for pk in meanings if pk and not (person.code and pk in matched_by_id)]
            known = {main_name(self.players[self.current(pk)]): pk for pk in reversed(free)}
            if len(known) > 1:
                question = say("Several players have been called {name}. Who is this?", name=name)
                options = {key: self.label(self.current(pk)) for key, pk in known.items()}
                answer = inquiry.ask(f"name-{name.key}", question, options)
                return known[answer or next(iter(known))]
            if known:
                return next(iter(known.values()))
            name = unused(name, by_key)
            return new_names.setdefault(name.key, name)

        return {person: identify(person) for person in people}

    def offer_matches(
        self,
        results: Sequence[Result],
        identities: dict[Person, Identity],
        inquiry: Inquiry,
        renamed: Mapping[Hashable, Hashable],
    ) -> None:
        """Ask of each new name whether it is a more common one, misspelt.

        By default it is a new player, unless `renamed` says that it replaced a name in old rows.
        """
        deals_of: dict[Identity, set[int]] = defaultdict(set)
        now = {person: self.current(who) for person, who in identities.items()}
        for index, result in enumerate(results):
            for person in result.players:
                deals_of[now[person]].add(index)
        nameless = {who for person, who in now.items() if person.is_nameless}
        new_names = [who for who in deals_of if isinstance(who, Name) and who not in nameless]
        settled: dict[Name, Identity] = {
            Name(each.name, each.nickname): pk
            for pk, each in self.players.items()
            if pk not in self._merged and not each.is_nameless
        }

        for name in sorted(new_names, key=lambda each: -len(deals_of[each])):
            # Two who shared a deal are two people.
            alike = (other for other in settled if look_alike(name, other))
            likely = [n for n in alike if deals_of[name].isdisjoint(deals_of[settled[n]])]
            former = [other for other, who in settled.items() if who == renamed.get(name)]
            candidates = {str(n): settled[n] for n in (former or likely)[:_MOST_SUGGESTIONS]}
            same = former or [n for n in likely if n.key.rstrip(".") == name.key.rstrip(".")]
            usually = str(same[0]) if same else SEPARATE
            why = say("{name} is new, but looks like {names}.", name=name, names=either(candidates))
            answer = candidates and ask_who(name, why, {n: n for n in candidates}, usually, inquiry)
            if match := candidates.get(answer or ""):
                deals_of[match] |= deals_of[name]
                identities |= {person: match for person, who in now.items() if who == name}
            else:
                settled[name] = name
