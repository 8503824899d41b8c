"""The token in a shared link, which lets its reader see a private league and do nothing else.

A host or a viewer shares the viewers' token. A player shares a digest of their own token and the
viewers'. The digest reveals neither, and stops working when either is replaced.
"""

import re
from hashlib import sha256

from django.utils.crypto import constant_time_compare

from league.models import Player

PARAMETER = "viewer"


def of_player(player: Player) -> str:
    digest = sha256(f"{player.token} {player.league.viewer_token}".encode()).hexdigest()
    return f"{player.pk}-{digest[:20]}"


def league_opened_by(token: str) -> int | None:
    """The id of the league that a player's share token opens, or None if it is not valid."""
    if not (parts := re.fullmatch(r"([0-9]{1,18})-[0-9a-f]{20}", token)):
        return None
    player = Player.objects.select_related("league").filter(pk=parts[1]).first()
    if player and constant_time_compare(token, of_player(player)):
        return player.league_id
    return None
