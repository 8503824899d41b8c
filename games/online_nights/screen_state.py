"""What each viewer of an online night sees: the lobby, their own table, or one that they watch."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from math import inf
from typing import NamedTuple

from django.http import Http404
from django.shortcuts import get_object_or_404

from games.models import NightKey, Participant, Room
from games.online_nights import layouts, progress
from games.online_nights.layouts import Layout
from games.rooms import delays, moves, night_key_cache, room_cache
from games.rooms.room_state import RoomState
from games.rooms.snapshot import RoomSnapshot
from league.models import Night, Player
from league.realtime import topics
from league.realtime.subscriptions import Priority
from league.realtime.topics import Versions

# How long a watcher who has chosen no table stays at one that has finished.
SECONDS_TO_SEE_WHO_LOST = 8


class Role(StrEnum):
    IN_THE_LOBBY = auto()
    # At their own table, which has deals left to play.
    SEATED = auto()
    FINISHED = auto()
    SITTING_OUT = auto()
    KNOCKED_OUT = auto()
    IN_PERSON = auto()
    # One of the league's players, who is not at this night.
    NOT_PLAYING = auto()
    # A player whose key is on another phone.
    ELSEWHERE = auto()
    VISITOR = auto()


class Viewer(NamedTuple):
    key: str = ""
    # Whom the browser is signed in as. A stream does not know.
    player: Player | None = None
    # The id of a room that they chose to watch.
    watches: int | None = None


@dataclass(frozen=True)
class ScreenState:
    """Two are equal if a screen would show them alike."""

    layout: Layout
    role: Role
    player: Player | None
    key: NightKey | None
    state: RoomState | None
    is_here_to_watch: bool
    # The version of whatever else the screen shows: arrivals in the lobby, or the night's results.
    version: str

    @property
    def room(self) -> Room | None:
        return self.state.snapshot.room if self.state else None

    @property
    def participant(self) -> Participant | None:
        """None for a watcher, so that no hand is sent."""
        is_own = self.role in (Role.SEATED, Role.FINISHED)
        return (
            self.state.snapshot.holder_of(self.key.key)
            if is_own and self.state and self.key
            else None
        )

    @property
    def topics(self) -> dict[str, Priority]:
        night = self.layout.night
        wanted = dict.fromkeys(night_key_cache.topics_of(night), Priority.USUAL)
        if self.role != Role.SEATED:
            wanted[topics.in_night(night.pk)] = Priority.CALM if self.key else Priority.FIRST
        of_the_room = room_cache.topics_of(self.room.code) if self.room else []
        first = [*layouts.topics_of(night.league_id, night.pk), *of_the_room]
        return wanted | dict.fromkeys(first, Priority.FIRST)

    def moves_on_at(self, now: float) -> float:
        """When a watcher may be taken to another table although nothing has changed."""
        if self.room is None or self.role == Role.SEATED:
            return inf
        ended_at = layouts.last_results_at(self.layout, self.version).get(self.room.table_id, 0)
        at = ended_at + SECONDS_TO_SEE_WHO_LOST
        return at if now < at else inf

    def is_before(self, other: "ScreenState") -> bool:
        if self.layout.read_at < other.layout.read_at:
            return True
        is_same_room = self.room is not None and self.room == other.room
        return bool(
            is_same_room and self.state and other.state and self.state.is_before(other.state)
        )


def read(night: int, viewer: Viewer, known: Versions) -> ScreenState:
    """`known` has any versions that the caller has heard of. Raises `Http404`."""
    league = _league_of(night)
    names = [
        *layouts.topics_of(league, night),
        night_key_cache.topic_of(night),
        topics.devices(league),
    ]
    versions = _complete(known, names)
    layout = layouts.read(league, night, versions)
    if not layout.night.has_online_play:
        raise Http404
    key = night_key_cache.read(layout.night, versions).in_use.get(viewer.key)
    player = key.player.person if key else viewer.player
    chosen = layout.rooms_by_id.get(viewer.watches or 0)
    if layout.round is None or layout.night.is_closed:
        role = _role_in_the_lobby(layout, player, key)
        return ScreenState(
            layout, role, player, key, None, False, versions[night_key_cache.topic_of(night)]
        )
    role, own = _role_and_table(layout, player, key, versions)
    if role == Role.SEATED:
        return ScreenState(layout, role, player, key, own, False, "")
    results = _complete(known, [topics.in_night(night)])[topics.in_night(night)]
    if own is None or chosen:
        room = chosen or _room_to_watch(layout, results)
        own = moves.read_and_catch_up(room.code, versions) if room else None
    return ScreenState(layout, role, player, key, own, viewer.watches is not None, results)


def played_at(snapshot: RoomSnapshot) -> int:
    """How many of the round's deals this room's table has finished."""
    return _played_at(snapshot) if snapshot.has_finished_a_deal else 0


@lru_cache(maxsize=512)
def _played_at(snapshot: RoomSnapshot) -> int:
    round, table = snapshot.room.round, snapshot.room.table
    assert round
    assert table
    return progress.deals_played(round, table)[table.number]


def _role_in_the_lobby(layout: Layout, player: Player | None, key: NightKey | None) -> Role:
    if player is None:
        return Role.VISITOR
    if player not in layout.expected:
        return Role.NOT_PLAYING
    return Role.IN_THE_LOBBY if key else Role.ELSEWHERE


def _role_and_table(
    layout: Layout, player: Player | None, key: NightKey | None, versions: Versions
) -> tuple[Role, RoomState | None]:
    if player is None:
        return Role.VISITOR, None
    if key is None:
        return Role.ELSEWHERE, None
    table = layout.table_of.get(player.pk)
    room = layout.rooms.get(table.pk) if table else None
    earlier = layout.rooms_by_id.get(layout.holding_cards.get(player.pk, 0))
    if earlier and earlier != room:
        # They have been moved, or the round has changed, in the middle of their deal.
        state = moves.read_and_catch_up(earlier.code, versions)
        if state.snapshot.is_dealt_in(state.snapshot.holder_of(key.key)):
            return Role.SEATED, state
    if room and layout.round:
        state = moves.read_and_catch_up(room.code, versions)
        has_deals_left = played_at(state.snapshot) < (layout.round.deals_a_table or 0)
        is_seated = has_deals_left or state.snapshot.is_playing
        return (Role.SEATED if is_seated else Role.FINISHED), state
    if table:
        return Role.IN_PERSON, None
    if player.pk in layout.sitting_out:
        return Role.SITTING_OUT, None
    return (Role.KNOCKED_OUT if player.pk in layout.knocked_out else Role.NOT_PLAYING), None


def _room_to_watch(layout: Layout, results_version: str) -> Room | None:
    """The first that is still playing or has only just finished, or else the last to finish."""
    playing = {each.pk for each in layouts.tables_still_playing(layout, results_version)}
    ended_at, now = layouts.last_results_at(layout, results_version), delays.now()
    for table, room in layout.rooms.items():
        if table in playing or now < ended_at.get(table, 0) + SECONDS_TO_SEE_WHO_LOST:
            return room
    return max(layout.rooms.values(), key=lambda each: ended_at.get(each.table_id, 0), default=None)


def _complete(known: Versions, names: list[str]) -> Versions:
    """The known versions if they cover these topics, or else with the topics' current ones."""
    return known if known.keys() >= set(names) else known | topics.versions(names)


@lru_cache(maxsize=256)
def _league_of(night: int) -> int:
    return get_object_or_404(Night, pk=night).league_id
