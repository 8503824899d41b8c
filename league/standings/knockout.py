"""The order of a knockout, which goes by how far each got rather than by a score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf

from django.db.models import Max

from league.models import Deal, Night, Player
from league.standings import Standing, ranked
from league.standings.ranking import AS_TYPED


def rank(night: Night, rows: Iterable[Standing[Player]]) -> list[Standing[Player]]:
    """By how far each got; then by deals of the final missed, and lost; then by earlier losses."""
    deals = night.deals.counted()
    lost_in_any_final = Counter(deals.filter(round__is_final=True).values_list("loser", flat=True))
    final = night.started_rounds().filter(is_final=True, is_abandoned=False).last()
    in_the_final = (
        list(final.deals.counted().in_order_of_play().prefetch_related("hands")) if final else []
    )
    length = final.deals_before_play_off if final and final.play_off_deals else len(in_the_final)
    regular, play_off = in_the_final[:length], in_the_final[length:]
    lost_in_the_final = Counter(deal.loser_id for deal in regular)
    played_in_the_final = Counter(hand.player_id for deal in regular for hand in deal.hands.all())
    final_is_over = final is not None and len(regular) >= final.deals_before_play_off
    last_played = dict(deals.values_list("hands__player").annotate(Max("round__number")).order_by())
    attendances = {each.player_id: each for each in night.attendances.all()}

    def fate(player: int) -> tuple[float, str]:
        # It may be missing for a moment, if a merge commits between these queries.
        came = attendances.get(player)
        if came and came.out_after:
            return came.out_after, "out"
        # Going home is not giving up, for a finalist who has missed no deal or when it is over.
        played = played_in_the_final[player]
        if came and came.has_left and not (played and (final_is_over or played == len(regular))):
            return last_played.get(player) or 0, "left"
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

    rows = ranked((replace(row, note=fate(row.who.pk)[1]) for row in rows), measure=measure)
    lasted = _deals_lasted({row.who.pk for row in rows if row.rank == 1}, play_off)
    return ranked(
        rows, measure=lambda row: (measure(row), -lasted.get(row.who.pk, 0)), spelling=AS_TYPED
    )


def _deals_lasted(level: set[int], play_off: Sequence[Deal]) -> Counter[int]:
    """How many play-off deals each tied player survived, before losing or missing one."""
    lasted: Counter[int] = Counter()
    for deal in play_off:
        got_away = {hand.player_id for hand in deal.hands.all()} - {deal.loser_id}
        level = (level & got_away) or level
        lasted.update(level)
    return lasted
