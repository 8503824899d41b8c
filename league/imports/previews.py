"""Working out what importing a file would add to a league. This changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from django.db import IntegrityError
from django.db.models import Exists, OuterRef
from django.utils import timezone

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import Name, in_words
from league.imports import anonymous
from league.imports.matching import repeats
from league.imports.matching.comparing import Content, Incoming, Stored
from league.imports.matching.revisions import Matches
from league.imports.name_matching import Identity, NameMatcher, main_name
from league.imports.reading import files
from league.imports.reading.questions import Inquiry, Unreadable
from league.imports.reading.results import Person, Result
from league.leagues import services as leagues
from league.models import Change, Deal, Hand, Import, League, Player
from league.nights.changing import changing
from league.players.services import check_player_limit


@dataclass(frozen=True)
class Preview(Matches):
    inquiry: Inquiry
    results: list[Result]
    identities: dict[Person, Identity]
    # As `identities`, but before following merges.
    as_written: dict[Person, Identity]
    matcher: NameMatcher
    # The league's players and imported deals when the preview was made, to detect a later change.
    basis: object

    @property
    def already_there(self) -> list[Stored]:
        return list(filter(None, self.held))

    @cached_property
    def nameless(self) -> set[Identity]:
        return {who for person, who in self.as_written.items() if person.is_nameless}

    @property
    def named_though_anonymous(self) -> set[Person]:
        named = (person for person in self.as_written if not person.name.is_anonymous)
        return {person for person in named if self.as_written[person] in self.matcher.anonymous}

    @property
    def ranked_by_mistake(self) -> list[int]:
        """Nameless guests whom an earlier import stored as ordinary players.

        No migration could find them, because only the file says which they are.
        """
        players = self.matcher.players
        known = (players[who] for who in self.nameless if isinstance(who, int))
        return [player.pk for player in known if player.source_id and not player.is_nameless]

    @property
    def has_work(self) -> bool:
        revisions = self.corrections, self.reordered, self.to_void, self.ranked_by_mistake
        return bool(self.new_results) or any(revisions)

    @property
    def fingerprint(self) -> str:
        """A checksum of what would be imported, which changes if the file is read differently."""
        new = Counter((each.date, each.loser) for each in self.new_results)
        hands = sum(len(each.players) for each in self.new_results)
        revisions = [deal.pk for deal in (*self.corrections, *self.to_void)], self.reordered
        return f"{crc32(repr((new, hands, revisions)).encode()):x}"

    @cached_property
    def new_results(self) -> list[Result]:
        return [each for each, deal in zip(self.results, self.held, strict=True) if not deal]

    @cached_property
    def new_names(self) -> list[Name]:
        people = dict.fromkeys(person for result in self.new_results for person in result.players)
        identities = dict.fromkeys(self.identities[person] for person in people)
        corrected = (who for row in self.corrections.values() for who in row.content.players)
        identities |= dict.fromkeys(sorted({who for who in corrected if isinstance(who, Name)}))
        return [identity for identity in identities if isinstance(identity, Name)]

    @property
    def counts(self) -> dict[str, int]:
        changed = (row.where for row in self.changed.values())
        return {
            "deals": len(self.new_results),
            "players": sum(name not in self.nameless for name in self.new_names),
            "already_there": len(self.already_there),
            "changed": len({*changed, *self.moved}),
            "gone": len(self.gone),
        }


def basis_of(league: League | None) -> object:
    imported = Deal.objects.filter(league=league).exclude(source=None)
    changes = Change.objects.filter(Exists(imported.filter(pk=OuterRef("deal"))))
    return (
        list(Import.objects.filter(league=league).added().values_list("pk", flat=True)),
        list(Player.objects.filter(league=league).values_list("pk", "key", "merge__target")),
        imported.count(),
        changes.values_list("pk", flat=True).first(),
    )


@contextmanager
def unchanged_since(basis: object, league: League) -> Iterator[None]:
    """Lock the league, or save a new one, to write what was worked out before."""
    outdated = Refusal(say("The league changed meanwhile, so nothing was done. Please try again."))
    try:
        with leagues.adding(league) if league._state.adding else changing(league):
            if basis_of(league) != basis:
                raise outdated
            yield
    except IntegrityError as error:  # such as for a night of the file that has just been deleted
        raise outdated from error


def of(*, league: League | None, content: bytes, answers: Mapping[str, str]) -> Preview:
    """Preview an import. `league` is None if the import would create the league."""
    preview = _of(league, content, answers, renamed={})
    renamed = _renamed(preview)
    return _of(league, content, answers, renamed) if renamed else preview


def _renamed(preview: Preview) -> dict[Hashable, Hashable]:
    """Find new names that replace, in changed rows, a player who is no longer in the file."""
    present, swaps = set(preview.identities.values()), Counter[tuple[Hashable, Hashable]]()
    for deal, row in preview.changed.items():
        old, new = deal.as_it_stands, row.content
        added, removed = new.players - old.players, old.players - new.players
        if len(added) == len(removed) == 1 and removed.isdisjoint(present):
            swaps[next(iter(added)), next(iter(removed))] += 1
    return {new: old for (new, old), times in swaps.items() if times > 1 and isinstance(new, Name)}


def _of(
    league: League | None,
    content: bytes,
    answers: Mapping[str, str],
    renamed: Mapping[Hashable, Hashable],
) -> Preview:
    earlier = Import.objects.filter(league=league).added()
    remembered: dict[str, str] = {}
    for memory in earlier.values_list("answers", flat=True):
        remembered |= memory
    last = Deal.objects.filter(league=league).exclude(source=None).last()
    inquiry = Inquiry(answers, remembered, list(map(main_name, last.players)) if last else ())
    try:
        results = files.read(content, inquiry)
        if not (results or inquiry.unanswered):
            reasons = [say("This file has no deals to import."), *list(inquiry.remarks)[:2]]
            raise Refusal(" ".join(reasons))
    except Refusal as refusal:
        raise Unreadable(str(refusal), inquiry) from None

    basis, matcher = basis_of(league), NameMatcher(league)
    as_written = matcher.identify(results, inquiry)
    new_names = {each for each in as_written.values() if isinstance(each, Name)}
    check_player_limit(len(matcher.players) + len(new_names))
    stored = _stored(league, matcher)
    anonymous.offer_matches(results, as_written, matcher, stored.values(), inquiry)
    matcher.offer_matches(results, as_written, inquiry, renamed)
    identities = {person: matcher.current(who) for person, who in as_written.items()}

    today = timezone.localdate(timezone=league.zone if league else None)
    if early := next((n for n in results if n.date and (n.date - today).days > 1), None):
        problem = say("The date {date} is in the future.", date=early.date)
        inquiry.remarks[f"{early.where}: {problem}"] = None
    results, rows = _comparable(results, identities, inquiry)
    newest_first = earlier.reverse().values_list("deal_ids", flat=True)
    matches = repeats.find(rows, stored, newest_first, inquiry)
    return Preview(inquiry, results, identities, as_written, matcher, basis, **vars(matches))


def _comparable(
    results: Sequence[Result], identities: Mapping[Person, Identity], inquiry: Inquiry
) -> tuple[list[Result], list[Incoming]]:
    """The results that can be deals of this league, and each in a form to compare with those."""
    kept, rows, first = [], [], dict[object, Result]()
    for each in results:
        players = [identities[person] for person in each.players]
        if (twin := first.setdefault(each.id or each.where, each)) is not each:
            inquiry.row_known_by = each.where.key, each.id
            inquiry.ask_about_row(each.where, say("It is a copy of {where}.", where=twin.where))
        elif len(set(players)) < len(players):
            same = [str(n.name) for n in each.players if players.count(identities[n]) > 1]
            problem = say("{names} are the same player in this league.", names=in_words(same))
            inquiry.row_known_by = each.where.key, same
            inquiry.ask_about_row(each.where, problem)
        else:
            content = Content(each.date, identities[each.loser], frozenset(players))
            rows.append(Incoming(each.where, each.id, content, (*map(identities.get, each.away),)))
            kept.append(each)
    return kept, rows


def _stored(league: League | None, matcher: NameMatcher) -> dict[int, Stored]:
    deals = Deal.objects.filter(league=league)
    players, places = defaultdict(list), defaultdict[int, dict[int, int]](dict)
    hands = Hand.objects.filter(deal__in=deals)
    for deal_id, player_id, place in hands.values_list("deal", "player", "place"):
        players[deal_id].append(player_id)
        if place:
            places[deal_id][place] = player_id
    now = {pk: matcher.current(pk) for pk in matcher.players}
    changes = Change.objects.filter(deal__in=deals.exclude(source=None), source=None)
    by_hand = set(changes.values_list("deal", flat=True))
    columns = "pk uuid source night date loser is_void imported_as imported_date came_with_id"
    stored: dict[int, Stored] = {}
    for deal in deals.in_order_of_play().values_list(*columns.split(), named=True):
        was = [now.get(player, player) for player in deal.imported_as or ()]
        stored[deal.pk] = Stored(
            deal.pk,
            deal.uuid,
            deal.source,
            as_imported=Content(deal.imported_date, was[0], frozenset(was)) if was else None,
            came_with_id=deal.came_with_id,
            as_it_stands=Content(deal.date, deal.loser, frozenset(players[deal.pk])),
            players=tuple(players[deal.pk]),
            away=tuple(player for _, player in sorted(places.get(deal.pk, {}).items())),
            is_void=deal.is_void,
            is_corrected_by_hand=deal.pk in by_hand,
            night=deal.night,
            position=len(stored),
        )
    return stored
