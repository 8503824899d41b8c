"""Who sits in a room: people come and go, and bots make up the numbers."""

from itertools import count

from django.db.models import QuerySet

from engine.rules import MIN_PLAYERS
from games.models import OnlineDeal, Room, Sitter
from games.models.rooms import BIRD_NAMES
from games.play import grants, pace, rooms
from games.play import scene as scenes
from games.play.grants import Grant
from games.play.scene import Setting
from league.common.errors import Refusal
from league.common.names import HUES, Name
from league.common.words import say
from league.models import Player
from league.players import services as players

# Over a room's whole life.
MOST_PEOPLE = 64
# Before the others may let a bot play someone's turn.
SECONDS_OF_GRACE = 10

BIRDS = tuple(BIRD_NAMES)


def sit(
    *,
    room: Room,
    who: Name | Player,
    kind: Sitter.Kind = Sitter.Kind.PERSON,
    vouched_by: Grant | None = None,
) -> Sitter:
    """For the next deal.

    Unless vouched for, a player sits by their own link, and a name is a visitor's even if the
    league knows it.
    """
    with rooms.changing(room) as setting:
        if room.is_lesson and setting.deal:
            raise Refusal(say("This room is someone’s lesson, so it has no seat to spare."))
        if vouched_by and room.league and isinstance(who, Name):
            who = players.add(league=room.league, names=[who], as_guests=True).everyone[0]
        sitter = Sitter(room=room, kind=kind)
        if isinstance(who, Player):
            # Not `who.person`, so that the seat follows the link if a merge is undone.
            sitter.player, sitter.grant = who, vouched_by or grants.of_link(who)
            earlier = own_place(setting, who)
            if earlier and vouched_by and setting.has_access(earlier):
                raise Refusal(say("{name} already has a place in this room.", name=who.person))
        elif setting.room.is_locked:
            raise Refusal(say("This table is locked. Ask someone at the table to unlock it."))
        else:
            sitter.typed_name = str(who)
            earlier = _namesake_who_left(setting, sitter)
        if earlier:
            return _take_over(earlier, sitter)
        if sum(not each.bot for each in setting.sitters.values()) >= MOST_PEOPLE:
            raise Refusal(
                say("{number} people have sat in this room. Open a new one.", number=MOST_PEOPLE)
            )
        sitter.hue = sitter.player.person.hue if sitter.player else _free_hue(setting)
        _seat(setting, sitter)
        return sitter


def _namesake_who_left(setting: Setting, newcomer: Sitter) -> Sitter | None:
    """One who only ever gave a name, and holds no cards, can be anyone who gives it again."""
    for each in setting.sitters.values():
        if each.seat is None and each.is_visitor and each.main_name.key == newcomer.main_name.key:
            return each
    return None


def own_place(setting: Setting, player: Player) -> Sitter | None:
    """After a merge they may have two. Then it is one with a seat, and by this very entry."""
    sitters = setting.sitters.values()
    theirs = [each for each in sitters if each.player and each.player.person == player.person]
    return min(theirs, key=lambda each: (each.seat is None, each.player != player), default=None)


def _take_over(earlier: Sitter, newcomer: Sitter) -> Sitter:
    """The old device loses the seat, so nobody can look at a hand unnoticed."""
    Sitter.objects.filter(pk=earlier.pk).update(
        key=newcomer.key, kind=newcomer.kind, player=newcomer.player, grant=newcomer.grant
    )
    come_back(sitter=earlier)
    return Sitter.objects.get(pk=earlier.pk)


def come_back(*, sitter: Sitter) -> None:
    with rooms.changing(sitter.room) as setting:
        require_access(setting, sitter)
        sitter = setting.sitters[sitter.pk]
        if sitter.is_absent or sitter.seat is None:
            sitter.is_absent = False
            _seat(setting, sitter)
            resume(setting)


def step_away(*, sitter: Sitter) -> None:
    """A bot plays the rest of their deal. Their seat is kept until it ends."""
    with rooms.changing(sitter.room) as setting:
        Sitter.objects.filter(pk=sitter.pk).update(is_absent=True)
        if setting.is_playing and sitter in setting.lineup:
            resume(setting)
        else:
            Sitter.objects.filter(pk=sitter.pk).update(seat=None)
            arrange(setting.room)


def go_on_without(*, sitter: Sitter, by: Sitter) -> None:
    """During a deal, only once the table has been waiting for them."""
    now = scenes.read(by.room.code)
    require_seated(now.setting, by)
    if sitter.bot:
        raise Refusal(say("A bot never keeps anyone waiting."))
    if now.setting.is_playing and sitter in now.setting.lineup:
        is_awaited = now.turn == now.setting.seat_in_deal(sitter)
        if not is_awaited or 0 <= pace.now() - now.waited_since < SECONDS_OF_GRACE:
            raise Refusal(say("The table is not waiting for {name} just now.", name=sitter))
    step_away(sitter=sitter)


def resize(*, seats: int, by: Sitter) -> None:
    """By adding or taking away bots, from the next deal on."""
    with rooms.changing(by.room) as setting:
        require_seated(setting, by)
        room = setting.room
        if not MIN_PLAYERS <= seats <= room.most_seats:
            raise Refusal(
                say(
                    "This table seats {fewest} to {most}.", fewest=MIN_PLAYERS, most=room.most_seats
                )
            )
        room.fewest_seats = seats
        room.save(update_fields=["fewest_seats"])
        arrange(room)


def invite_bots(room: Room, bots: list[str]) -> None:
    """They take the last seats, and keep them."""
    for seat, bot in enumerate(bots, room.fewest_seats - len(bots)):
        _new_bot(room, Sitter.Kind.BOT, bot, seat)


def invite_double(room: Room, seat: int, original: Sitter) -> None:
    """The bot in this seat keeps it, and looks like someone from another room."""
    # A league's visitor may be made anonymous, and a copy of their name here would not be found.
    is_a_leagues_visitor = original.pk and original.room.league_id and original.is_visitor
    name = {} if is_a_leagues_visitor else {"typed_name": original.typed_name}
    _fillers(room).filter(seat=seat).update(
        kind=Sitter.Kind.BOT,
        bot=original.bot or room.level,
        player=original.player,
        hue=original.hue,
        **name,
    )


def require_access(setting: Setting, sitter: Sitter) -> None:
    """A key is checked before the room is locked, and its seat may have ended since."""
    if not setting.has_access(sitter):
        raise Refusal(say("This device has no seat here."))


def require_seated(setting: Setting, sitter: Sitter) -> None:
    require_access(setting, sitter)
    if setting.sitters[sitter.pk].seat is None:
        raise Refusal(say("Only those at the table can do that. Sit down first."))


def resume(setting: Setting) -> None:
    if setting.deal:
        OnlineDeal.objects.filter(pk=setting.deal.pk).update(resumed_at=pace.now())


def arrange(room: Room) -> None:
    """Number the seats without gaps, moving as few as can be, and give the empty ones to bots."""
    _fillers(room).update(seat=None)
    staying = list(room.sitters.exclude(seat=None))
    size = max(room.fewest_seats, len(staying))
    free = sorted(set(range(size)) - {each.seat for each in staying})
    for sitter in staying:
        if (sitter.seat or 0) >= size:
            Sitter.objects.filter(pk=sitter.pk).update(seat=free.pop(0))
    spare = list(_fillers(room))
    # From the last seat, since people sit down from the first.
    for seat in reversed(free):
        if spare:
            Sitter.objects.filter(pk=spare.pop(0).pk).update(seat=seat)
        else:
            _new_bot(room, Sitter.Kind.FILLER, room.level, seat)


def _seat(setting: Setting, sitter: Sitter) -> None:
    room = setting.room
    if sitter.seat is None:
        if sitter.main_name.key in {each.main_name.key for each in setting.seated if not each.bot}:
            raise Refusal(
                say(
                    "{name} is already here. If that is you, go back to the browser where you sat "
                    "down, or have the others mark you as not here. If not, add a nickname.",
                    name=sitter,
                ),
                field="name",
            )
        taken = {each.seat for each in setting.seated if each.kind != Sitter.Kind.FILLER}
        if len(taken) >= room.most_seats:
            raise Refusal(
                say("All {seats} seats are taken. You can still watch.", seats=room.most_seats)
            )
        sitter.seat = next(seat for seat in count() if seat not in taken)
    # First, as making a player anonymous also takes the league's lock before any sitter's.
    rooms.tell_league(room)
    _fillers(room).update(seat=None)
    sitter.save(update_fields=["seat", "is_absent"] if sitter.pk else None)
    arrange(room)


def _fillers(room: Room) -> QuerySet[Sitter]:
    return room.sitters.filter(kind=Sitter.Kind.FILLER)


def _new_bot(room: Room, kind: Sitter.Kind, bot: str, seat: int) -> None:
    number = room.sitters.exclude(bot="").count()
    name, hue = BIRDS[number % len(BIRDS)], (HUES - 1 - number) % HUES
    room.sitters.create(kind=kind, bot=bot, seat=seat, typed_name=name, hue=hue)


def _free_hue(setting: Setting) -> int:
    used = [each.hue for each in setting.seated]
    return min(range(HUES), key=used.count)
