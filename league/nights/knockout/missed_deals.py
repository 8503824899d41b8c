"""A knockout counts a missed deal as a loss, so that nobody gains by leaving it to a bot."""

from collections.abc import Iterable

from league.models import Hand, Player


def with_losers(deals: Iterable[tuple[int, int, list[int] | None]]) -> list[set[int]]:
    """For each deal's `pk`, `loser` and `missed_by`, the ids of all who are charged with a loss.

    Someone whom a correction has taken out of a deal has not missed it.
    """
    deals = list(deals)
    missed = {deal: players for deal, _, players in deals if players}
    if not missed:
        return [{loser} for _, loser, _ in deals]
    entries = Player.objects.filter(pk__in={pk for players in missed.values() for pk in players})
    person_of = {each.pk: each.person.pk for each in entries.select_related("merge")}
    hands = set(Hand.objects.filter(deal__in=missed).values_list("deal", "player"))
    return [
        {loser, *(person_of[pk] for pk in players or () if (deal, person_of.get(pk)) in hands)}
        for deal, loser, players in deals
    ]
