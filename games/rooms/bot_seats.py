"""Bots in a room's seats: fillers, which make up the numbers, and those that were asked for."""

from collections.abc import Sequence

from django.db.models import QuerySet

from games.models import Participant, Room
from games.models.rooms import BIRD_NAMES
from league.common.names import HUES

BIRDS = tuple(BIRD_NAMES)


def fill_table(room: Room) -> None:
    """Number the seats without gaps, moving as few as can be, and give the empty ones to bots."""
    fillers(room).update(seat=None)
    staying = list(room.participants.exclude(seat=None))
    size = max(room.fewest_seats, len(staying))
    free = sorted(set(range(size)) - {each.seat for each in staying})
    for participant in staying:
        if (participant.seat or 0) >= size:
            Participant.objects.filter(pk=participant.pk).update(seat=free.pop(0))
    spare = list(fillers(room))
    # From the last seat, since people sit down from the first.
    for seat in reversed(free):
        if spare:
            Participant.objects.filter(pk=spare.pop(0).pk).update(seat=seat)
        else:
            _new_bot(room, Participant.Kind.FILLER, room.bot, seat)


def seat_bots(room: Room, bots: Sequence[str]) -> None:
    """Put these bots in the last seats. Unlike fillers, they never give way to a person."""
    for seat, bot in enumerate(bots, room.fewest_seats - len(bots)):
        _new_bot(room, Participant.Kind.BOT, bot, seat)


def seat_lookalike_bot(room: Room, seat: int, original: Participant) -> None:
    """Make this seat's filler a permanent bot, with the name and colour of `original`."""
    # A league's visitor may be made anonymous, and a copy of their name here would not be found.
    is_league_visitor = original.pk and original.room.league_id and original.is_visitor
    name = {} if is_league_visitor else {"typed_name": original.typed_name}
    fillers(room).filter(seat=seat).update(
        kind=Participant.Kind.BOT,
        bot=original.bot or room.bot,
        player=original.player,
        hue=original.hue,
        **name,
    )


def fillers(room: Room) -> QuerySet[Participant]:
    return room.participants.filter(kind=Participant.Kind.FILLER)


def _new_bot(room: Room, kind: Participant.Kind, bot: str, seat: int) -> None:
    number = room.participants.exclude(bot="").count()
    name, hue = BIRDS[number % len(BIRDS)], (HUES - 1 - number) % HUES
    room.participants.create(kind=kind, bot=bot, seat=seat, typed_name=name, hue=hue)
