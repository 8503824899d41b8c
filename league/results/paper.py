"""Typing in a paper sheet."""

from collections.abc import Sequence

from league.common.errors import Refusal
from league.common.names import in_words
from league.models import Account, Deal, Night, Player, Round, Table
from league.nights import seats
from league.nights.services import changing
from league.results import deals


class MayBeThereAlready(Refusal):
    def __init__(self, similar: Sequence[Deal]) -> None:
        self.count = len(similar)
        super().__init__(
            f"These players already have deals that night, lost by "
            f"{in_words(deal.loser for deal in similar)}. Leave out any that are on your sheet too."
        )


def sat_at(round: Round, table: Table) -> list[Player]:
    """In the order of play, as the round began, so with any who have left since."""
    first_deal = round.deals.counted().filter(table=table).first()
    return first_deal.players if first_deal else seats.in_play(round, table)


def type_in(
    *,
    night: Night,
    players: Sequence[Player],
    losers: Sequence[Player],
    by: Account,
    round: Round | None = None,
    table: Table | None = None,
    knowing_of: int = 0,
) -> None:
    """`knowing_of` is how many similar deals the host has been told of, and wants to add to.

    So a sheet that is sent twice, or that a phone has recorded too, is not added unawares.
    """
    with changing(night):
        if night.is_knockout and not table:
            raise Refusal("In a knockout, choose the stage and table that these were played at.")
        similar = [
            deal
            for deal in night.deals.counted()
            .select_related("loser")
            .prefetch_related("hands__player")
            if (table and (deal.round, deal.table) == (round, table))
            or set(deal.players) == set(players)
        ]
        if similar and len(similar) != knowing_of:
            raise MayBeThereAlready(similar)

        orders = (sat_at(round, table), seats.in_play(round, table)) if round and table else ()
        order = next((each for each in orders if set(players) <= set(each)), None)
        for loser in losers:
            deals.record(
                night=night,
                players=sorted(players, key=order.index) if order else players,
                loser=loser,
                by=by,
                round=round,
                table=table,
                seats_known=order is not None,
                action=deals.Action.TYPED_IN,
            )
