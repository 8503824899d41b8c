"""Deals that were written on paper at the table, and are typed in afterwards."""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words
from league.models import Account, Change, Deal, Night, Player, Round, Table
from league.nights.changing import changing
from league.nights.paper import former_seats
from league.nights.rounds import seats
from league.results import recording
from league.results.validation import NewDeal, NightIsClosed, SeatingDiffers


class MayBeThereAlready(Refusal):
    def __init__(self, similar: Sequence[Deal]) -> None:
        self.count = len(similar)
        super().__init__(
            say(
                "Some deals of these players are already recorded for this night. "
                "They were lost by {names}. "
                "If your sheet has the same deals, do not add them again.",
                names=in_words(deal.loser for deal in similar),
            )
        )


def rounds_on_offer(night: Night) -> QuerySet[Round]:
    """The rounds that a sheet can be for. Planned rounds may have been played on paper already.

    That is not so in a knockout, where each stage depends on the results of the one before.
    """
    return night.started_rounds() if night.is_knockout else night.rounds.all()


def tables_of(round: Round) -> list[Table]:
    """The round's tables, including any whose players have all gone home."""
    used = Q(pk__in=round.seats.values("table")) | Q(pk__in=round.deals.values("table"))
    used |= Q(pk__in=former_seats.in_round(round).values("table"))
    return list(round.night.tables.filter(used))


def sat_at(round: Round, table: Table) -> list[Player]:
    """The table's players at the start of the round, in the order of play, including leavers."""
    if first_deal := table.deals_in(round).first():
        return first_deal.players
    return former_seats.put_back(round, table, seats.in_play(round, table))


def type_in(
    *,
    night: Night,
    players: Sequence[Player],
    losers: Sequence[Player],
    by: Account,
    round: Round | None = None,
    table: Table | None = None,
    similar_deals_seen: int = 0,
) -> None:
    """Record a sheet's deals. If they may be there already, raise `MayBeThereAlready`.

    To add them anyway, pass that exception's `count` as `similar_deals_seen`.
    """
    if not losers:
        raise Refusal(say("Choose who lost at least one deal."))
    with changing(night):
        if round and not round.started_at:
            _start_rounds_up_to(night, round)
        recorded = night.deals.counted().select_related("loser").prefetch_related("hands__player")
        similar = [
            deal
            for deal in recorded
            if (table and (deal.round, deal.table) == (round, table))
            or set(deal.players) == set(players)
        ]
        orders = (sat_at(round, table), seats.in_play(round, table)) if round and table else ()
        order = next((each for each in orders if set(players) <= set(each)), None)
        if order:
            players = sorted(players, key=order.index)
        waiting = list(seats.waiting(round).filter(table=table)) if round else []
        recording.record(
            [NewDeal(players, loser, table or night, round, bool(order)) for loser in losers],
            by=by,
            action=Change.Action.TYPED_IN,
            despite=(NightIsClosed, SeatingDiffers),
        )
        # These deals were played earlier, so they must not end a latecomer's wait.
        for seat in waiting:
            if table and seat.player not in players:
                seat.arrived_after = table.last_deal_number()
                seat.save()
        # Last, so that an invalid sheet gets its own error first. Raising rolls everything back.
        if similar and len(similar) != similar_deals_seen:
            raise MayBeThereAlready(similar)


def _start_rounds_up_to(night: Night, round: Round) -> None:
    """A round with a filled-in sheet has been played, and so have all the rounds before it."""
    if not rounds_on_offer(night).filter(pk=round.pk).exists():
        raise Refusal(say("The seating has been planned again since that page was opened."))
    reached = night.planned_rounds().filter(number__lte=round.number)
    numbers = [each.number for each in reached]
    reached.update(started_at=timezone.now())
    former_seats.keep_for_rounds_played_on_paper(night, numbers)
    round.refresh_from_db()
