"""Adding a file's deals to a league. They are stored in a staging area, then shown in one step."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta

from django.db import DatabaseError, IntegrityError, transaction
from django.utils import timezone

from league.common import batching
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import tidy
from league.imports import later_corrections
from league.imports.name_matching import digest
from league.imports.previews import Preview, require_unchanged
from league.imports.reading.results import Person, Result, check_size
from league.imports.staging import cleanup
from league.imports.staging import services as staging
from league.leagues import services as leagues
from league.models import (
    Account,
    Change,
    Deal,
    Hand,
    Import,
    League,
    Night,
    Player,
    Spelling,
    StagingArea,
)
from league.nights.changing import changing
from league.players import services as roster
from league.results import recording
from league.results.validation import NewDeal, OverridableRefusal

DRAFT_LASTS = timedelta(days=1)
# Retired, so that no night offers them a seat.
_NAMELESS = {"is_nameless": True, "is_guest": True, "is_retired": True}


def keep_draft(*, league: League, file_name: str, content: bytes, by: Account) -> Import:
    """Store an upload as a draft, until its preview is accepted."""
    check_size(len(content))
    return league.imports.create(file_name=tidy(file_name)[:200], draft=content, account=by)


def expire_drafts() -> None:
    """Delete old drafts, except any that is being imported right now."""
    old = Import.objects.filter(draft__isnull=False, at__lt=timezone.now() - DRAFT_LASTS)
    if (idle := old.filter(staging_area=None).only("pk")).exists():
        with transaction.atomic():
            idle.delete()


def run_import(*, preview: Preview, record: Import) -> None:
    """Add the preview's deals, all or none.

    `record` is a draft or unsaved. If its league is unsaved too, it is created with the deals.
    """
    if unanswered := preview.inquiry.unanswered:
        raise Refusal(
            say(
                "Answer the questions about this file first. {question}",
                question=unanswered[0].text,
            )
        )
    if not preview.has_work:
        raise Refusal(say("The league already has every deal in this file."))
    league = record.league
    staging_area = _open_staging_area(preview, record)
    try:
        _fill_and_show(preview, record, staging_area)
    except BaseException as error:
        with suppress(DatabaseError):  # the clock cleans up later
            staging.abandon(staging_area)
        if isinstance(error, IntegrityError):  # one of its players was deleted meanwhile
            require_unchanged(league, preview.basis)
        raise
    finally:
        cleanup.clear_first_batches(staging_area.league_id)


def _open_staging_area(preview: Preview, record: Import) -> StagingArea:
    league = record.league
    if league.pk is None:
        with transaction.atomic():
            league.slug, league.is_hidden = staging.hidden_slug(), True
            league.save()
            record.save()
            return staging.create_for(league, source=record)
    while True:
        with changing(league):
            require_unchanged(league, preview.basis)
            if not StagingArea.objects.filter(league=league).exists():
                return _staging_area_with(record)
            staging.abandon_all(league)
        # Leftovers of an earlier import may hold deals with the same ids.
        cleanup.clear(league.pk)


def _staging_area_with(record: Import) -> StagingArea:
    """A draft stays visible, so that it can be imported again after a crash."""
    staging_area = staging.create_for(record.league)
    if record.pk is None:
        record.league = staging_area.holder
        record.save()
    elif not Import.objects.filter(pk=record.pk, league=staging_area.league).exists():
        raise Refusal(say("This upload has been discarded. Upload the file again."))
    staging_area.source = record
    staging_area.save()
    return staging_area


def _fill_and_show(preview: Preview, record: Import, staging_area: StagingArea) -> None:
    league, results = staging_area.league, preview.new_results
    players, nights = _add_players(preview, staging_area), _add_nights(results, staging_area)
    people = {person: players[who] for person, who in preview.identities.items() if who in players}
    written_as = {person: player.pk for person, player in people.items()}
    # The player row that each name stands for, before following merges.
    written_as |= {person: pk for person, pk in preview.as_written.items() if isinstance(pk, int)}
    ids: list[int] = []
    for some in batching.batches(results):
        deals = [_as_deal(each, people, nights, written_as) for each in some]
        # A file records past deals, so it does not matter that their night is closed.
        ids += recording.record(
            deals, by=record.account, source=record, despite=(OverridableRefusal,)
        )
    if len(ids) > batching.LARGEST_BATCH:
        batching.update_statistics(Deal, Hand, Change)
    added = iter(ids)
    held = [preview.already_there.get(n) or next(added) for n in range(len(preview.results))]

    with (
        transaction.atomic() if league.is_hidden else changing(league),
        staging.working_in(staging_area),
    ):
        if league.is_hidden:
            leagues.unhide(league=league)
        else:
            require_unchanged(league, preview.basis)
            _move_into_league(staging_area, nights)
        # The file may still have the name of someone who has been made anonymous.
        forgotten = preview.named_though_anonymous
        spellings = {digest(who.name): pk for who, pk in written_as.items() if who not in forgotten}
        Spelling.objects.bulk_create(
            Spelling(source=record, digest=each, player_id=pk) for each, pk in spellings.items()
        )
        record.league, record.draft = league, None
        record.deal_ids, record.answers = held, {} if forgotten else preview.inquiry.memory
        record.save()
        staging.close(staging_area)
        league.players.filter(pk__in=preview.ranked_by_mistake).update(**_NAMELESS)
        later_corrections.follow(preview, record, players.__getitem__)


def _as_deal(
    result: Result,
    people: Mapping[Person, Player],
    nights: Mapping[str, Night],
    written_as: Mapping[Person, int],
) -> NewDeal:
    return NewDeal(
        players=[people[person] for person in result.players],
        loser=people[result.loser],
        at=nights[result.night.code] if result.night else None,
        seats_known=result.seats_known,
        away=[people[person] for person in result.away],
        id=result.id,
        date=result.date,
        imported_as=[written_as[who] for who in dict.fromkeys([result.loser, *result.players])],
    )


def _add_players(preview: Preview, staging_area: StagingArea) -> dict[Hashable, Player]:
    """Create the new players, and return all players, new and old, by their identity."""
    new: dict[Hashable, Player] = {
        name: roster.unsaved(staging_area.holder, name, number=number)
        for number, name in enumerate(preview.new_names, len(preview.roster.players))
    }
    for person, identity in preview.identities.items():
        if player := new.get(identity):
            player.source, player.code = staging_area.source, person.code or player.code
            vars(player).update(_NAMELESS if person.is_nameless else {})
    for some in batching.batches(list(new.values())):
        with staging.working_in(staging_area):
            Player.objects.bulk_create(some)
    return new | dict(preview.roster.players.items())


def _add_nights(results: Sequence[Result], staging_area: StagingArea) -> dict[str, Night]:
    """Create the file's nights in the staging area.

    A night that the league already has gets a temporary copy, so that its pages do not show these
    deals before the import is complete.
    """
    nights = {
        each.night.code: Night(
            league=staging_area.holder,
            source=staging_area.source,
            code=each.night.code,
            title=tidy(each.night.title)[:80],
            date=each.date,
            status=Night.Status.CLOSED,
            house_rules=staging_area.league.house_rules,
        )
        for each in {each.night: each for each in results}.values()
        if each.night and each.date
    }
    for some in batching.batches(list(nights.values())):
        with staging.working_in(staging_area):
            Night.objects.bulk_create(some)
    return nights


def _move_into_league(staging_area: StagingArea, copies: Mapping[str, Night]) -> None:
    held, known = Night.objects.filter(league=staging_area.holder), staging_area.league.nights.all()
    for night in known.filter(code__in=held.values("code")):
        recording.move_to_night(copies[night.code], night)
    held.exclude(code__in=known.values("code")).update(league=staging_area.league)
    Player.objects.filter(league=staging_area.holder).update(league=staging_area.league)
