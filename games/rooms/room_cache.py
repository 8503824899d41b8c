"""Reading a room's state, once for each version of its topics."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import OuterRef, Subquery
from django.http import Http404

from games.models import OnlineDeal, OnlineMove, Participant, Room
from games.rooms import night_key_cache
from games.rooms.room_state import RoomState, StoredMove
from games.rooms.snapshot import PARTICIPANT_RELATIONS, RoomSnapshot, stored_rooms
from league.common.caching import fillable_cache
from league.models import Night
from league.realtime import topics
from league.realtime.topics import Versions


def in_room(code: str) -> str:
    """The topic that every change to the room announces, including a move."""
    return f"room:{code}"


def whole_room(code: str) -> str:
    """The topic that every change announces except an ordinary move."""
    return f"whole-room:{code}"


def own_topics(code: str) -> list[str]:
    return [in_room(code), whole_room(code)]


def topics_of(code: str) -> list[str]:
    """A room in a league also follows whatever decides its players, rules and results."""
    return [*own_topics(code), *_league_topics_of(code)]


def read(code: str, versions: Versions | None = None) -> RoomState:
    """The room, at least as new as `versions`, which default to the current. Raises `Http404`."""
    names = topics_of(code)
    if versions is None or not versions.keys() >= set(names):
        versions = topics.versions(names)
    any_change, *others = (versions[name] for name in names)
    snapshot = _snapshot(code, *others)
    if snapshot.room.is_closed:
        raise Http404
    return _state(snapshot, any_change)


def read_ahead(night: Night, tables: Collection[Room]) -> None:
    """Cache a night's rooms, in the few queries that `read` would take for each of them."""
    for room in tables:
        assert room.table_id
        names = _topics_of_a_table(night.league_id, night.pk, room.table_id)
        _league_topics_of.fill(room.code, result=names)
    wanted = {name for room in tables for name in topics_of(room.code)}
    versions = topics.versions({*wanted, *night_key_cache.topics_of(night)})
    keys, current_round = night_key_cache.read(night, versions), night.current_round()

    # In the same order as `RoomSnapshot.of`.
    rooms = stored_rooms().in_bulk([room.pk for room in tables])
    latest = OnlineDeal.objects.filter(room=OuterRef("room")).reverse().values("pk")[:1]
    latest_deals = OnlineDeal.objects.filter(room__in=rooms, pk=Subquery(latest))
    deals = {each.room_id: each for each in latest_deals}
    participants = defaultdict(list)
    for each in Participant.objects.filter(room__in=rooms).select_related(*PARTICIPANT_RELATIONS):
        participants[each.room_id].append(each)
    moves = defaultdict(list)
    rows = OnlineMove.objects.filter(deal__in=deals.values()).order_by("ply")
    for deal_id, *move in rows.values_list("deal", *StoredMove._fields):
        moves[deal_id].append(StoredMove._make(move))

    for pk, room in rooms.items():
        deal = deals.get(pk)
        if deal:
            deal.room = room
        for participant in participants[pk]:
            participant.room = room
        snapshot = RoomSnapshot(room, deal, participants[pk], keys)
        snapshot.is_round_over = current_round != room.round
        any_change, *others = (versions[name] for name in topics_of(room.code))
        if _snapshot.fill(room.code, *others, result=snapshot) is snapshot:
            state = RoomState(snapshot, tuple(moves[deal.pk]) if deal else ())
            _state.fill(snapshot, any_change, result=state)


def _topics_of_a_table(league: int, night: int, table: int) -> tuple[str, ...]:
    # Not every change in the league, or each result would refresh a hundred other tables.
    of_the_league = topics.whole_league(league), topics.devices(league)
    return *of_the_league, topics.whole_night(night), topics.at_table(table)


@fillable_cache(maxsize=4096)
def _league_topics_of(code: str) -> tuple[str, ...]:
    ids = Room.objects.values_list("league", "night", "table")
    if (row := ids.filter(code=code).first()) is None:
        raise Http404
    league, night, table = row
    if table:
        return _topics_of_a_table(league, night, table)
    # A game against bots may be in no league, but follows its player's, for their name and phones.
    seats = Participant.objects.filter(room__code=code, bot="", player__isnull=False)
    followed = league or seats.values_list("player__league", flat=True).first()
    return (topics.in_league(followed),) if followed else ()


@fillable_cache(maxsize=512)
def _snapshot(code: str, *versions: str) -> RoomSnapshot:
    return RoomSnapshot.of(code)


@fillable_cache(maxsize=512)
def _state(snapshot: RoomSnapshot, version: str) -> RoomState:
    moves = snapshot.deal.moves.values_list(*StoredMove._fields) if snapshot.deal else ()
    return RoomState(snapshot, tuple(map(StoredMove._make, moves)))
