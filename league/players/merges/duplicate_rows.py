"""The rows that a merge cannot keep, because both entries have the like."""

from collections.abc import Collection
from typing import Any, TypedDict

from league.models import Attendance, Merge, Night, Player, Round, Seat, Wish
from league.nights.rounds import seats
from league.players.merges import copied_details
from league.seating import placing

Values = dict[str, Any]

_PRESENCE = ("has_left", "out_after", "is_overruled")
_SEAT_FIELDS = ("player_id", "round_id", "table_id", "position", "arrived_after")


class SetAside(TypedDict):
    # Each has a `night_id`, and the `source`'s and the `target`'s presence there.
    attendances: list[Values]
    seats: list[Values]
    wishes: list[Values]
    # Where the target kept a seat of their own, which no undo gives to the source.
    targets_rounds: list[int]
    # Seats beside the source's, whose players are dealt in at once if that leaves too few.
    latecomers: list[Values]
    # See `lending`.
    lent: list[str]


def take(source: Player, target: Player) -> SetAside:
    """Deletes them, and returns what `put_back` needs."""
    attendances = []
    for theirs in source.attendances.filter(night__attendances__player=target):
        ours = target.attendances.get(night=theirs.night_id)
        attendances.append(
            {"night_id": theirs.night_id, "source": _presence(theirs), "target": _presence(ours)}
        )
        if _how_far_gone(theirs) < _how_far_gone(ours):
            target.attendances.filter(pk=ours.pk).update(**_presence(theirs))
        theirs.delete()

    # Of two places in a round, one at a table is kept before a turn to sit out.
    idle_seats = target.seats.filter(
        table=None, round__in=source.seats.exclude(table=None).values("round")
    )
    doubled = source.seats.filter(round__seats__player=target).exclude(
        round__in=idle_seats.values("round")
    )
    doubled_seats = Seat.objects.filter(pk__in=[seat.pk for seat in (*idle_seats, *doubled)])
    latecomers = Seat.objects.filter(
        seats.is_waiting(),
        round__in=doubled_seats.values("round"),
        table__in=doubled_seats.values("table"),
    )
    wished = {wish.subject for wish in Wish.objects.naming(target)}
    idle = [
        wish.pk
        for wish in Wish.objects.naming(source)
        if target.pk in wish.subject.players or wish.subject.renamed(source.pk, target.pk) in wished
    ]
    idle_wishes = Wish.objects.filter(pk__in=idle)
    taken = SetAside(
        attendances=attendances,
        seats=[*map(dict, doubled_seats.values(*_SEAT_FIELDS))],
        wishes=[*map(dict, idle_wishes.values())],
        targets_rounds=[seat.round_id for seat in target.seats.exclude(pk__in=doubled_seats)],
        latecomers=[*map(dict, latecomers.values("id", "arrived_after"))],
        lent=copied_details.lend(source, target),
    )
    doubled_seats.delete()
    idle_wishes.delete()
    return taken


def nights_stood_in(merge: Merge) -> list[int]:
    """Where the target is still playing only because the source was."""
    now = {each.night_id: _presence(each) for each in merge.target.attendances.all()}
    return [
        each["night_id"]
        for each in merge.set_aside["attendances"]
        if each["target"] != each["source"] == now.get(each["night_id"])
    ]


def put_back(merge: Merge, stood_in_at: Collection[int]) -> None:
    """As far as the nights, rounds and people that they belong to still exist."""
    taken: SetAside = merge.set_aside
    source, league = merge.source, merge.source.league
    copied_details.take_back(source, merge.target, taken["lent"])
    for values in taken["seats"]:
        round = Round.objects.filter(pk=values["round_id"]).first()
        if round and _has_room(round, values["table_id"]):
            Seat.objects.update_or_create(
                round=round, player_id=values["player_id"], defaults=values
            )
    for values in taken["latecomers"]:
        Seat.objects.filter(pk=values["id"]).update(arrived_after=values["arrived_after"])
    for values in taken["attendances"]:
        if night := league.nights.filter(pk=values["night_id"]).first():
            _restore_attendance(night, source, values["source"])
            if night.pk in stood_in_at:
                _restore_attendance(night, merge.target, values["target"])
    for wish in (Wish(**values) for values in taken["wishes"]):
        people = league.players.people().filter(pk__in=wish.subject.players)
        if len(people) == len(wish.subject.players) and league.nights.filter(pk=wish.night_id):
            wish.save()


def _restore_attendance(night: Night, player: Player, presence: Values) -> None:
    stage = night.current_round() if night.is_knockout else None
    # A knockout that has moved on has no place for them.
    if stage and not presence["out_after"] and not stage.seats.filter(player=player).exists():
        presence = presence | {"has_left": True}
    Attendance.objects.update_or_create(night=night, player=player, defaults=presence)


def _has_room(round: Round, table_id: int | None) -> bool:
    free = [index + 1 for index in placing.tables_with_free_seats(seats.read(round), chairs=None)]
    return table_id is None or round.night.tables.filter(pk=table_id, number__in=free).exists()


def _presence(attendance: Attendance) -> Values:
    return {name: getattr(attendance, name) for name in _PRESENCE}


def _how_far_gone(attendance: Attendance) -> tuple[bool, bool]:
    return attendance.has_left, attendance.out_after is not None
