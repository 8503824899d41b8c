"""Undoing an import. What has to change is worked out first, and one transaction changes it."""

from collections.abc import Iterable, Mapping, Sequence

from league.common.errors import Refusal
from league.common.i18n import say
from league.imports import later_corrections, order_of_play
from league.imports.previews import basis_of, unchanged_since
from league.models import Change, Deal, Import
from league.nights.changing import changing
from league.players import services as players
from league.results import bulk, bulk_changes


def undo(*, record: Import) -> None:
    """Deals that another import also held stay, as do players and nights that are in use."""
    league = record.league
    if record.draft is not None:
        with changing(league):  # it may be being added at this moment
            if league.imports.filter(pk=record.pk, draft__isnull=False).only("pk").delete()[0]:
                return
    basis = basis_of(league)
    files = dict(league.imports.added().values_list("pk", "deal_ids"))
    if record.pk not in files:
        raise Refusal(say("This import has already been undone."))
    later = dict(list(files.items())[list(files).index(record.pk) + 1 :])
    del files[record.pk]

    own = set(record.deals.values_list("pk", flat=True))
    new_owners = _first_holders(own, files)
    to_delete = own - new_owners.keys()
    # A later copy that holds a corrected deal has the corrected row too.
    lines = dict(record.changes.values_list("pk", "deal"))
    new_sources = _first_holders(lines.values(), later)
    passed_on = {pk: new_sources[deal] for pk, deal in lines.items() if deal in new_sources}
    to_restore = set(lines.values()) - new_sources.keys() - to_delete
    corrections = later_corrections.taken_back(record, to_restore)
    batch, restored = bulk_changes.Batch(corrections), [each.deal for each in corrections]
    timings = order_of_play.timings(league, corrections)
    times = order_of_play.new_times(files.values(), timings)

    with unchanged_since(basis, league):
        bulk.update(Deal, "source", new_owners)
        bulk.update(Change, "source", passed_on)
        batch.write()
        for ids in bulk.in_parts(restored):
            record.changes.filter(deal__in=ids).delete()
        bulk.update(Deal, "played_at", times)
        bulk_changes.delete(record.deals.all())
        league.nights.filter(source=record, deals=None, rounds=None).delete()
        players.removable(league).filter(source=record, attendances=None).delete()
        new_owner = min(new_owners.values(), default=None)
        for staying in (league.players, league.nights):
            staying.filter(source=record).update(source=new_owner)
        league.imports.filter(pk=record.pk).only("pk").delete()


def _first_holders(deals: Iterable[int], files: Mapping[int, Sequence[int]]) -> dict[int, int]:
    """For each of these deals that one of the files holds, the first such file."""
    wanted = set(deals)
    return {deal: pk for pk in reversed(list(files)) for deal in wanted.intersection(files[pk])}
