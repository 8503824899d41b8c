"""What a forwarded link carries so that it opens a private league, and nothing more.

A host or a viewer passes on the viewers' token. A player passes on a digest of their own token and
that one, which gives away neither, and stops working when either is replaced.
"""

import re
from hashlib import sha256

from django.utils.crypto import constant_time_compare

from league.models import Player

PARAMETER = "viewer"


def of_player(player: Player) -> str:
    digest = sha256(f"{player.token} {player.league.viewer_token}".encode()).hexdigest()
    return f"{player.pk}-{digest[:20]}"


def league_opened_by(players_pass: str) -> int | None:
    if not (parts := re.fullmatch(r"([0-9]{1,18})-[0-9a-f]{20}", players_pass)):
        return None
    player = Player.objects.select_related("league").filter(pk=parts[1]).first()
    if player and constant_time_compare(players_pass, of_player(player)):
        return player.league_id
    return None
