"""Making one player of two entries for the same person, and undoing it."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q

from league.errors import Refusal
from league.models import Deal, Hand, Merge, Night, Player, Seat, Wish
from league.services import attendance
from league.services.leagues import refresh_live_pages
from league.services.players import lock_roster


@transaction.atomic
def merge(*, source: Player, target: Player) -> Merge:
    lock_roster(source.league)
    refresh_live_pages(source.league)  # also locks out results that are coming in
    if source == target or Merge.objects.filter(source__in=[source, target]).exists():
        raise Refusal("Choose two different players, neither of them already merged.")
    if shared := Deal.objects.filter(hands__player=source).filter(hands__player=target).first():
        when = f" on {shared.date:%d %B %Y}" if shared.date else ""
        raise Refusal(
            f"{source} and {target} played in the same deal{when}, so they are two people."
        )

    nights = Night.objects.filter(attendances__player=source)
    both_came = nights.filter(attendances__player=target)
    for night in both_came.exclude(status=Night.Status.CLOSED):
        attendance.leave(night=night, players=[source])
    made = Merge.objects.create(
        source=source,
        target=target,
        deal_ids=list(source.hands.values_list("deal", flat=True)),
        night_ids=list(nights.exclude(pk__in=both_came).values_list("pk", flat=True)),
    )
    _move(source, target, made.deal_ids, made.night_ids)
    return made


@transaction.atomic
def undo(*, merge: Merge) -> None:
    source, target = merge.source, merge.target
    lock_roster(source.league)
    refresh_live_pages(source.league)
    if later := Merge.objects.filter(source=target).first():
        raise Refusal(f"First undo the later merge of {later}.")
    # Deals played since, on a night that only the source came to, are theirs too.
    since = target.hands.filter(deal__night__in=merge.night_ids).values_list("deal", flat=True)
    _move(target, source, {*merge.deal_ids, *since}, merge.night_ids)
    merge.delete()


def _move(old: Player, new: Player, deal_ids: Collection[int], night_ids: Collection[int]) -> None:
    Hand.objects.filter(deal__in=deal_ids, player=old).update(player=new)
    Deal.objects.filter(pk__in=deal_ids, loser=old).update(loser=new)
    Deal.objects.filter(pk__in=deal_ids, dealer=old).update(dealer=new)
    old.attendances.filter(night__in=night_ids).update(player=new)
    Seat.objects.filter(round__night__in=night_ids, player=old).update(player=new)
    wishes = Wish.objects.filter(night__in=night_ids).exclude(Q(player=new) | Q(other=new))
    wishes.filter(player=old).update(player=new)
    wishes.filter(other=old).update(other=new)
