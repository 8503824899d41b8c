"""The order of a knockout, which goes by how far each got rather than by a score."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import inf

from django.db.models import Max

from league.models import Night, Player
from league.standings import Standing, ranked


def rank(night: Night, rows: Iterable[Standing[Player]]) -> list[Standing[Player]]:
    """By how far each got; then by deals of the final missed, and lost; then by earlier losses."""
    deals = night.deals.counted()
    in_any_final = deals.filter(round__is_final=True)
    in_the_final = in_any_final.filter(round__is_abandoned=False)
    lost_in_any_final = Counter(in_any_final.values_list("loser", flat=True))
    lost_in_the_final = Counter(in_the_final.values_list("loser", flat=True))
    played_in_the_final = Counter(in_the_final.values_list("hands__player", flat=True))
    final_is_over = lost_in_the_final.total() >= night.deals_in_final
    last_played = dict(deals.values_list("hands__player").annotate(Max("round__number")).order_by())
    attendances = {each.player_id: each for each in night.attendances.all()}

    def fate(player: int) -> tuple[float, str]:
        came = attendances[player]
        if came.out_after:
            return came.out_after, "out"
        # Going home after the final is not giving up.
        if came.has_left and not (final_is_over and played_in_the_final[player]):
            return last_played[player] or 0, "left"
        return inf, ""

    def measure(row: Standing[Player]) -> tuple[float, int, int, int]:
        player = row.who.pk
        reached, note = fate(player)
        return (
            -reached,
            0 if note else -played_in_the_final[player],
            0 if note == "out" else lost_in_the_final[player],
            row.losses - lost_in_any_final[player],
        )

    return ranked((replace(row, note=fate(row.who.pk)[1]) for row in rows), measure=measure)
