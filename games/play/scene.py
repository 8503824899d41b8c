"""A room as it stands, worked out once for each version of its topics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from secrets import compare_digest
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from engine import Action, Rules
from games.models import OnlineDeal, OnlineMove, Room, Sitter
from games.play import bot_names, grants
from games.play import position as positions
from games.play.position import Opening, Position
from league.common import prepared
from league.models import Deal, League, Player
from league.news import topics
from league.news.topics import Versions
from league.results import online


def in_room(code: str) -> str:
    """The topic for any change."""
    return f"room:{code}"


def whole_room(code: str) -> str:
    """For more than a move."""
    return f"whole-room:{code}"


def topics_of(code: str) -> list[str]:
    """A league's also shows that league's players, tonight's rules and what became of its deals."""
    league = _league_of(code)
    return [in_room(code), whole_room(code), *([topics.in_league(league)] if league else [])]


def opening_of(deal: OnlineDeal, room: Room) -> Opening:
    return Opening(
        seed=int(deal.seed, 16),
        rules=deal.rules,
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
        bot_names.keep_apart(self.sitters.values())
        self.lineup = [self.sitters[pk] for pk in self.deal.lineup] if self.deal else []
        by_seat = {each.seat: each for each in self.sitters.values() if each.seat is not None}
        self.seated = [by_seat[seat] for seat in sorted(by_seat)]

    @property
    def is_playing(self) -> bool:
        return self.deal is not None and not self.deal.is_over

    @property
    def league(self) -> League | None:
        """The one for which its deals may count."""
        return None if self.room.is_lesson else self.room.league

    @cached_property
    def next_rules(self) -> Rules:
        """One of tonight's tables follows a change of tonight's rules from its next deal."""
        night = self.room.night
        is_tonight = self.league and night and night == online.night_to_join(self.league)
        return night.rules if night and is_tonight else self.room.rules

    @property
    def rules(self) -> Rules:
        """Those of the deal on the table, or else of the first."""
        return self.deal.rules if self.deal else self.next_rules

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
        losses: Counter[int] = Counter()
        # A later deal may have sitters who came after these were read.
        deals = self.room.deals.filter(number__lte=self.deal.number if self.deal else 0)
        for uuid, lineup, finishers in deals.values_list("uuid", "lineup", "finishers"):
            if finishers:
                seat = self.seat_lost_in_league(uuid, lineup)
                losses[lineup[finishers[-1] if seat is None else seat]] += 1
        return losses

    @cached_property
    def league_losers(self) -> dict[UUID, Player]:
        """Of the room's deals that are in the league's results now, after any corrections."""
        if self.league is None:
            return {}
        deals = Deal.objects.filter(league=self.league, uuid__in=self.room.deals.values("uuid"))
        losers = dict(deals.counted().values_list("uuid", "loser"))
        players = Player.objects.in_bulk(set(losers.values()))
        return {uuid: players[pk] for uuid, pk in losers.items()}

    def seat_lost_in_league(self, deal: UUID, lineup: Sequence[int]) -> int | None:
        loser = self.league_losers.get(deal)
        players = (self.sitters[pk].player for pk in lineup if loser)
        return next((n for n, each in enumerate(players) if each and each.person == loser), None)

    @cached_property
    def _valid_grants(self) -> set[str]:
        given = {each.grant for each in self.sitters.values()}
        return grants.still_valid(given, self.room.league) if self.room.league else set()

    def has_access(self, sitter: Sitter) -> bool:
        """A visitor needs only the room's code. A player needs a grant that is still valid."""
        sitter = self.sitters[sitter.pk]
        if sitter.bot or (sitter.is_visitor and not sitter.grant):
            return True
        return sitter.grant in self._valid_grants

    @cached_property
    def lapsed(self) -> list[Sitter]:
        """Those who have lost access, and whom the table has not yet let go."""
        without = (each for each in self.sitters.values() if not self.has_access(each))
        return [each for each in without if each.grant != grants.ENDED or not each.is_absent]

    def holder_of(self, key: str) -> Sitter | None:
        sitter = self._given(key)
        return sitter if sitter and self.has_access(sitter) else None

    def has_ended(self, key: str) -> bool:
        """Whether this key held a seat, by a link or an account that no longer works."""
        sitter = self._given(key)
        return sitter is not None and not self.has_access(sitter)

    def _given(self, key: str) -> Sitter | None:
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
    names = topics_of(code)
    if versions is None or not versions.keys() >= set(names):
        versions = topics.versions(names)
    any_change, *others = (versions[name] for name in names)
    setting = _setting(code, *others)
    if setting.room.is_closed:
        raise Http404
    return _scene(setting, any_change)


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
