"""What rooms do about changes in `league`, which cannot import them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from games.models import NightKey, Participant, Room
from games.rooms import grants, night_key_cache, room_cache
from league.common.names import Name
from league.models import Account, League, Night, Player, Token
from league.nights.changing import about_to_delete, changing
from league.players.anonymity import made_anonymous
from league.realtime import topics


@receiver([post_save, post_delete], sender=Account)
@receiver(post_delete, sender=Token)
def recheck_seats(instance: Account | Token, **kwargs: Any) -> None:
    """Refresh the rooms where this account gave a seat. No league's topic covers an account."""
    if kwargs.get("created") or kwargs.get("update_fields") == {"last_login"}:
        return
    account_id = instance.account_id if isinstance(instance, Token) else instance.pk
    seats = Participant.objects.filter(grant__contains=grants.account_prefix(account_id))
    _announce(Room.objects.filter(pk__in=seats.values("room")))
    given = NightKey.objects.filter(grant__contains=grants.account_prefix(account_id))
    for night in Night.objects.filter(pk__in=given.values("night")).order_by("pk"):
        with changing(night):
            topics.announce(night_key_cache.topic_of(night.pk))


@receiver(made_anonymous)
def forget_typed_names(player: Player, names: Collection[Name], **kwargs: Any) -> None:
    """They may have sat in one of the league's rooms as a visitor, by typing their name."""
    name_keys = {Name(each.name).key for each in names}
    visitors = Participant.objects.filter(room__league=player.league_id, player=None, bot="")
    theirs = [each.pk for each in visitors if Name(each.main_name.name).key in name_keys]
    Participant.objects.filter(pk__in=theirs).update(typed_name="")


@receiver(about_to_delete)
def lock_rooms(scope: League | Night, **kwargs: Any) -> None:
    """A room that counts a deal locks itself and then its league. The other order deadlocks."""
    _announce(Room.objects.filter(Q(league=scope) if isinstance(scope, League) else Q(night=scope)))


def _announce(rooms: QuerySet[Room]) -> None:
    """This also locks them, always in the same order."""
    for code in rooms.order_by("code").values_list("code", flat=True):
        topics.announce(*room_cache.own_topics(code))
