"""Making moves: a sitter's, and those that the table makes by itself as time passes.

A move is worked out with no lock, and the database refuses a second one for its ply. No timer is
kept: whoever looks at a room first makes the moves that have fallen due.
"""

from math import inf
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.db.models import Max

from engine import Action, IllegalError
from games.models import OnlineDeal, OnlineMove, Sitter
from games.play import counting, dealing, keeping_out, pace, rooms, seating
from games.play import scene as scenes
from games.play.scene import Made, Scene
from league.common import jobs
from league.common.errors import Refusal
from league.common.words import say
from league.news import topics
from league.news.topics import Versions

By = OnlineMove.By

# Sound, but no better than an ordinary player.
STAND_IN = "steady"
# A turn clock that ran out longer ago was not being watched, or the site was down.
_SECONDS_UNWATCHED = 10


class Due(NamedTuple):
    at: float = inf
    # With none, it is the turn clock that runs out.
    by: By | None = None
    bot: str = STAND_IN


def play(*, scene: Scene, sitter: Sitter, deal: int, ply: int, move: str) -> bool:
    """False if this very move had already been made."""
    while True:
        scene = catch_up(scene)
        setting, seat = scene.setting, scene.setting.seat_in_deal(sitter)
        seating.require_access(setting, sitter)
        is_this_deal = setting.deal is not None and setting.deal.number == deal
        if not is_this_deal or ply != scene.ply:
            if _was_made(sitter, deal, ply, move):
                return False
            raise Refusal(say("Too late: the table has moved on."))
        if seat is None or not scene.legal_moves(seat):
            raise Refusal(
                say("The deal is over.") if scene.turn is None else say("It is not your turn.")
            )
        if setting.sitters[sitter.pk].is_absent:
            seating.come_back(sitter=sitter)
        elif _store(scene, _after(scene, Made(seat, move, By.SITTER, pace.now()))):
            return True
        scene = scenes.read(setting.room.code)


def look(code: str, versions: Versions | None = None) -> Scene:
    return catch_up(scenes.read(code, versions))


def catch_up(scene: Scene) -> Scene:
    """The room, once every move that is due has been made."""
    while True:
        if scene.setting.lapsed:
            keeping_out.end_lapsed_seats(scene.setting.room)
            scene = scenes.read(scene.setting.room.code)
        later, now = scene, pace.now()
        while (due := next_due(later, now)).by and due.at <= now:
            assert later.turn is not None
            move = later.ahead.position.suggestion(due.bot)
            later = _after(later, Made(later.turn, move, due.by, due.at))
        if later is not scene:
            _store(scene, later)
        elif due.at <= now:
            _run_out_of_time(scene, is_watched=now - due.at < _SECONDS_UNWATCHED)
        elif scene.setting.deal and scene.setting.deal.is_to_count:
            counting.count(scene.setting.deal)
        else:
            return scene
        scene = scenes.read(scene.setting.room.code)


def play_on_unwatched() -> None:
    """For the clock. A league's players may all get away, and go, while its bots are still in."""
    now = pace.now()
    unfinished = OnlineDeal.objects.filter(
        finishers__isnull=True, room__league__is_hidden=False, room__is_closed=False
    )
    just_left = unfinished.annotate(last=Max("moves__at")).filter(last__range=(now - 120, now - 30))
    jobs.for_each(just_left.values_list("room__code", flat=True), _play_on)


def _play_on(code: str) -> None:
    if next_due(scene := scenes.read(code), pace.now()).by:
        catch_up(scene)


def next_due(scene: Scene, now: float) -> Due:
    if scene.turn is None:
        return Due()
    room, sitter = scene.setting.room, scene.setting.lineup[scene.turn]
    is_program, has_drawn = sitter.kind == Sitter.Kind.PROGRAM, _has_just_drawn(scene)
    if sitter.bot:
        due = Due(by=By.SITTER, bot=sitter.bot)
    elif scene.position.is_picking if is_program else has_drawn:
        due = Due(by=By.TABLE)
    elif sitter.is_absent:
        due = Due(by=By.STAND_IN)
    else:
        return Due(scene.waited_since + (room.turn_seconds or inf))
    # A clock that has been set back must not stop the game.
    is_set_back = scene.waited_since > now + 1
    return due._replace(at=now if is_set_back else scene.waited_since + pace.pause(scene))


def _has_just_drawn(scene: Scene) -> bool:
    return bool(scene.made) and scene.made[-1].move == Action.DRAW


def _after(scene: Scene, made: Made) -> Scene:
    """With the offers that it lets pass."""
    passers = scene.ahead.passers
    if made.move == Action.TAKE and made.seat in passers:
        passers = passers[: passers.index(made.seat)]
    elif made.seat != scene.turn:
        raise Refusal(say("It is not your turn."))
    declines = (Made(seat, str(Action.DECLINE), By.TABLE, made.at) for seat in passers)
    try:
        return scene.then(*declines, made)
    except IllegalError as error:
        raise Refusal(str(error), field="move") from None


def _store(before: Scene, after: Scene) -> bool:
    """False if another move got there first."""
    room, deal, cards = before.setting.room, before.setting.deal, after.position.deal
    assert deal
    new = enumerate(after.made[before.ply :], before.ply)
    rows = [OnlineMove(deal_id=deal.pk, ply=ply, **made._asdict()) for ply, made in new]
    try:
        with rooms.changing(room) if cards.is_over else transaction.atomic():
            topics.announce(scenes.in_room(room.code))
            OnlineMove.objects.bulk_create(rows)
            if cards.is_over:
                dealing.finish(deal, finishers=[*cards.away, cards.loser])
    except IntegrityError:
        return False
    if cards.is_over and room.league_id:
        counting.count(deal)
    return True


def _was_made(sitter: Sitter, deal: int, ply: int, move: str) -> bool:
    since = OnlineMove.objects.filter(deal__room=sitter.room_id, deal__number=deal, ply__gte=ply)
    first = since.exclude(by=By.TABLE, move=Action.DECLINE).select_related("deal").first()
    if first is None or first.by == By.STAND_IN:
        return False
    return (first.deal.lineup[first.seat], first.move) == (sitter.pk, move)


def _run_out_of_time(scene: Scene, *, is_watched: bool) -> None:
    deal = scene.setting.deal
    assert deal
    assert scene.turn is not None
    with rooms.changing(scene.setting.room) as setting:
        is_unchanged = setting.deal and setting.deal.resumed_at == deal.resumed_at
        if not is_unchanged or deal.moves.count() != scene.ply:
            return
        if is_watched:
            seating.step_away(sitter=setting.lineup[scene.turn])
        else:
            seating.resume(setting)
