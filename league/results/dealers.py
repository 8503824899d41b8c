"""Whose turn it was to deal, which follows from a table's order of play."""

from league.models import Deal, Round, Table
from league.nights.night_state import next_dealer


def reassign_from(deal_id: int, round: Round, table: Table) -> None:
    """Work out the dealers again from this deal on, after it was inserted before later ones."""
    played = list(table.deals_in(round).prefetch_related("hands__player"))
    place = [deal.pk for deal in played].index(deal_id)
    before = played[place - 1] if place else None
    for deal in played[place:]:
        deal.dealer = next_dealer(deal.players, before)
        before = deal
    Deal.objects.bulk_update(played[place:], ["dealer"])
