"""Giving a player the key to their seat for a whole night. One browser or program holds it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import NightKey, Participant, Room
from games.rooms import grants, night_key_cache, room_cache, seating
from games.rooms import services as rooms
from games.rooms.grants import Grant
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Device, Night, Player
from league.realtime import topics

# People wait in their video call, with the lobby out of sight, so it cannot report very often.
STILL_HERE_FOR = timedelta(minutes=30)


def seen_recently(night: int) -> QuerySet[NightKey]:
    return NightKey.objects.filter(night=night, seen_at__gt=timezone.now() - STILL_HERE_FOR)


def take(*, night: Night, device: Device) -> NightKey:
    """This browser holds the player's seat from now on, and any bot gives their cards back."""
    return _give_key(night, device.player, grants.of_device(device), is_for_a_program=False)


def give_to_program(*, room: Room, player: Player, grant: Grant) -> Participant:
    """For an organiser's script. It cannot take the seat of someone who plays on their phone."""
    night, person = room.night, player.person
    assert night
    if not (room.round and room.round.seats.filter(table=room.table_id, player=person).exists()):
        raise Refusal(f"The seating has no place for {person} at this table.", field="player")
    given = night_key_cache.read(night)
    held = given.of_person.get(person.pk)
    if held and not held.is_for_a_program and held.grant in given.valid_grants:
        raise Refusal(say("{name} already has a place in this room.", name=person))
    if not seating.participant_of_player(room_cache.read(room.code).snapshot, person):
        # A latecomer, who has not been dealt in yet.
        with rooms.locked_room(room):
            room.participants.create(kind=Participant.Kind.PERSON, player=person, hue=person.hue)
    key = _give_key(night, player, grant, is_for_a_program=True)
    participant = room_cache.read(room.code).snapshot.holder_of(key.key)
    assert participant
    return participant


def note_still_here(*, night: Night, key: str) -> None:
    was_here = seen_recently(night.pk).filter(key=key).exists()
    is_known = NightKey.objects.filter(night=night, key=key).update(seen_at=timezone.now())
    if is_known and not was_here:
        topics.announce(night_key_cache.topic_of(night.pk))


def _give_key(night: Night, player: Player, grant: Grant, *, is_for_a_program: bool) -> NightKey:
    entries = player.person.with_old_names()
    theirs = NightKey.objects.filter(night=night, player__in=entries)
    key, is_new = theirs.last(), False
    if key and key.grant == grant:
        note_still_here(night=night, key=key.key)
    else:
        with transaction.atomic():
            topics.announce(night_key_cache.topic_of(night.pk))
            # Read again, because a browser may open the screen twice at once.
            key = theirs.last()
            if key is None or key.grant != grant:
                theirs.delete()
                key, is_new = NightKey(night=night, player=player, grant=grant), True
                key.is_for_a_program, key.seen_at = is_for_a_program, timezone.now()
                key.save()
    # After the commit, so that a room which deals them in meanwhile is not missed.
    seats = Participant.objects.filter(room__night=night, room__round__isnull=False)
    for participant in seats.filter(player__in=entries).select_related("room"):
        if is_new or participant.is_absent:
            with rooms.locked_room(participant.room):
                if participant.is_absent:
                    seating.come_back(participant=participant)
    return key
