"""A room as it stands, worked out once for each version of its topics."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from secrets import compare_digest
from typing import NamedTuple
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from engine import Action, Rules
from games.models import OnlineDeal, OnlineMove, Participant, Room
from games.rooms import bot_names, grants
from games.rooms import position as positions
from games.rooms.position import DealSetup, Position
from league.models import Deal, League, Player
from league.realtime import topics
from league.realtime.topics import Versions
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


def setup_of(deal: OnlineDeal, room: Room) -> DealSetup:
    return DealSetup(
        seed=int(deal.seed, 16),
        rules=deal.rules,
        seats=len(deal.lineup),
        dealer=deal.dealer,
        has_picks=deal.has_picks,
        is_lesson=room.is_lesson,
        prelude=deal.prelude,
        prelude_moves=deal.prelude_moves,
    )


class StoredMove(NamedTuple):
    seat: int
    move: str
    by: str
    at: float


class RoomSnapshot:
    """What no move changes. It needs no engine."""

    def __init__(self, code: str) -> None:
        rooms = Room.objects.exclude(league__is_hidden=True).select_related("league", "night")
        self.room = get_object_or_404(rooms, code=code)
        # Before the participants, who are never deleted, so that all of its lineup is among them.
        self.deal: OnlineDeal | None = self.room.deals.last()
        self.participants = self.room.participants.select_related("player__merge").in_bulk()
        bot_names.keep_apart(self.participants.values())
        self.lineup = [self.participants[pk] for pk in self.deal.lineup] if self.deal else []
        by_seat = {each.seat: each for each in self.participants.values() if each.seat is not None}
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
    def opening(self) -> DealSetup:
        assert self.deal
        return setup_of(self.deal, self.room)

    @cached_property
    def losses(self) -> Counter[int]:
        """By the participant's id."""
        losses: Counter[int] = Counter()
        # A later deal may have participants who came after these were read.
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
        players = (self.participants[pk].player for pk in lineup if loser)
        return next((n for n, each in enumerate(players) if each and each.person == loser), None)

    @cached_property
    def _valid_grants(self) -> set[str]:
        given = {each.grant for each in self.participants.values()}
        return grants.still_valid(given, self.room.league) if self.room.league else set()

    def has_access(self, participant: Participant) -> bool:
        """A visitor needs only the room's code. A player needs a grant that is still valid."""
        participant = self.participants[participant.pk]
        if participant.bot or (participant.is_visitor and not participant.grant):
            return True
        return participant.grant in self._valid_grants

    @cached_property
    def lapsed(self) -> list[Participant]:
        """Those who have lost access, and whom the table has not yet let go."""
        without = (each for each in self.participants.values() if not self.has_access(each))
        return [each for each in without if each.grant != grants.ENDED or not each.is_absent]

    def holder_of(self, key: str) -> Participant | None:
        participant = self._given(key)
        return participant if participant and self.has_access(participant) else None

    def has_ended(self, key: str) -> bool:
        """Whether this key held a seat, by a link or an account that no longer works."""
        participant = self._given(key)
        return participant is not None and not self.has_access(participant)

    def _given(self, key: str) -> Participant | None:
        people = (each for each in self.participants.values() if not each.bot)
        return next(
            (each for each in people if compare_digest(each.key.encode(), key.encode())), None
        )

    def seat_in_deal(self, participant: Participant | None) -> int | None:
        """One who sat down during a deal has no part in it."""
        return (
            self.lineup.index(participant) if participant and participant in self.lineup else None
        )


class AfterOffers(NamedTuple):
    position: Position
    passers: list[int]


@dataclass(frozen=True, eq=False)
class RoomState:
    snapshot: RoomSnapshot
    made: tuple[StoredMove, ...]

    @property
    def ply(self) -> int:
        return len(self.made)

    def is_before(self, other: "RoomState") -> bool:
        return (self.snapshot.room.revision, self.ply) < (other.snapshot.room.revision, other.ply)

    @cached_property
    def position(self) -> Position:
        return positions.position_after(
            self.snapshot.opening, tuple(each.move for each in self.made)
        )

    @cached_property
    def ahead(self) -> AfterOffers:
        """Where play will be once every offer of a hand that needs no answer has been let pass.

        Those are stored only with the next real move. Until then, a person can still take.
        """
        position, passers = self.position, []
        while Action.DECLINE in position.legal_moves:
            assert position.turn is not None
            participant = self.snapshot.lineup[position.turn]
            if participant.kind == Participant.Kind.PROGRAM and not participant.is_absent:
                break
            if participant.bot and position.suggestion(participant.bot) == Action.TAKE:
                break
            passers.append(position.turn)
            position = position.then(str(Action.DECLINE))
        return AfterOffers(position, passers)

    @property
    def turn(self) -> int | None:
        return self.ahead.position.turn if self.snapshot.deal else None

    @property
    def waited_since(self) -> float:
        assert self.snapshot.deal
        return max(self.snapshot.deal.resumed_at, self.made[-1].at if self.made else 0)

    def legal_moves(self, seat: int | None) -> list[str]:
        if seat is None:
            return []
        own_turn = self.ahead.position.legal_moves if seat == self.turn else ()
        return [*own_turn, *[str(Action.TAKE)] * (seat in self.ahead.passers)]

    def stood_in_for(self) -> set[int]:
        return {each.seat for each in self.made if each.by == OnlineMove.By.STAND_IN}

    def then(self, *made: StoredMove) -> "RoomState":
        """Raises `IllegalError`."""
        positions.position_after(
            self.snapshot.opening, (*self.position.moves, *(x.move for x in made))
        )
        return RoomState(self.snapshot, self.made + made)


def read(code: str, versions: Versions | None = None) -> RoomState:
    """At least as new as `versions`, or else as now. Raises `Http404`."""
    names = topics_of(code)
    if versions is None or not versions.keys() >= set(names):
        versions = topics.versions(names)
    any_change, *others = (versions[name] for name in names)
    snapshot = _snapshot(code, *others)
    if snapshot.room.is_closed:
        raise Http404
    return _state(snapshot, any_change)


@lru_cache(maxsize=4096)
def _league_of(code: str) -> int | None:
    return get_object_or_404(Room, code=code).league_id


@lru_cache(maxsize=512)
def _snapshot(code: str, *versions: str) -> RoomSnapshot:
    return RoomSnapshot(code)


@lru_cache(maxsize=512)
def _state(snapshot: RoomSnapshot, version: str) -> RoomState:
    moves = snapshot.deal.moves.values_list(*StoredMove._fields) if snapshot.deal else ()
    return RoomState(snapshot, tuple(map(StoredMove._make, moves)))
