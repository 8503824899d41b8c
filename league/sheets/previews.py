"""Working out what importing a file would add to a league. This changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from league.common.errors import Refusal
from league.common.names import Name
from league.models import Deal, Hand, League
from league.players.services import check_room
from league.sheets.reading import files, repeats
from league.sheets.reading.inquiry import Inquiry
from league.sheets.reading.repeats import Content, Incoming, Stored
from league.sheets.reading.results import Person, Result
from league.sheets.roster import Identity, Roster


@dataclass(frozen=True)
class Preview:
    inquiry: Inquiry
    results: list[Result]
    identities: dict[Person, Identity]
    # The same before merges are followed.
    as_written: dict[Person, Identity]
    # By the index of a result, the deal that it already is.
    already_there: dict[int, int]
    roster: Roster
    # What the preview rests on, to tell whether the league has changed under it.
    basis: object

    @cached_property
    def new_results(self) -> list[Result]:
        return [each for index, each in enumerate(self.results) if index not in self.already_there]

    @cached_property
    def new_names(self) -> list[Name]:
        people = dict.fromkeys(person for result in self.new_results for person in result.players)
        identities = dict.fromkeys(self.identities[person] for person in people)
        return [identity for identity in identities if isinstance(identity, Name)]

    @property
    def counts(self) -> dict[str, int]:
        return {
            "deals": len(self.new_results),
            "players": len(self.new_names),
            "already_there": len(self.already_there),
        }


def basis_of(league: League | None) -> object:
    if league is None:
        return [], []
    imports = league.imports.filter(draft=None).values_list("pk", flat=True)
    return list(imports), list(league.players.values_list("pk", "key", "merge__target"))


def require_unchanged(league: League, basis: object) -> None:
    if basis_of(league) != basis:
        raise Refusal(
            "The league’s players or imports changed meanwhile, so nothing was done. Try again."
        )


def of(*, league: League | None, content: bytes, answers: Mapping[str, str]) -> Preview:
    """`league` is None for one that the import would create."""
    inquiry = Inquiry(answers)
    results = _without_repeated_ids(files.read(content, inquiry), inquiry)
    if not (results or inquiry.unanswered):
        raise Refusal(" ".join(["This file has no deals to import.", *inquiry.remarks[:2]]))

    basis = basis_of(league)
    roster = Roster(league)
    as_written = roster.identify(results, inquiry)
    new_names = {each for each in as_written.values() if isinstance(each, Name)}
    check_room(len(roster.players) + len(new_names))
    roster.offer_matches(results, as_written, inquiry)
    identities = {person: roster.now(who) for person, who in as_written.items()}

    today = timezone.localdate()
    if early := next(
        (each for each in results if each.date and (each.date - today).days > 1), None
    ):
        inquiry.remarks.append(f"{early.where} is dated {early.date}, which is still to come.")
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
    already_there = repeats.find(rows, _stored(league, roster), sheets, inquiry)
    return Preview(inquiry, results, identities, as_written, already_there, roster, basis)


def _without_repeated_ids(results: Sequence[Result], inquiry: Inquiry) -> list[Result]:
    first: dict[object, Result] = {}
    for result in results:
        twin = first.setdefault(result.id or result.where, result)
        if twin is not result:
            inquiry.ask_about_row(result.where, f"it has the same id as {twin.where.lower()}.")
    return list(first.values())


def _are_different_people(
    result: Result, identities: Mapping[Person, Identity], inquiry: Inquiry
) -> bool:
    if len({identities[person] for person in result.players}) == len(result.players):
        return True
    times = Counter(identities[person] for person in result.players)
    same = " and ".join(str(each.name) for each in result.players if times[identities[each]] > 1)
    inquiry.ask_about_row(result.where, f"{same} are one player in this league.")
    return False


def _stored(league: League | None, roster: Roster) -> list[Stored]:
    players = defaultdict(list)
    hands = Hand.objects.filter(deal__in=Deal.objects.filter(league=league)).order_by()
    for deal_id, player_id in hands.values_list("deal", "player"):
        players[deal_id].append(player_id)
    now = {pk: roster.now(pk) for pk in roster.players}
    deals = Deal.objects.filter(league=league).values_list(
        "pk", "uuid", "source", "date", "loser", "is_void", "imported_as", "came_with_id"
    )
    stored = []
    for pk, uuid, source, date, loser, is_void, imported_as, came_with_id in deals:
        original = [now.get(player, player) for player in imported_as or ()]
        as_imported = Content(date, original[0], frozenset(original)) if original else None
        as_it_counts = None if is_void else Content(date, loser, frozenset(players[pk]))
        stored.append(Stored(pk, uuid, source, as_imported, came_with_id, as_it_counts))
    return stored
