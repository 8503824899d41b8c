"""New deals as the rows that store them. Only `recording.record` inserts these."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID, uuid4

from django.utils import timezone

from league.models import Attendance, Deal, Hand, Import, Night, Player
from league.results import bulk
from league.results.validation import NewDeal


class DealRows(NamedTuple):
    # The import that brings them, or else their night.
    owner: Import | Night
    ids: Sequence[int]
    deals: bulk.Rows
    hands: bulk.Rows


def of(
    deals: Sequence[NewDeal],
    *,
    source: Import | None = None,
    turns: Sequence[tuple[int, Player]] = (),
    played_at: datetime | None = None,
) -> DealRows:
    """`turns` has each deal's number at its table, and its dealer."""
    ids, nulls = bulk.reserve_ids(Deal, len(deals)), [None] * len(deals)
    # Consecutive UUIDs from a random start are just as unique, and much quicker to index.
    first_uuid = uuid4().int
    night = None if source else deals[0].night
    owner = source or night
    assert owner
    deal_rows = bulk.rows(
        Deal,
        {
            "id": ids,
            "uuid": (each.id or UUID(int=first_uuid + n) for n, each in enumerate(deals)),
            "came_with_id": (bool(source and each.id) for each in deals),
            "night": (each.night and each.night.pk for each in deals),
            "round": (each.round and each.round.pk for each in deals),
            "table": (each.table and each.table.pk for each in deals),
            "number": [number for number, _ in turns] or nulls,
            "date": (each.night.date if each.night else each.date for each in deals),
            "size": (len(each.players) for each in deals),
            "loser": (each.loser.pk for each in deals),
            "dealer": [dealer.pk for _, dealer in turns] or nulls,
            "played_at": (played_at or each.played_at for each in deals),
            "imported_as": (each.imported_as for each in deals),
            "imported_date": (each.date for each in deals),
            "is_online": (each.is_online for each in deals),
            "stood_in_for": ([who.pk for who in each.stood_in_for] or None for each in deals),
            "missed_by": ([who.pk for who in each.missed_by] or None for each in deals),
        },
        league=owner.league_id,
        source=source and source.pk,
        house_rules=night and night.house_rules,
        is_void=False,
        recorded_at=source.at if source else timezone.now(),
    )
    hands = [
        hand
        for pk, each in zip(ids, deals, strict=True)
        for hand in hands_of(
            pk, [who.pk for who in each.players], [who.pk for who in each.away], each.has_seats
        )
    ]
    return DealRows(owner, ids, deal_rows, hand_rows(hands))


HandRow = tuple[int, int, int | None, int | None]


def hands_of(deal: int, players: list[int], away: list[int], has_seats: bool) -> list[HandRow]:
    return [
        (deal, who, seat if has_seats else None, away.index(who) + 1 if who in away else None)
        for seat, who in enumerate(players)
    ]


def missing_attendances(came: set[tuple[int, int]]) -> bulk.Rows:
    """For each night and player that has none. Make and insert these under one lock."""
    for nights in bulk.in_parts(list({night for night, _ in came})):
        ticked = Attendance.objects.filter(night__in=nights).order_by()
        came = came.difference(ticked.values_list("night", "player"))
    values = [(night, player, True, False) for night, player in sorted(came)]
    return bulk.Rows(Attendance, ["night", "player", "has_left", "is_overruled"], values)


def hand_rows(hands: list[HandRow]) -> bulk.Rows:
    return bulk.Rows(Hand, ["deal", "player", "seat", "place"], hands)
