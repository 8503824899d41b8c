"""Adding a file's deals to a league, all or nothing, and taking them out again."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.utils import timezone

from league.common.errors import Refusal
from league.common.names import Name, tidy
from league.models import Account, Import, League, Night, Player, Spelling
from league.nights.changing import changing
from league.players import services as players
from league.results import recording
from league.results.admission import NewDeal, Obstacle
from league.sheets.previews import Preview, basis_of
from league.sheets.reading.results import Person, Result, check_size
from league.sheets.roster import digest

DRAFT_LASTS = timedelta(days=1)


def keep_draft(*, league: League, file_name: str, content: bytes, by: Account) -> Import:
    """Hold an upload while its preview is read."""
    check_size(len(content))
    Import.objects.filter(draft__isnull=False, at__lt=timezone.now() - DRAFT_LASTS).delete()
    return league.imports.create(file_name=tidy(file_name)[:200], draft=content, account=by)


def carry_out(*, preview: Preview, record: Import) -> None:
    """`record` is a draft, or new."""
    results = preview.new_results
    if unanswered := preview.inquiry.unanswered:
        raise Refusal(f"Answer the questions about this file first. {unanswered[0].text}")
    if not results:
        raise Refusal("The league already has every deal in this file.")
    with changing(record.league):
        if basis_of(record.league) != preview.basis:
            raise Refusal("The league changed while the file was being read. Try again.")
        record.draft = None
        record.save()
        people, nights = _add_players(preview, record), _add_nights(results, record)
        written_as = _remember_spellings(preview, people, record)
        deals = [
            NewDeal(
                players=[people[person] for person in each.players],
                loser=people[each.loser],
                at=nights[each.night.code] if each.night else None,
                seats_known=each.seats_known,
                away=[people[person] for person in each.away],
                id=each.id,
                date=each.date,
                imported_as=[written_as[who] for who in dict.fromkeys([each.loser, *each.players])],
            )
            for each in results
        ]
        # A file tells of what is over, however the night stands now.
        added = iter(recording.record(deals, by=record.account, source=record, despite=(Obstacle,)))
        in_file = (preview.already_there.get(n) or next(added) for n in range(len(preview.results)))
        record.undated_deal_ids = [
            pk for pk, each in zip(in_file, preview.results, strict=True) if not each.date
        ]
        record.save()


def undo(*, record: Import) -> None:
    """Its players and nights go too, unless they have been used since."""
    with changing(record.league):
        record.deals.only("pk").delete()
        record.nights.filter(deals=None, rounds=None).delete()
        players.removable(record.league).filter(source=record, attendances=None).delete()
        record.delete()


def _add_players(preview: Preview, record: Import) -> dict[Person, Player]:
    new = players.add(league=record.league, names=preview.new_names).new
    by_name = {Name(player.name, player.nickname): player for player in new}
    people = {}
    for person, identity in preview.identities.items():
        if isinstance(identity, int):
            people[person] = preview.roster.players[identity]
        elif player := by_name.get(identity):
            people[person] = player
            player.source, player.code = record, person.code or player.code
    Player.objects.bulk_update(new, ["source", "code"], batch_size=200)
    return people


def _remember_spellings(
    preview: Preview, people: Mapping[Person, Player], record: Import
) -> dict[Person, int]:
    """Returns the entry that each name stands for, before merges are followed."""
    ids = {person: player.pk for person, player in people.items()}
    ids |= {person: pk for person, pk in preview.as_written.items() if isinstance(pk, int)}
    spellings = {digest(person.name): pk for person, pk in ids.items()}
    Spelling.objects.bulk_create(
        Spelling(source=record, digest=spelling, player_id=pk) for spelling, pk in spellings.items()
    )
    return ids


def _add_nights(results: Sequence[Result], record: Import) -> dict[str, Night]:
    league = record.league
    known = {night.code: night for night in league.nights.all()}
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
        if each.night and each.date and each.night.code not in known
    }
    return known | {night.code: night for night in Night.objects.bulk_create(new.values())}
