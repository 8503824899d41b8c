"""Rows that a merge must delete because both players have one, and restoring them on undo."""

from collections.abc import Collection
from typing import Any, TypedDict

from league.models import Attendance, Merge, Night, Player, Round, Seat, Wish
from league.nights.rounds import seats
from league.players.merges import copied_details
from league.seating import placing

Values = dict[str, Any]

_PRESENCE = ("has_left", "out_after", "is_overruled")
# `is_remote` is stored only if it is true, and merges from before online nights lack it.
_IN_PERSON = {"is_remote": False}
_SEAT_FIELDS = ("player_id", "round_id", "table_id", "position", "arrived_after")


class SetAside(TypedDict):
    """What `Merge.set_aside` holds."""

    # Each has a `night_id`, and the `source`'s and the `target`'s presence there.
    attendances: list[Values]
    seats: list[Values]
    wishes: list[Values]
    # The rounds in which the target kept their own seat. An undo leaves those seats alone.
    targets_rounds: list[int]
    # Waiting latecomers at the same tables, whom deleting a seat may deal in.
    latecomers: list[Values]
    # Which details were copied: see `copied_details`.
    lent: list[str]


def take(source: Player, target: Player) -> SetAside:
    """Delete the duplicate rows, and return what `put_back` needs to restore them."""
    attendances = []
    for of_source in source.attendances.filter(night__attendances__player=target):
        of_target = target.attendances.get(night=of_source.night_id)
        attendances.append(
            {
                "night_id": of_source.night_id,
                "source": _presence(of_source),
                "target": _presence(of_target),
            }
        )
        if _absence(of_source) < _absence(of_target):
            target.attendances.filter(pk=of_target.pk).update(**_IN_PERSON | _presence(of_source))
        of_source.delete()

    # If one of them has a table and the other sits out, the seat at the table is kept.
    sitting_out_seats = target.seats.filter(
        table=None, round__in=source.seats.exclude(table=None).values("round")
    )
    doubled = source.seats.filter(round__seats__player=target).exclude(
        round__in=sitting_out_seats.values("round")
    )
    doubled_seats = Seat.objects.filter(pk__in=[seat.pk for seat in (*sitting_out_seats, *doubled)])
    latecomers = Seat.objects.filter(
        seats.is_waiting(),
        round__in=doubled_seats.values("round"),
        table__in=doubled_seats.values("table"),
    )
    wished = {wish.subject for wish in Wish.objects.naming(target)}
    redundant = [
        wish.pk
        for wish in Wish.objects.naming(source)
        if target.pk in wish.subject.players or wish.subject.renamed(source.pk, target.pk) in wished
    ]
    redundant_wishes = Wish.objects.filter(pk__in=redundant)
    taken = SetAside(
        attendances=attendances,
        seats=[*map(dict, doubled_seats.values(*_SEAT_FIELDS))],
        wishes=[*map(dict, redundant_wishes.values())],
        targets_rounds=[seat.round_id for seat in target.seats.exclude(pk__in=doubled_seats)],
        latecomers=[*map(dict, latecomers.values("id", "arrived_after"))],
        lent=copied_details.copy_missing(source, target),
    )
    doubled_seats.delete()
    redundant_wishes.delete()
    return taken


def nights_attended_as_source(merge: Merge) -> list[int]:
    """The nights at which the target is present only because the source was."""
    now = {each.night_id: _presence(each) for each in merge.target.attendances.all()}
    return [
        each["night_id"]
        for each in merge.set_aside["attendances"]
        if each["target"] != each["source"] == now.get(each["night_id"])
    ]


def put_back(merge: Merge, attended_as_source: Collection[int]) -> None:
    """Restore the deleted rows, if their nights, rounds and players still exist."""
    taken: SetAside = merge.set_aside
    source, league = merge.source, merge.source.league
    copied_details.remove_copies(source, merge.target, taken["lent"])
    for values in taken["seats"]:
        round = Round.objects.filter(pk=values["round_id"]).first()
        if round and _has_free_seat(round, values["table_id"]):
            Seat.objects.update_or_create(
                round=round, player_id=values["player_id"], defaults=values
            )
    for values in taken["latecomers"]:
        Seat.objects.filter(pk=values["id"]).update(arrived_after=values["arrived_after"])
    for values in taken["attendances"]:
        if night := league.nights.filter(pk=values["night_id"]).first():
            _restore_attendance(night, source, values["source"])
            if night.pk in attended_as_source:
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
    Attendance.objects.update_or_create(night=night, player=player, defaults=_IN_PERSON | presence)


def _has_free_seat(round: Round, table_id: int | None) -> bool:
    free = [index + 1 for index in placing.tables_with_free_seats(seats.read(round), chairs=None)]
    return table_id is None or round.night.tables.filter(pk=table_id, number__in=free).exists()


def _presence(attendance: Attendance) -> Values:
    presence = {name: getattr(attendance, name) for name in _PRESENCE}
    return presence | {"is_remote": True} if attendance.is_remote else presence


def _absence(attendance: Attendance) -> tuple[bool, bool]:
    return attendance.has_left, attendance.out_after is not None
