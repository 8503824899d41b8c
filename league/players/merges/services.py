"""Merging two entries for the same person into one player, and undoing that.

Rows that only the source had are moved to the target, and listed on the `Merge`. Where both had a
row, the target's stays and the source's is saved in `Merge.set_aside`.
"""

from collections.abc import Collection

from django.db.models import Q
from django.utils import dateformat

from league.common.errors import Refusal
from league.common.i18n import say
from league.joining import devices
from league.models import Attendance, Deal, Hand, Merge, Night, Player, Seat, Wish
from league.nights.changing import changing
from league.players.merges import duplicate_rows


def merge(*, source: Player, target: Player) -> Merge:
    with changing(source.league):
        if source == target or Merge.objects.filter(source__in=[source, target]).exists():
            raise Refusal(say("Choose two different players who have not been merged already."))
        theirs = Deal.objects.filter(hands__player=source)
        shared = theirs.filter(hands__player=target)
        if deal := shared.counted().first():
            raise Refusal(_why_two_people(source, target, deal))
        devices.prepare_to_merge(source, target)
        made = Merge.objects.create(
            source=source,
            target=target,
            set_aside=duplicate_rows.take(source, target),
            deal_ids=list(theirs.exclude(pk__in=shared).values_list("pk", flat=True)),
            round_ids=list(source.seats.values_list("round", flat=True)),
            night_ids=list(source.attendances.values_list("night", flat=True)),
            wish_ids=list(Wish.objects.naming(source).values_list("pk", flat=True)),
        )
        _move(source, target, made, made.deal_ids, made.night_ids)
        return made


def _why_two_people(source: Player, target: Player, shared: Deal) -> str:
    if shared.date:
        return say(
            "{one} and {other} played in the same deal on {date}, so they are two people.",
            one=source,
            other=target,
            date=dateformat.format(shared.date, "d F Y"),
        )
    return say(
        "{one} and {other} played in the same deal, so they are two people.",
        one=source,
        other=target,
    )


def undo(*, merge: Merge) -> None:
    """Deals recorded since the merge stay with the target. The source gets its name back."""
    source, target = merge.source, merge.target
    with changing(source.league):
        if later := Merge.objects.filter(source=target).first():
            raise Refusal(
                say(
                    "First undo the later merge of {source} into {target}.",
                    source=later.source,
                    target=later.target,
                )
            )
        # The name may be that of an entry which had been merged into the source.
        for lent in Merge.objects.filter(source__in=source.with_old_names(), name_lent_to=target):
            lent.return_name()
        for each in (source, target):
            each.refresh_from_db(fields=["name", "nickname", "key"])
        deleted, _ = Merge.objects.filter(pk=merge.pk).delete()
        if not deleted:
            raise Refusal(say("That merge has already been undone."))
        imported = Deal.objects.filter(hands__player=target, source__at__gt=merge.made_at)
        under_the_old_name = [
            pk for pk, ids in imported.values_list("pk", "imported_as") if source.pk in (ids or ())
        ]
        attended_as_source = duplicate_rows.nights_attended_as_source(merge)
        deal_ids = [*merge.deal_ids, *under_the_old_name]
        _move(target, source, merge, deal_ids, [*merge.night_ids, *attended_as_source])
        duplicate_rows.put_back(merge, attended_as_source)
        for night in Night.objects.filter(pk__in=merge.night_ids, deals__hands__player=target):
            Attendance.objects.get_or_create(
                night=night, player=target, defaults={"has_left": True}
            )


def _move(
    old: Player, new: Player, merge: Merge, deal_ids: Collection[int], nights: Collection[int]
) -> None:
    """Move the rows that `merge` lists from `old` to `new`, and any newer seats at `nights`."""
    Hand.objects.filter(deal__in=deal_ids, player=old).update(player=new)
    Deal.objects.filter(pk__in=deal_ids, loser=old).update(loser=new)
    Deal.objects.filter(pk__in=deal_ids, dealer=old).update(dealer=new)
    old.attendances.filter(night__in=merge.night_ids).update(player=new)
    rounds = Q(round__in=merge.round_ids) | Q(round__night__in=nights)
    rounds &= ~Q(round__in=merge.set_aside["targets_rounds"])
    Seat.objects.filter(rounds, player=old).update(player=new)
    Wish.objects.filter(pk__in=merge.wish_ids, player=old).update(player=new)
    Wish.objects.filter(pk__in=merge.wish_ids, other=old).update(other=new)
