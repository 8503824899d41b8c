"""Working out what importing a file would add to a league. This changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

from league.errors import Refusal
from league.models import Deal, Hand, League, Merge, Player, Spelling
from league.names import Name
from league.services.players import MAX_PLAYERS_A_LEAGUE
from league.sheets import files, repeats
from league.sheets.inquiry import Inquiry
from league.sheets.repeats import Content, Incoming, Stored
from league.sheets.results import Person, Result
from league.sheets.spelling import Lookalikes

# A player's id or, for someone new to the league, the name that they will have.
Identity = int | Name

SEPARATE = "separate"
_MOST_SUGGESTIONS = 4


@dataclass(frozen=True)
class Plan:
    inquiry: Inquiry
    results: list[Result]
    identities: dict[Person, Identity]
    # By the index of a result, the deal that it already is.
    already_there: dict[int, int]
    roster: dict[int, Player]
    # What the plan rests on, to tell whether the league has changed under it.
    basis: object

    @property
    def new_results(self) -> list[Result]:
        return [each for index, each in enumerate(self.results) if index not in self.already_there]

    @property
    def new_names(self) -> list[Name]:
        people = dict.fromkeys(person for result in self.new_results for person in result.players)
        identities = dict.fromkeys(self.identities[person] for person in people)
        return [identity for identity in identities if isinstance(identity, Name)]

    def label(self, identity: Identity) -> str:
        return str(identity if isinstance(identity, Name) else self.roster[identity])


def digest(name: Name) -> str:
    return blake2b(name.key.encode(), digest_size=16).hexdigest()


def basis_of(league: League | None) -> object:
    if league is None:
        return [], []
    imports = league.imports.filter(draft=None).values_list("pk", flat=True)
    return list(imports), list(league.players.values_list("pk", "key", "merge__target"))


def plan(*, league: League | None, content: bytes, answers: Mapping[str, str]) -> Plan:
    """`league` is None for one that the import would create."""
    inquiry = Inquiry(answers)
    results = _without_repeated_ids(files.read(content, inquiry), inquiry)
    if not (results or inquiry.unanswered):
        raise Refusal(" ".join(["This file has no deals to import.", *inquiry.remarks[:2]]))

    basis = basis_of(league)
    roster = league.players.in_bulk() if league else {}
    now = _who_each_is_now(league, roster)
    identities = _identify(league, results, roster, now)
    if (
        len(roster) + sum(isinstance(each, Name) for each in set(identities.values()))
        > MAX_PLAYERS_A_LEAGUE
    ):
        raise Refusal(f"This would give the league over {MAX_PLAYERS_A_LEAGUE:,} players.")
    _offer_matches(results, identities, {pk: roster[pk] for pk in set(now.values())}, inquiry)

    results = [result for result in results if _are_different_people(result, identities, inquiry)]
    rows = [
        Incoming(
            each.where,
            each.id,
            Content(
                each.date, identities[each.loser], frozenset(map(identities.get, each.players))
            ),
        )
        for each in results
    ]
    sheets = league.imports.values_list("undated_deal_ids", flat=True) if league else []
    already_there = repeats.find(rows, _stored(league, now), sheets, inquiry)
    return Plan(inquiry, results, identities, already_there, roster, basis)


def _without_repeated_ids(results: Sequence[Result], inquiry: Inquiry) -> list[Result]:
    first: dict[object, Result] = {}
    for result in results:
        twin = first.setdefault(result.id or result.where, result)
        if twin is not result:
            inquiry.ask_about_row(result.where, f"it has the same id as {twin.where.lower()}.")
    return list(first.values())


def _who_each_is_now(league: League | None, roster: Mapping[int, Player]) -> dict[int, int]:
    merged = dict(Merge.objects.filter(source__league=league).values_list("source", "target"))

    def follow(pk: int) -> int:
        return follow(merged[pk]) if pk in merged else pk

    return {pk: follow(pk) for pk in roster}


def _identify(
    league: League | None,
    results: Sequence[Result],
    roster: Mapping[int, Player],
    now: Mapping[int, int],
) -> dict[Person, Identity]:
    """By the id in an export; else by name; else by whom that name meant in an earlier import."""
    by_code = {player.code: pk for pk, player in roster.items()}
    by_key = {player.key: pk for pk, player in roster.items()}
    spellings = Spelling.objects.filter(source__league=league).order_by("pk")
    by_digest = dict(spellings.values_list("digest", "player"))
    new_names: dict[str, Name] = {}

    def identify(person: Person) -> Identity:
        name = person.name
        pk = by_code.get(person.code) or by_key.get(name.key) or by_digest.get(digest(name))
        return now[pk] if pk else new_names.setdefault(name.key, name)

    people = dict.fromkeys(person for result in results for person in result.players)
    return {person: identify(person) for person in people}


def _offer_matches(
    results: Sequence[Result],
    identities: dict[Person, Identity],
    players: Mapping[int, Player],
    inquiry: Inquiry,
) -> None:
    """Ask of each new name whether it is a more common one, misspelt. Unasked, it is not."""
    deals_of: dict[Identity, set[int]] = defaultdict(set)
    for index, result in enumerate(results):
        for person in result.players:
            deals_of[identities[person]].add(index)
    new_names = sorted(
        (each for each in deals_of if isinstance(each, Name)), key=lambda each: -len(deals_of[each])
    )
    settled: dict[Name, Identity] = {
        Name(each.name, each.nickname): pk for pk, each in players.items()
    }
    lookalikes = Lookalikes([*settled, *new_names])

    for name in new_names:
        # Two who shared a deal are two people.
        likely = [
            other
            for other in lookalikes.of(name)
            if other in settled and deals_of[name].isdisjoint(deals_of[settled[other]])
        ]
        candidates = {str(other): settled[other] for other in likely[:_MOST_SUGGESTIONS]}
        options = {SEPARATE: "Someone else"} | {
            other: f"The same as {other}" for other in candidates
        }
        question = f"{name} is new, but looks like {' or '.join(candidates)}. Who is it?"
        answer = (
            inquiry.ask(f"name-{name.key}", question, options, SEPARATE) if candidates else None
        )
        if answer in candidates:
            deals_of[candidates[answer]] |= deals_of[name]
            identities |= {
                person: candidates[answer] for person, each in identities.items() if each == name
            }
        else:
            settled[name] = name


def _are_different_people(
    result: Result, identities: Mapping[Person, Identity], inquiry: Inquiry
) -> bool:
    if len({identities[person] for person in result.players}) == len(result.players):
        return True
    times = Counter(identities[person] for person in result.players)
    same = " and ".join(str(each.name) for each in result.players if times[identities[each]] > 1)
    inquiry.ask_about_row(result.where, f"{same} are one player in this league.")
    return False


def _stored(league: League | None, now: Mapping[int, int]) -> list[Stored]:
    players = defaultdict(list)
    for deal, player in (
        Hand.objects.filter(deal__league=league).order_by().values_list("deal", "player")
    ):
        players[deal].append(player)
    columns = ("pk", "uuid", "date", "loser", "is_void", "imported_as", "came_with_id")
    stored = []
    for pk, uuid, date, loser, is_void, imported_as, came_with_id in Deal.objects.filter(
        league=league
    ).values_list(*columns):
        original = [now.get(player, player) for player in imported_as or ()]
        stored.append(
            Stored(
                pk,
                uuid,
                Content(date, original[0], frozenset(original)) if original else None,
                came_with_id,
                None if is_void else Content(date, loser, frozenset(players[pk])),
            )
        )
    return stored
