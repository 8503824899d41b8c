"""The people in a room's seats: sitting down, stepping away, coming back and changing places."""

import random
from itertools import count

from engine.rules import MIN_PLAYERS
from games.models import OnlineDeal, Participant, Room
from games.rooms import bot_seats, delays, grants, room_cache
from games.rooms import services as rooms
from games.rooms.grants import Grant
from games.rooms.snapshot import RoomSnapshot
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import HUES, Name
from league.joining import claims
from league.models import Device, Player
from league.players import services as players

# How many people may ever sit in one room, counting those who have left.
MAX_PEOPLE = 64
# How long the others must wait before they can give someone's turn to a bot.
SECONDS_OF_GRACE = 10


class SeatIsHeld(Refusal):
    """Whoever wants to sit down may be `participant`, and can ask the table for that seat."""

    def __init__(self, participant: Participant) -> None:
        for_a_player = say("Wait until this deal is over.")
        message = for_a_player if participant.player else str(_name_is_taken(participant.name))
        super().__init__(message, field="name")
        self.participant = participant


def _name_is_taken(name: Name) -> Refusal:
    message = say("{name} is already at this table. Add a nickname to your name.", name=name)
    return Refusal(message, field="name")


def sit(
    *,
    room: Room,
    who: Name | Player | Device,
    kind: Participant.Kind = Participant.Kind.PERSON,
    vouched_by: Grant | None = None,
) -> Participant:
    """Give someone a seat for the next deal.

    A device's seat lasts while it is signed in. Without `vouched_by`, a player's depends on their
    personal link, and a typed name sits as a visitor even if the league has such a player.
    """
    with rooms.locked_room(room) as snapshot:
        require_casual(room)
        if room.is_lesson and snapshot.deal:
            raise Refusal(say("This room is someone’s lesson, so nobody else can sit down."))
        if vouched_by and room.league and isinstance(who, Name):
            who = players.add(league=room.league, names=[who], as_guests=True).everyone[0]
        participant = Participant(room=room, kind=kind)
        # Never `who.person`, so that the seat follows its own entry if a merge is undone.
        if isinstance(who, Device):
            participant.player, participant.grant = who.player, grants.of_device(who)
            earlier = participant_of_player(snapshot, who.player)
            if earlier and not _may_see_hand(snapshot, earlier, who):
                raise SeatIsHeld(earlier)
        elif isinstance(who, Player):
            participant.player, participant.grant = who, vouched_by or grants.of_link(who)
            earlier = participant_of_player(snapshot, who)
            if earlier and vouched_by and snapshot.has_access(earlier):
                raise Refusal(say("{name} already has a place in this room.", name=who.person))
        elif snapshot.room.is_locked:
            raise Refusal(say("This table is locked. Ask someone at the table to unlock it."))
        elif (namesake := seated_namesake(snapshot, who)) and namesake.is_visitor:
            raise SeatIsHeld(namesake)
        else:
            participant.typed_name = str(who)
            earlier = _namesake_who_left(snapshot, participant)
        if earlier:
            return take_over(earlier, participant)
        if sum(not each.bot for each in snapshot.participants.values()) >= MAX_PEOPLE:
            raise Refusal(
                say("{number} people have sat in this room. Open a new one.", number=MAX_PEOPLE)
            )
        participant.hue = (
            participant.player.person.hue if participant.player else _free_hue(snapshot)
        )
        _give_seat(snapshot, participant)
        return participant


def _may_see_hand(snapshot: RoomSnapshot, participant: Participant, device: Device) -> bool:
    """Someone who was vouched for holds cards under a free name, which a cousin could take."""
    if device.is_confirmed or not snapshot.is_dealt_in(participant):
        return True
    return participant.grant in {
        grants.of_device(each) for each in Device.objects.of(device.person)
    }


def seated_namesake(snapshot: RoomSnapshot, name: Name) -> Participant | None:
    return next((each for each in snapshot.seated_people if each.main_name.key == name.key), None)


def _namesake_who_left(snapshot: RoomSnapshot, newcomer: Participant) -> Participant | None:
    """A visitor of the same name who has left. The newcomer takes over their row and losses."""
    for each in snapshot.participants.values():
        if each.seat is None and each.is_visitor and each.main_name.key == newcomer.main_name.key:
            return each
    return None


def participant_of_player(snapshot: RoomSnapshot, player: Player) -> Participant | None:
    """The player's participant. Of two after a merge, prefer a seated one, then this player's."""
    # In another try at a deal, a bot may wear a player's name.
    participants = (each for each in snapshot.participants.values() if each.kind != each.Kind.BOT)
    matches = [each for each in participants if each.player and each.player.person == player.person]
    return min(matches, key=lambda each: (each.seat is None, each.player != player), default=None)


def take_over(earlier: Participant, newcomer: Participant) -> Participant:
    """Replace the key. The old device loses the seat, so nobody can see a hand unnoticed."""
    Participant.objects.filter(pk=earlier.pk).update(
        key=newcomer.key, kind=newcomer.kind, player=newcomer.player, grant=newcomer.grant
    )
    come_back(participant=earlier)
    return Participant.objects.get(pk=earlier.pk)


def come_back(*, participant: Participant) -> None:
    with rooms.locked_room(participant.room) as snapshot:
        require_access(snapshot, participant)
        participant = snapshot.participants[participant.pk]
        if snapshot.room.is_casual and (participant.is_absent or participant.seat is None):
            participant.is_absent = False
            _give_seat(snapshot, participant)
            restart_clock(snapshot)
        elif participant.is_absent:
            # Only the night gives out its seats.
            Participant.objects.filter(pk=participant.pk).update(is_absent=False)
            restart_clock(snapshot)


def step_away(*, participant: Participant) -> None:
    """A bot plays the rest of their deal. Their seat is kept until it ends."""
    with rooms.locked_room(participant.room) as snapshot:
        Participant.objects.filter(pk=participant.pk).update(is_absent=True)
        if snapshot.is_dealt_in(participant):
            restart_clock(snapshot)
        elif snapshot.room.is_casual:
            Participant.objects.filter(pk=participant.pk).update(seat=None)
            bot_seats.fill_table(snapshot.room)


def may_go_on_without(snapshot: RoomSnapshot) -> bool:
    """At a night, a rival cannot cut the turn clock short."""
    night = snapshot.night
    return night is None or not (night.turn_seconds or night.is_paused or not snapshot.is_playing)


def go_on_without(*, participant: Participant, by: Participant) -> None:
    """Mark someone else as absent. In their deal, the table must have waited for them first."""
    state = room_cache.read(by.room.code)
    require_seated(state.snapshot, by)
    if not may_go_on_without(state.snapshot):
        raise Refusal(say("A bot plays for them when their time is over."))
    if participant.bot:
        raise Refusal(say("That seat already has a bot."))
    if state.snapshot.is_dealt_in(participant):
        is_awaited = state.turn == state.snapshot.seat_in_deal(participant)
        if not is_awaited or 0 <= delays.now() - state.waited_since < SECONDS_OF_GRACE:
            raise Refusal(say("The table is not waiting for {name} just now.", name=participant))
    step_away(participant=participant)


def resize(*, seats: int, by: Participant) -> None:
    """Change the number of seats from the next deal on, by adding or removing bots."""
    with rooms.locked_room(by.room) as snapshot:
        require_may_arrange(snapshot, by)
        room = snapshot.room
        if not MIN_PLAYERS <= seats <= room.most_seats:
            raise Refusal(
                say(
                    "This table seats {fewest} to {most}.", fewest=MIN_PLAYERS, most=room.most_seats
                )
            )
        room.fewest_seats = seats
        room.save(update_fields=["fewest_seats"])
        bot_seats.fill_table(room)


def may_shuffle(snapshot: RoomSnapshot) -> bool:
    return not (snapshot.is_playing or snapshot.room.is_lesson or snapshot.night)


def shuffle(*, by: Participant) -> None:
    """Seat everyone in another order. The first seat stays, so it is never a mere rotation."""
    with rooms.locked_room(by.room) as snapshot:
        require_may_arrange(snapshot, by)
        if not may_shuffle(snapshot):
            raise Refusal(say("The seats cannot be shuffled now."))
        order = before = snapshot.seated[1:]
        while order == before and len(before) > 1:
            order = random.sample(before, len(before))
        # Free them all first, because no two may have the same seat even for a moment.
        Participant.objects.filter(pk__in=[each.pk for each in order]).update(seat=None)
        for seat, participant in enumerate(order, 1):
            Participant.objects.filter(pk=participant.pk).update(seat=seat)


def rename(*, participant: Participant, name: Name) -> None:
    """Correct the name that a visitor typed."""
    with rooms.locked_room(participant.room) as snapshot:
        require_access(snapshot, participant)
        if not snapshot.participants[participant.pk].is_visitor:
            raise Refusal(say("An organiser can change the name of one of the league’s players."))
        if seated_namesake(snapshot, name) not in (None, participant):
            raise _name_is_taken(name)
        if snapshot.room.league:
            claims.refuse_listed_name(snapshot.room.league, name)
        rooms.notify_league(snapshot.room)
        Participant.objects.filter(pk=participant.pk).update(typed_name=str(name))


def require_access(snapshot: RoomSnapshot, participant: Participant) -> None:
    """A key is checked before the room is locked, and its seat may have ended since."""
    if not snapshot.has_access(participant):
        raise Refusal(say("This phone has no seat here."))


def require_seated(snapshot: RoomSnapshot, participant: Participant) -> None:
    require_access(snapshot, participant)
    if snapshot.participants[participant.pk].seat is None:
        raise Refusal(say("Only those at the table can do that. Sit down first."))


def require_casual(room: Room) -> None:
    if not room.is_casual:
        raise Refusal(say("This table is part of a night, so only an organiser can change it."))


def require_may_arrange(snapshot: RoomSnapshot, participant: Participant) -> None:
    require_casual(snapshot.room)
    require_seated(snapshot, participant)


def restart_clock(snapshot: RoomSnapshot) -> None:
    """Start the pause and the turn clock again from now."""
    if snapshot.deal:
        OnlineDeal.objects.filter(pk=snapshot.deal.pk).update(resumed_at=delays.now())


def _give_seat(snapshot: RoomSnapshot, participant: Participant) -> None:
    room = snapshot.room
    if participant.seat is None:
        if seated_namesake(snapshot, participant.main_name):
            raise _name_is_taken(participant.name)
        taken = {each.seat for each in snapshot.seated if each.kind != Participant.Kind.FILLER}
        if len(taken) >= room.most_seats:
            raise Refusal(
                say("All {seats} seats are taken. You can still watch.", seats=room.most_seats)
            )
        participant.seat = next(seat for seat in count() if seat not in taken)
    # This locks the league before any participant. Making a player anonymous locks in the same
    # order, so the two cannot deadlock.
    rooms.notify_league(room)
    bot_seats.fillers(room).update(seat=None)
    participant.save(update_fields=["seat", "is_absent"] if participant.pk else None)
    bot_seats.fill_table(room)


def _free_hue(snapshot: RoomSnapshot) -> int:
    used = [each.hue for each in snapshot.seated]
    return min(range(HUES), key=used.count)
