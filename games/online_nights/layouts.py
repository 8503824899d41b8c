"""An online night's seats and rooms, and how far its tables have got.

Hundreds of screens ask at once when a round starts, so all of it is cached by its topics.
"""

from collections import Counter
from functools import cached_property, lru_cache
from threading import Lock
from time import monotonic

from django.db.models import Max

from engine.rules import MIN_PLAYERS
from games.models import Room
from games.online_nights import lobby, progress
from games.rooms import room_cache
from league.live.snapshots import NightSnapshot
from league.models import Player, Table
from league.nights.knockout import stages
from league.realtime import topics
from league.realtime.topics import Versions

# So that threads wait for one reading, instead of each making its own.
_read_lock = Lock()


class Layout:
    """A night's seats and rooms, which no move or result changes."""

    def __init__(self, *, league: int, night: int) -> None:
        self.read_at = monotonic()
        self.seating = NightSnapshot(league=league, night=night).seating
        self.night, self.round = self.seating.night, self.seating.round
        self.table_of = {who.pk: each.table for each in self.seating.tables for who in each.seated}
        self.sitting_out = {who.pk for who in self.seating.sitting_out}
        rooms = Room.objects.filter(round__night=night).select_related("table")
        self.holding_cards = progress.holding_cards(self.round) if self.round else {}
        numbers = self.round.online_tables if self.round else []
        in_use = rooms.filter(round=self.round, table__number__in=numbers)
        # By the table's id, in the order of their numbers.
        self.rooms = {each.table_id: each for each in in_use.order_by("table__number")}
        self.rooms_by_id = {each.pk: each for each in self.rooms.values()}
        # These are of an earlier round, and still finishing a deal.
        self.rooms_by_id |= rooms.in_bulk(set(self.holding_cards.values()) - set(self.rooms_by_id))

    @cached_property
    def expected(self) -> list[Player]:
        return lobby.expected(self.night)

    def has_a_bot_at(self, table: Table) -> bool:
        return len(self.seating.seated_at.get(table.pk, ())) == MIN_PLAYERS - 1

    @cached_property
    def knocked_out(self) -> set[int]:
        out = self.night.attendances.filter(out_after__isnull=False)
        return set(out.values_list("player", flat=True))

    @cached_property
    def going_out(self) -> list[Player]:
        """Those who will be knocked out when this break ends."""
        is_a_break = self.round and self.round.finished_at and not self.round.is_final
        if not (is_a_break and self.night.is_knockout):
            return []
        return [each.player for each in stages.going_out(self.night).select_related("player")]


def topics_of(league: int, night: int) -> list[str]:
    return [topics.whole_league(league), topics.whole_night(night)]


def read(league: int, night: int, versions: Versions) -> Layout:
    with _read_lock:
        return _read(league, night, *(versions[name] for name in topics_of(league, night)))


@lru_cache(maxsize=16)
def _read(league: int, night: int, *versions: str) -> Layout:
    layout = Layout(league=league, night=night)
    if layout.rooms and not layout.night.is_closed:
        # Whatever changes the layout also outdates every room, and all their screens will ask.
        room_cache.read_ahead(layout.night, layout.rooms.values())
    return layout


@lru_cache(maxsize=16)
def _deals_played(layout: Layout, results_version: str) -> Counter[int]:
    return progress.deals_played(layout.round) if layout.round else Counter()


def tables_still_playing(layout: Layout, results_version: str) -> list[Table]:
    played, round = _deals_played(layout, results_version), layout.round
    length = (round and round.deals_a_table) or 0
    return [each.table for each in layout.seating.tables if played[each.table.number] < length]


@lru_cache(maxsize=16)
def last_results_at(layout: Layout, results_version: str) -> dict[int | None, float]:
    """In seconds since 1970, by the table's id."""
    assert layout.round
    by_table = layout.round.deals.counted().order_by().values_list("table")
    return {table: at.timestamp() for table, at in by_table.annotate(Max("recorded_at"))}
