"""A room as it stands, worked out once for each version of its topics."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from secrets import compare_digest
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from engine import Action
from games.models import OnlineDeal, OnlineMove, Room, Sitter
from games.play import position as positions
from games.play.position import Opening, Position
from league.common import prepared
from league.news import topics
from league.news.topics import Versions


def in_room(code: str) -> str:
    """The topic for any change."""
    return f"room:{code}"


def whole_room(code: str) -> str:
    """For more than a move."""
    return f"whole-room:{code}"


def topics_of(code: str) -> list[str]:
    """A league's has its words, its players' names, and whether it is still there."""
    league = _league_of(code)
    return [in_room(code), whole_room(code), *([topics.whole_league(league)] if league else [])]


def opening_of(deal: OnlineDeal, room: Room) -> Opening:
    return Opening(
        seed=int(deal.seed, 16),
        rules=room.rules,
        seats=len(deal.lineup),
        dealer=deal.dealer,
        has_picks=deal.has_picks,
        is_lesson=room.is_lesson,
        prelude=deal.prelude,
        prelude_moves=deal.prelude_moves,
    )


class Made(NamedTuple):
    seat: int
    move: str
    by: str
    at: float


class Setting:
    """What no move changes. It needs no engine."""

    def __init__(self, code: str) -> None:
        rooms = Room.objects.exclude(league__is_hidden=True).select_related("league", "night")
        self.room = get_object_or_404(rooms, code=code)
        # Before the sitters, who are never deleted, so that all of its lineup is among them.
        self.deal: OnlineDeal | None = self.room.deals.last()
        self.sitters = self.room.sitters.select_related("player__merge").in_bulk()
        self.lineup = [self.sitters[pk] for pk in self.deal.lineup] if self.deal else []
        by_seat = {each.seat: each for each in self.sitters.values() if each.seat is not None}
        self.seated = [by_seat[seat] for seat in sorted(by_seat)]

    @property
    def is_playing(self) -> bool:
        return self.deal is not None and not self.deal.is_over

    @property
    def has_hints(self) -> bool:
        """For one person among bots. No such deal counts for a league."""
        return sum(not each.bot for each in self.lineup) == 1 and not self.room.is_lesson

    @cached_property
    def opening(self) -> Opening:
        assert self.deal
        return opening_of(self.deal, self.room)

    @cached_property
    def losses(self) -> Counter[int]:
        """By the sitter's id."""
        played = self.room.deals.values_list("lineup", "finishers")
        return Counter(lineup[finishers[-1]] for lineup, finishers in played if finishers)

    def holder_of(self, key: str) -> Sitter | None:
        people = (each for each in self.sitters.values() if not each.bot)
        return next(
            (each for each in people if compare_digest(each.key.encode(), key.encode())), None
        )

    def seat_in_deal(self, sitter: Sitter | None) -> int | None:
        """One who sat down during a deal has no part in it."""
        return self.lineup.index(sitter) if sitter and sitter in self.lineup else None


class Ahead(NamedTuple):
    position: Position
    passers: list[int]


@dataclass(frozen=True, eq=False)
class Scene:
    setting: Setting
    made: tuple[Made, ...]

    @property
    def ply(self) -> int:
        return len(self.made)

    def is_before(self, other: "Scene") -> bool:
        return (self.setting.room.revision, self.ply) < (other.setting.room.revision, other.ply)

    @cached_property
    def position(self) -> Position:
        return positions.reached(self.setting.opening, tuple(each.move for each in self.made))

    @cached_property
    def ahead(self) -> Ahead:
        """Where play will be once every offer of a hand that needs no answer has been let pass.

        Those are stored only with the next real move. Until then, a person can still take.
        """
        position, passers = self.position, []
        while Action.DECLINE in position.legal_moves:
            assert position.turn is not None
            sitter = self.setting.lineup[position.turn]
            if sitter.kind == Sitter.Kind.PROGRAM and not sitter.is_absent:
                break
            if sitter.bot and position.suggestion(sitter.bot) == Action.TAKE:
                break
            passers.append(position.turn)
            position = position.then(str(Action.DECLINE))
        return Ahead(position, passers)

    @property
    def turn(self) -> int | None:
        return self.ahead.position.turn if self.setting.deal else None

    @property
    def waited_since(self) -> float:
        assert self.setting.deal
        return max(self.setting.deal.resumed_at, self.made[-1].at if self.made else 0)

    def legal_moves(self, seat: int | None) -> list[str]:
        if seat is None:
            return []
        own_turn = self.ahead.position.legal_moves if seat == self.turn else ()
        return [*own_turn, *[str(Action.TAKE)] * (seat in self.ahead.passers)]

    def stood_in_for(self) -> set[int]:
        return {each.seat for each in self.made if each.by == OnlineMove.By.STAND_IN}

    def then(self, *made: Made) -> "Scene":
        """Raises `IllegalError`."""
        positions.reached(self.setting.opening, (*self.position.moves, *(x.move for x in made)))
        return Scene(self.setting, self.made + made)


def read(code: str, versions: Versions | None = None) -> Scene:
    """At least as new as `versions`, or else as now. Raises `Http404`."""
    versions = versions or topics.versions(topics_of(code))
    any_change, *others = (versions[name] for name in topics_of(code))
    return _scene(_setting(code, *others), any_change)


@lru_cache(maxsize=4096)
def _league_of(code: str) -> int | None:
    return get_object_or_404(Room, code=code).league_id


@lru_cache(maxsize=512)
def _setting(code: str, *versions: str) -> Setting:
    return Setting(code)


@lru_cache(maxsize=512)
def _scene(setting: Setting, version: str) -> Scene:
    return Scene(setting, tuple(map(Made._make, _moves(setting.deal.pk) if setting.deal else ())))


@prepared.rows
def _moves(deal: int) -> QuerySet[OnlineMove, Any]:
    return OnlineMove.objects.filter(deal=deal).values_list(*Made._fields)
