"""Adding a file's deals to a league, all or nothing, and taking them out again."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from league.common.errors import Refusal
from league.common.names import Name, tidy
from league.leagues.services import rewrite_history
from league.models import Account, Attendance, Deal, Hand, Import, League, Night, Player, Spelling
from league.players import services as players
from league.results import bulk
from league.sheets.preview import Plan, basis_of
from league.sheets.reading.results import Person, Result
from league.sheets.roster import digest

DRAFT_LASTS = timedelta(days=1)


def keep_draft(*, league: League, file_name: str, content: bytes, by: Account) -> Import:
    """Hold an upload while its preview is read."""
    Import.objects.filter(draft__isnull=False, at__lt=timezone.now() - DRAFT_LASTS).delete()
    return league.imports.create(file_name=tidy(file_name)[:200], draft=content, account=by)


@transaction.atomic
def carry_out(*, plan: Plan, record: Import) -> None:
    """`record` is a draft, or new."""
    league = record.league
    rewrite_history(league)
    if plan.inquiry.unanswered:
        raise Refusal("Answer the questions about this file first.")
    if not plan.new_results:
        raise Refusal("The league already has every deal in this file.")
    if basis_of(league) != plan.basis:
        raise Refusal("The league changed while the file was being read. Try again.")

    record.draft = None
    record.save()
    player_ids = _add_players(plan, record)
    written_ids = player_ids | {
        each: pk for each, pk in plan.as_written.items() if isinstance(pk, int)
    }
    spellings = {digest(person.name): pk for person, pk in written_ids.items()}
    Spelling.objects.bulk_create(
        Spelling(source=record, digest=spelling, player_id=pk) for spelling, pk in spellings.items()
    )
    results = plan.new_results
    night_ids = _add_nights(results, player_ids, record)
    added = iter(_add_deals(results, player_ids, written_ids, night_ids, record))
    in_file = [plan.already_there.get(index) or next(added) for index in range(len(plan.results))]
    record.undated_deal_ids = [
        pk for pk, each in zip(in_file, plan.results, strict=True) if not each.date
    ]
    record.save()


@transaction.atomic
def undo(*, record: Import) -> None:
    """Its players and nights go too, unless they have been used since."""
    rewrite_history(record.league)
    record.deals.only("pk").delete()
    record.nights.filter(deals=None, rounds=None).delete()
    record.players.filter(hands=None, attendances=None, absorbed=None).delete()
    record.delete()


def _add_players(plan: Plan, record: Import) -> dict[Person, int]:
    new = players.add(league=record.league, names=plan.new_names).new
    by_name = {Name(player.name, player.nickname): player for player in new}
    ids = {}
    for person, identity in plan.identities.items():
        if isinstance(identity, int):
            ids[person] = identity
        elif player := by_name.get(identity):
            ids[person] = player.pk
            player.source, player.code = record, person.code or player.code
    Player.objects.bulk_update(new, ["source", "code"], batch_size=200)
    return ids


def _add_nights(
    results: Sequence[Result], player_ids: Mapping[Person, int], record: Import
) -> dict[str, int]:
    league = record.league
    ids = dict(league.nights.values_list("code", "pk"))
    new = {
        each.night.code: Night(
            league=league,
            source=record,
            code=each.night.code,
            title=tidy(each.night.title)[:80],
            date=each.date,
            status=Night.Status.CLOSED,
            house_rules=league.house_rules,
        )
        for each in {each.night: each for each in results}.values()
        if each.night and each.date and each.night.code not in ids
    }
    ids |= {night.code: night.pk for night in Night.objects.bulk_create(new.values())}
    came = {
        (ids[each.night.code], player_ids[who])
        for each in results
        if each.night
        for who in each.players
    }
    Attendance.objects.bulk_create(
        (Attendance(night_id=night, player_id=player, has_left=True) for night, player in came),
        ignore_conflicts=True,
        batch_size=2000,
    )
    return ids


def _add_deals(
    results: Sequence[Result],
    player_ids: Mapping[Person, int],
    written_ids: Mapping[Person, int],
    night_ids: Mapping[str, int],
    record: Import,
) -> list[int]:
    # Ids that count up from a random one are as unique, and keep their index's writes together.
    first_id = uuid4().int
    loser_first = (dict.fromkeys([each.loser, *each.players]) for each in results)
    bulk.insert(
        Deal,
        {
            "uuid": (each.id or UUID(int=first_id + n) for n, each in enumerate(results)),
            "came_with_id": (each.id is not None for each in results),
            "night": (night_ids[each.night.code] if each.night else None for each in results),
            "date": (each.date for each in results),
            "size": (len(each.players) for each in results),
            "loser": (player_ids[each.loser] for each in results),
            "imported_as": ([written_ids[person] for person in each] for each in loser_first),
        },
        league=record.league_id,
        source=record.pk,
        is_void=False,
        recorded_at=record.at,
    )
    deal_ids = list(record.deals.order_by("pk").values_list("pk", flat=True))
    bulk.insert(
        Hand,
        {
            "deal": (pk for pk, each in zip(deal_ids, results, strict=True) for _ in each.players),
            "player": (player_ids[person] for each in results for person in each.players),
            "seat": (
                n if each.seats_known else None
                for each in results
                for n in range(len(each.players))
            ),
            "place": (each.place_of(person) for each in results for person in each.players),
        },
    )
    return deal_ids
