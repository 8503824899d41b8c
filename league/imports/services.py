"""Adding a file's deals to a league. Every row is made first, and one transaction writes them."""

from collections.abc import Hashable, Mapping
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import tidy
from league.imports import later_corrections, order_of_play
from league.imports.name_matching import digest
from league.imports.order_of_play import Timing
from league.imports.previews import Preview, unchanged_since
from league.imports.reading.results import Person, check_size
from league.models import Account, Deal, Hand, Import, League, Night, Player, Spelling
from league.players import services as player_services
from league.results import bulk, bulk_changes, deal_rows, recording
from league.results.validation import NewDeal, OverridableRefusal

DRAFT_LASTS = timedelta(days=1)
# Retired, so that no night offers them a seat.
_NAMELESS = {"is_nameless": True, "is_guest": True, "is_retired": True}


def keep_draft(*, league: League, file_name: str, content: bytes, by: Account) -> Import:
    """Store an upload as a draft, until its preview is accepted."""
    check_size(len(content))
    return league.imports.create(file_name=tidy(file_name)[:200], draft=content, account=by)


def expire_drafts() -> None:
    old = Import.objects.filter(draft__isnull=False, at__lt=timezone.now() - DRAFT_LASTS)
    if old.exists():
        with transaction.atomic():
            # Locked, so that one that is being imported right now is passed over.
            idle = list(old.select_for_update().values_list("pk", flat=True))
            Import.objects.filter(pk__in=idle).only("pk").delete()


def run_import(*, preview: Preview, record: Import) -> None:
    """Add the preview's deals and make its corrections, all or none.

    `record` is a draft or unsaved. If its league is unsaved too, it is created with the deals.
    """
    if unanswered := preview.inquiry.unanswered:
        raise Refusal(say("Answer the questions about this file first.") + f" {unanswered[0].text}")
    if not preview.has_work:
        raise Refusal(say("The league already has every deal in this file."))
    league = record.league
    league.pk = league.pk or bulk.reserve_ids(League, 1)[0]
    record.league, record.pk = league, record.pk or bulk.reserve_ids(Import, 1)[0]
    # The latest copy of a sheet is the one that was added last, even if the clock is put back.
    files = league.imports.added()
    latest = files.reverse().values_list("at", flat=True)[:1]
    record.at = max([timezone.now(), *(at + timedelta(microseconds=1) for at in latest)])

    players, nights = _players(preview, record), _nights(preview, record)
    new_players = [each for each in players.values() if each._state.adding]
    new_nights = bulk.rows_of(Night, [each for each in nights.values() if each._state.adding])
    # The player whom each name stands for, before following merges.
    written_as = {
        person: players[who].pk for person, who in preview.as_written.items() if who in players
    }
    deals = _deals(preview, players, nights, written_as)
    rows = deal_rows.of(deals, source=record)
    corrections = later_corrections.wanted(preview, players)
    batch, log_lines = bulk_changes.Batch(corrections), bulk_changes.log_lines(corrections, record)
    new_ids = iter(rows.ids)
    held = [deal.pk if deal else next(new_ids) for deal in preview.held]
    timings = order_of_play.timings(league, corrections) | {
        pk: Timing.of_new(deal, record) for pk, deal in zip(rows.ids, deals, strict=True)
    }
    times = order_of_play.new_times([*files.values_list("deal_ids", flat=True), held], timings)
    # The file may still have the name of someone who has been made anonymous.
    forgotten = preview.named_though_anonymous
    spellings = {digest(who.name): pk for who, pk in written_as.items() if who not in forgotten}

    with unchanged_since(preview.basis, league):
        _complete(record, held, answers={} if forgotten else preview.inquiry.memory)
        Player.objects.bulk_create(new_players)
        new_nights.insert()
        Spelling.objects.bulk_create(
            Spelling(source=record, digest=each, player_id=pk) for each, pk in spellings.items()
        )
        league.players.filter(pk__in=preview.ranked_by_mistake).update(**_NAMELESS)
        # A file records past deals, so it does not matter that their night is closed.
        recording.record(deals, by=record.account, imported=rows, despite=(OverridableRefusal,))
        batch.write()
        log_lines.insert()
        bulk.update(Deal, "played_at", times)
    if len(deals) >= bulk.MANY_ROWS:
        bulk.update_statistics(Deal, Hand)


def _players(preview: Preview, record: Import) -> dict[Hashable, Player]:
    """All the players by their identity. The new ones have ids, but are not saved."""
    # Sorted, so that their colours and the order of ties do not depend on who played first.
    names, known = sorted(preview.new_names), preview.matcher.players
    new: dict[Hashable, Player] = {}
    for name, pk in zip(names, bulk.reserve_ids(Player, len(names)), strict=True):
        new[name] = player_services.unsaved(record.league, name, number=len(known) + len(new))
        new[name].pk, new[name].source = pk, record
    for person, identity in preview.identities.items():
        if identity in new:
            new[identity].code = person.code or new[identity].code
            vars(new[identity]).update(_NAMELESS if person.is_nameless else {})
    return new | dict(known.items())


def _nights(preview: Preview, record: Import) -> dict[str, Night]:
    """All the nights by their code. The new ones have ids, but are not saved."""
    known = {night.code: night for night in record.league.nights.all()}
    new = {
        each.night.code: (each.night.title, each.date)
        for each in preview.new_results
        if each.night and each.date and each.night.code not in known
    }
    ids = bulk.reserve_ids(Night, len(new))
    return known | {
        code: Night(
            pk=pk,
            league=record.league,
            source=record,
            code=code,
            title=tidy(title)[:80],
            date=date,
            status=Night.Status.CLOSED,
            house_rules=record.league.house_rules,
        )
        for pk, (code, (title, date)) in zip(ids, new.items(), strict=True)
    }


def _deals(
    preview: Preview,
    players: Mapping[Hashable, Player],
    nights: Mapping[str, Night],
    written_as: Mapping[Person, int],
) -> list[NewDeal]:
    people = {person: players[who] for person, who in preview.identities.items() if who in players}
    return [
        NewDeal(
            players=[people[person] for person in each.players],
            loser=people[each.loser],
            at=nights.get(each.night.code) if each.night else None,
            seats_known=each.seats_known,
            away=[people[person] for person in each.away],
            id=each.id,
            date=each.date,
            imported_as=[written_as[who] for who in dict.fromkeys([each.loser, *each.players])],
        )
        for each in preview.new_results
    ]


def _complete(record: Import, held: list[int], answers: Mapping[str, str]) -> None:
    done = {"draft": None, "at": record.at, "deal_ids": held, "answers": answers}
    if record._state.adding:
        record.save()
    if not Import.objects.filter(pk=record.pk).update(**done):
        raise Refusal(say("This file is no longer on the site. Choose the file again."))
    vars(record).update(done)
