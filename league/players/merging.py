"""Making one player of two entries for the same person, and undoing it."""

from collections.abc import Collection
from itertools import chain

from django.db import transaction
from django.db.models import Q

from league.common.errors import Refusal
from league.leagues.services import rewrite_history
from league.models import Attendance, Deal, Hand, Merge, Night, Player, Round, Seat, Wish


@transaction.atomic
def merge(*, source: Player, target: Player) -> Merge:
    rewrite_history(source.league)
    if source == target or Merge.objects.filter(source__in=[source, target]).exists():
        raise Refusal("Choose two different players, neither of them already merged.")
    if shared := Deal.objects.filter(hands__player=source).filter(hands__player=target).first():
        when = f" on {shared.date:%d %B %Y}" if shared.date else ""
        raise Refusal(
            f"{source} and {target} played in the same deal{when}, so they are two people."
        )

    nights = Night.objects.filter(attendances__player=source)
    both_came = list(nights.filter(attendances__player=target))
    Round.objects.filter(night__in=both_came, started_at=None).delete()
    # One person has one seat: where both entries have one, the target's stays.
    source.seats.filter(round__seats__player=target).delete()
    made = Merge.objects.create(
        source=source,
        target=target,
        deal_ids=list(source.hands.values_list("deal", flat=True)),
        round_ids=list(source.seats.values_list("round", flat=True)),
        night_ids=[night.pk for night in nights if night not in both_came],
    )
    _move(source, target, made.deal_ids, made)
    for night in both_came:
        entries = night.attendances.filter(player__in=[source, target])
        furthest = min(entries, key=lambda each: (each.has_left, each.out_after is not None))
        entries.filter(player=target).update(
            has_left=furthest.has_left, out_after=furthest.out_after
        )
        entries.filter(player=source).update(has_left=True)
    return made


@transaction.atomic
def undo(*, merge: Merge) -> None:
    source, target = merge.source, merge.target
    rewrite_history(source.league)
    if later := Merge.objects.filter(source=target).first():
        raise Refusal(f"First undo the later merge of {later}.")
    merge.delete()

    # Deals played since, in a seat that was the source's, are theirs too. Those that another
    # merge brought are not.
    in_their_seat = Q(deal__night__in=merge.night_ids) | Q(deal__round__in=merge.round_ids)
    since = target.hands.filter(in_their_seat, deal__recorded_at__gt=merge.made_at)
    brought = chain(*target.absorbed.values_list("deal_ids", flat=True))
    deal_ids = set(since.values_list("deal", flat=True)).difference(brought).union(merge.deal_ids)
    imported = Deal.objects.filter(hands__player=target, source__at__gt=merge.made_at)
    deal_ids.update(
        pk for pk, ids in imported.values_list("pk", "imported_as") if source.pk in (ids or ())
    )
    _move(target, source, deal_ids, merge)
    for night in Night.objects.filter(
        Q(pk__in=merge.night_ids) | Q(rounds__in=merge.round_ids)
    ).distinct():
        for player in (source, target):
            _mend_attendance(night, player)


def _move(old: Player, new: Player, deal_ids: Collection[int], merge: Merge) -> None:
    Hand.objects.filter(deal__in=deal_ids, player=old).update(player=new)
    Deal.objects.filter(pk__in=deal_ids, loser=old).update(loser=new)
    Deal.objects.filter(pk__in=deal_ids, dealer=old).update(dealer=new)
    old.attendances.filter(night__in=merge.night_ids).update(player=new)
    rounds = Q(round__in=merge.round_ids) | Q(round__night__in=merge.night_ids)
    Seat.objects.filter(rounds, player=old).update(player=new)
    wishes = Wish.objects.filter(night__in=merge.night_ids).exclude(Q(player=new) | Q(other=new))
    wishes.filter(player=old).update(player=new)
    wishes.filter(other=old).update(other=new)


def _mend_attendance(night: Night, player: Player) -> None:
    """Whoever has played was at the night, and whoever has a seat is still there."""
    round = night.current_round()
    is_seated = bool(round and round.seats.filter(player=player).exists())
    if is_seated or night.deals.filter(hands__player=player).exists():
        Attendance.objects.get_or_create(night=night, player=player)
    if is_seated:
        night.attendances.filter(player=player).update(has_left=False, out_after=None)
    elif round:
        night.attendances.filter(player=player, out_after=None).update(has_left=True)
