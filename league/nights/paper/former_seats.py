"""Remembering where people sat before they went home, for score sheets that are typed in later."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from league.models import FormerSeat, Night, Player, Round, Seat, Table


def remember(seat: Seat) -> None:
    assert seat.table
    row = [each.player_id for each in seat.round.seats.filter(table=seat.table)]
    place = row.index(seat.player_id)
    FormerSeat.objects.get_or_create(
        table=seat.table,
        round_number=seat.round.number,
        player_id=seat.player_id,
        defaults={"sat_after_id": row[place - 1] if place else None},
    )


def in_round(round: Round) -> QuerySet[FormerSeat]:
    """The former seats of those who may have played in this round before they left.

    A round that is not started here may already have been played on paper.
    """
    former = FormerSeat.objects.filter(table__night=round.night_id, round_number=round.number)
    if round.started_at:
        return former.filter(left_at__gte=round.started_at)
    return former.exclude(player__in=round.night.present())


def put_back(round: Round, table: Table, seated: list[Player]) -> list[Player]:
    """Return `seated` with those who have gone home inserted at their old places."""
    row = list(seated)
    for seat in in_round(round).filter(table=table).order_by("-pk"):
        player, before = seat.player.person, seat.sat_after and seat.sat_after.person
        if player not in row:
            row.insert(row.index(before) + 1 if before and before in row else 0, player)
    return row


def keep_for_rounds_played_on_paper(night: Night, numbers: list[int]) -> None:
    """Keep leavers in rounds that are marked as started only now, after being played on paper."""
    gone = ~Q(player__in=night.present())
    former = FormerSeat.objects.filter(gone, table__night=night, round_number__in=numbers)
    former.update(left_at=timezone.now())


def forget_for_new_sheet(round: Round, table: Table) -> None:
    """Forget the leavers of a planned round whose sheet has been printed again without them."""
    if not round.started_at:
        FormerSeat.objects.filter(table=table, round_number=round.number).delete()
