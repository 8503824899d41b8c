from itertools import groupby

from league.models import Hand, Player
from league.models.results import DealQuerySet
from league.standings.profile import DealOfPlayer, Profile


def of(player: Player, among: DealQuerySet) -> Profile:
    deals = among.filter(hands__player=player)
    hands = (
        Hand.objects.filter(deal__in=deals)
        .order_by("deal_id", "seat")
        .values_list("deal", "deal__date", "deal__night", "deal__loser", "player", "seat")
    )
    played = []
    for (_, date, night, loser), group in groupby(hands, key=lambda hand: hand[:4]):
        players, seats = zip(*(hand[4:] for hand in group), strict=True)
        played.append(DealOfPlayer(date, night, loser, players, None not in seats))
    return Profile(player.pk, played)
