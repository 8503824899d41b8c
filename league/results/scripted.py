"""Recording a deal from a script, which can be told at once of any doubt, as a phone cannot."""

from collections.abc import Sequence
from uuid import UUID

from django.utils import timezone

from league.common.errors import Refusal
from league.models import Account, Deal, Night, Player, Round, Table
from league.nights import seats
from league.nights.services import changing, require_not_closed
from league.results import deals, reports


def record_once(
    *,
    id: UUID,
    night: Night,
    loser: Player,
    by: Account,
    table: Table | None = None,
    players: Sequence[Player] = (),
    number: int | None = None,
) -> tuple[Deal, bool]:
    """The deal, and whether it is new. It was played by those now at `table`, or by `players`."""
    with changing(night, only=table):
        if known := night.league.deals.filter(uuid=id).first():
            _check_is_the_same(known, night, table, players, loser)
            return known, False
        require_not_closed(night)
        round = _round_at(table, number) if table else None
        if night.is_knockout and not table:
            raise Refusal("In a knockout, say which table played it.", field="table")
        if round and seats.waiting(round).filter(table=table, player=loser).exists():
            raise Refusal(
                f"{loser} joins at the next deal. If they played, use deal-in/ first.",
                field="loser",
            )
        deal = deals.record(
            id=id,
            night=night,
            round=round,
            table=table,
            players=seats.in_play(round, table) if round and table else players,
            seats_known=table is not None,
            loser=loser,
            by=by,
        )
        return deal, True


def _check_is_the_same(
    deal: Deal, night: Night, table: Table | None, players: Sequence[Player], loser: Player
) -> None:
    """As it was first recorded, since a retry may arrive after a correction."""
    first = deal.changes.last()
    if not (
        first
        and (deal.night, deal.table, first.after["loser"]) == (night, table, loser.pk)
        and (table or set(first.after["players"]) == {player.pk for player in players})
    ):
        raise Refusal("Another deal has this id. Make a new one for each deal.", field="id")


def _round_at(table: Table, number: int | None) -> Round:
    round, due = table.night.current_round(), table.last_deal_number() + 1
    if round is None:
        raise Refusal("No round has started. Start one first.")
    if number not in (None, due):
        raise Refusal(f"The next deal at {table} is number {due}, not {number}.")
    if round.is_played_out_at(table):
        raise Refusal(f"{table} has played all its deals in this stage.")
    played = table.deals.counted().filter(round=round)
    just_in = played.filter(recorded_at__gt=timezone.now() - reports.TOO_SOON, number=due - 1)
    if number is None and just_in.filter(reports__isnull=False).exists():
        raise Refusal(
            f"A phone has just recorded a deal at {table}. If this is another, send number {due}."
        )
    return round
