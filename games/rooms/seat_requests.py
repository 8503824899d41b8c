"""Letting someone back into their seat from another browser, on nothing but their word.

A name is no secret, so anyone could ask in order to see a hand. Hence:

- one of those who were dealt in must say yes, unless the others are all bots;
- the browser that has the seat is asked too, and has time to say no, or simply to play a card;
- that browser loses the seat, and the whole table is told who said yes.
"""

from enum import StrEnum

from django.utils.crypto import constant_time_compare

from games.models import OnlineMove, Participant, SeatRequest
from games.rooms import delays, grants, seating
from games.rooms import services as rooms
from games.rooms.snapshot import RoomSnapshot
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Device

SECONDS_TO_OBJECT = 15
SECONDS_UNTIL_EXPIRED = 300


class Status(StrEnum):
    UNANSWERED = "unanswered"
    # It needs no further yes, but the browser that has the seat may still object.
    NEARLY_READY = "nearly_ready"
    READY = "ready"
    GRANTED = "granted"
    ENDED = "ended"

    @property
    def is_waiting(self) -> bool:
        return self in (Status.UNANSWERED, Status.NEARLY_READY)


def may_ask(snapshot: RoomSnapshot, participant: Participant, device: Device | None) -> bool:
    """A league player's seat is only for a phone that has joined under their name."""
    if participant.bot or participant.seat is None or snapshot.room.is_lesson or snapshot.night:
        return False
    if participant.player:
        return device is not None and device.person == participant.player.person
    return not snapshot.room.is_locked


def ask(*, participant: Participant, device: Device | None = None) -> SeatRequest:
    with rooms.locked_room(participant.room) as snapshot:
        participant = snapshot.participants[participant.pk]
        if not may_ask(snapshot, participant, device):
            raise Refusal(say("You cannot ask for that seat now."))
        SeatRequest.objects.filter(participant=participant).delete()
        return SeatRequest.objects.create(
            participant=participant,
            device=device if participant.player else None,
            asked_at=delays.now(),
        )


def in_room(snapshot: RoomSnapshot) -> list[SeatRequest]:
    everyone = snapshot.participants.values()
    return [each.seat_request for each in everyone if hasattr(each, "seat_request")]


def waiting_in(snapshot: RoomSnapshot) -> list[SeatRequest]:
    return [each for each in in_room(snapshot) if status_of(snapshot, each).is_waiting]


def with_key(snapshot: RoomSnapshot, key: str) -> SeatRequest | None:
    matches = (each for each in in_room(snapshot) if constant_time_compare(each.key, key))
    return next(matches, None)


def status_of(snapshot: RoomSnapshot, request: SeatRequest) -> Status:
    participant = snapshot.participants[request.participant_id]
    waited = delays.now() - request.asked_at
    if request.granted_at is not None:
        return Status.GRANTED if participant.key == request.key else Status.ENDED
    if waited > SECONDS_UNTIL_EXPIRED or not may_ask(snapshot, participant, request.device):
        return Status.ENDED
    if request.approved_by_id == participant.pk:
        return Status.READY
    if _has_played_since(snapshot, participant, request.asked_at):
        return Status.ENDED
    # A program may not know to object, so its silence is no answer.
    is_alone = participant.kind == Participant.Kind.PERSON and not _others(snapshot, participant)
    if not (request.approved_by_id or is_alone):
        return Status.UNANSWERED
    return Status.READY if waited >= SECONDS_TO_OBJECT else Status.NEARLY_READY


def _has_played_since(snapshot: RoomSnapshot, participant: Participant, since: float) -> bool:
    seat = snapshot.seat_in_deal(participant)
    if snapshot.deal is None or seat is None:
        return False
    own_moves = snapshot.deal.moves.filter(seat=seat, by=OnlineMove.By.PARTICIPANT)
    return own_moves.filter(at__gt=since).exists()


def _others(snapshot: RoomSnapshot, participant: Participant) -> list[Participant]:
    """Anyone can sit down during a deal, so only those who were dealt in decide about a hand."""
    table = snapshot.lineup if snapshot.is_dealt_in(participant) else snapshot.seated
    return [each for each in table if not each.bot and each != participant]


def may_answer(snapshot: RoomSnapshot, request: SeatRequest, by: Participant) -> bool:
    participant = snapshot.participants[request.participant_id]
    return by == participant or by in _others(snapshot, participant)


def answer(*, number: int, approve: bool, by: Participant) -> None:
    with rooms.locked_room(by.room) as snapshot:
        seating.require_seated(snapshot, by)
        request = next((each for each in waiting_in(snapshot) if each.number == number), None)
        if request is None:
            raise Refusal(say("That phone is no longer waiting for an answer."))
        if not may_answer(snapshot, request, by):
            raise Refusal(say("Only those who are playing this deal can answer."))
        stored = SeatRequest.objects.filter(pk=request.pk)
        if approve:
            stored.update(approved_by=by)
        else:
            stored.delete()


def take_seat(*, request: SeatRequest, kind: Participant.Kind) -> Participant:
    """Move the seat to whoever asked, once that is allowed. It is safe to repeat."""
    with rooms.locked_room(request.participant.room) as snapshot:
        participant = snapshot.participants[request.participant_id]
        current = with_key(snapshot, request.key)
        status = status_of(snapshot, current) if current else Status.ENDED
        if status == Status.GRANTED:
            return participant
        if status.is_waiting:
            raise Refusal(say("The table has not let you back in yet."))
        if status == Status.ENDED:
            raise Refusal(say("The answer was no, or nobody answered in time."))
        SeatRequest.objects.filter(pk=request.pk).update(granted_at=delays.now())
        newcomer = Participant(key=request.key, kind=kind)
        if device := request.device:
            newcomer.player, newcomer.grant = device.player, grants.of_device(device)
        return seating.take_over(participant, newcomer)
