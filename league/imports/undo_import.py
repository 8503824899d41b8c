"""Undoing an import. It is hidden in one step, and then deleted in batches."""

from django.db.models import Max, Q

from league.common import batching
from league.common.errors import Refusal
from league.common.i18n import say
from league.imports import later_corrections
from league.imports.previews import basis_of, require_unchanged
from league.imports.staging import cleanup
from league.imports.staging import services as staging
from league.models import (
    Attendance,
    Deal,
    Hand,
    Import,
    Merge,
    Player,
    Seat,
    Spelling,
    StagingArea,
    Wish,
)
from league.nights.changing import changing
from league.players import services as players


def undo(*, record: Import) -> None:
    """Deals that another import also held stay, as do players and nights that are in use."""
    if Import.objects.filter(pk=record.pk, draft__isnull=False, staging_area=None).delete()[0]:
        return
    league = record.league
    basis = basis_of(league)
    new_owner = _reassign_shared_deals(record, basis)
    with changing(league):
        to_remove = _RowsToRemove(record)
    to_remove.keep_those_in_use()
    with changing(league):
        if not league.imports.filter(pk=record.pk).exists():
            raise Refusal(say("This import has already been undone."))
        require_unchanged(league, basis)
        staging.abandon_all(league)
        # A draft that was being added has a staging area already.
        staging_area = StagingArea.objects.filter(source=record).first()
        staging_area = staging_area or staging.create_for(league, source=record, is_rubbish=True)
        later_corrections.take_back(record)
        to_remove.keep_those_used_meanwhile()
        _hide(record, to_remove, staging_area)
        for staying in (league.players, league.nights):
            staying.filter(source=record).update(source=new_owner)
    cleanup.clear_first_batches(league.pk)


def _reassign_shared_deals(record: Import, basis: object) -> int | None:
    """Give each deal that another import also holds to that import, and return the latest one.

    A deal is valid under either import, so it is safe to stop part-way.
    """
    league, new_owner = record.league, None
    own = set(record.deals.values_list("pk", flat=True))
    corrected = set(record.changes.values_list("deal", flat=True))
    others = league.imports.filter(draft=None).exclude(pk=record.pk)
    for other, held in others.values_list("pk", "deal_ids"):
        for some in batching.batches(sorted(own.intersection(held))):
            with changing(league):
                require_unchanged(league, basis)
                Deal.objects.filter(pk__in=some).update(source=other)
            new_owner = new_owner or other
        own.difference_update(held)
        if other > record.pk:  # the later import contains the corrected rows too
            record.changes.filter(deal__in=corrected.intersection(held)).update(source=other)
    return new_owner


class _RowsToRemove:
    """The players and nights that the undo will remove.

    The slow search runs without a lock. Rows added meanwhile have higher ids, and are checked
    afterwards under the lock.
    """

    def __init__(self, record: Import) -> None:
        self._record = record
        self.players = set(record.league.players.filter(source=record).values_list("pk", flat=True))
        self.nights = set(record.league.nights.filter(source=record).values_list("pk", flat=True))
        # These deals' players are known only after the corrections are undone.
        self._corrected = list(
            record.changes.exclude(deal__source=record).values_list("deal", flat=True)
        )
        self._last_hand = Hand.objects.aggregate(last=Max("pk"))["last"] or 0
        self._last_attendance = Attendance.objects.aggregate(last=Max("pk"))["last"] or 0

    def keep_those_in_use(self) -> None:
        others = self._record.league.deals.exclude(source=self._record).order_by()
        self.nights -= set(others.values_list("night", flat=True).distinct())
        hands = Hand.objects.filter(deal__in=others.exclude(pk__in=self._corrected)).order_by()
        self.players -= set(hands.values_list("player", flat=True).distinct())
        attendances = Attendance.objects.filter(night__league=self._record.league).order_by()
        for night, player in attendances.values_list("night", "player").iterator():
            if night not in self.nights:
                self.players.discard(player)

    def keep_those_used_meanwhile(self) -> None:
        league = self._record.league
        hands = Hand.objects.filter(
            Q(pk__gt=self._last_hand) | Q(deal__in=self._corrected)
        ).order_by()
        used = set(hands.values_list("deal__night", "player"))
        with_rounds = league.nights.filter(source=self._record, rounds__isnull=False)
        staying = self.nights & {*(n for n, _ in used), *with_rounds.values_list("pk", flat=True)}
        self.nights -= staying
        came = Attendance.objects.filter(Q(pk__gt=self._last_attendance) | Q(night__in=staying))
        for night, player in came.order_by().values_list("night", "player"):
            if night not in self.nights:
                self.players.discard(player)
        self.players -= {player for _, player in used}
        self.players &= set(players.not_in_use(league).values_list("pk", flat=True))


def _hide(record: Import, to_remove: _RowsToRemove, staging_area: StagingArea) -> None:
    league, holder = record.league, staging_area.holder_id
    imported = league.nights.filter(source=record)
    staying = set(imported.values_list("pk", flat=True)) - to_remove.nights
    imported.exclude(pk__in=staying).update(league=holder, tv_token=staging.unusable_token())
    # Detach the deals, or the pages of a night that stays would still find them.
    Deal.with_hidden.filter(night__league=league, source=record).update(night=None)
    going = to_remove.players
    Player.objects.filter(pk__in=going).update(league=holder)
    Merge.objects.filter(source__in=going).delete()
    Seat.objects.filter(player__in=going).delete()
    Spelling.objects.filter(player__in=going).delete()
    Wish.objects.filter(Q(player__in=going) | Q(other__in=going)).delete()
    Import.objects.filter(pk=record.pk).update(league=holder, draft=None, deal_ids=[])
