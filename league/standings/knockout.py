"""The order of a knockout, which goes by how far each got rather than by a score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from django.db.models import Max

from league.models import Deal, Night, Player
from league.nights.knockout import missed_deals
from league.standings import Standing, ranked
from league.standings.ranking import BY_NAME, Figure


class SortKey(NamedTuple):
    """Compared in this order. Lower is better, so whatever is good to have more of is negative."""

    stage: float
    deals_of_the_final: int
    losses_in_the_final: int
    earlier_losses: int
    deals_of_the_play_off: int = 0


def rank(night: Night, rows: Iterable[Standing[Player]]) -> list[Standing[Player]]:
    """By how far each got; then by deals of the final missed, and lost; then by earlier losses."""
    deals = night.deals.counted()
    lost_earlier = _losses(
        deals.exclude(round__is_final=True).values_list("pk", "loser", "missed_by")
    )
    final = night.started_rounds().filter(is_final=True, is_abandoned=False).last()
    in_the_final = (
        list(final.deals.counted().in_order_of_rounds().prefetch_related("hands")) if final else []
    )
    length = final.deals_before_play_off if final and final.play_off_deals else len(in_the_final)
    regular, play_off = in_the_final[:length], in_the_final[length:]
    lost_in_the_final = _losses((deal.pk, deal.loser_id, deal.missed_by) for deal in regular)
    played_in_the_final = Counter(hand.player_id for deal in regular for hand in deal.hands.all())
    final_is_over = final is not None and len(regular) >= final.deals_before_play_off
    last_played = dict(deals.values_list("hands__player").annotate(Max("round__number")).order_by())
    attendances = {each.player_id: each for each in night.attendances.all()}

    def last_stage(player: int) -> tuple[float, str]:
        # It may be missing for a moment, if a merge commits between these queries.
        came = attendances.get(player)
        if came and came.out_after:
            return came.out_after, "out"
        # Going home is not giving up, for a finalist who has missed no deal or when it is over.
        played = played_in_the_final[player]
        if came and came.has_left and not (played and (final_is_over or played == len(regular))):
            return last_played.get(player) or 0, "left"
        return inf, ""

    def measure(row: Standing[Player]) -> SortKey:
        player = row.who.pk
        reached, note = last_stage(player)
        return SortKey(
            -reached,
            0 if note else -played_in_the_final[player],
            0 if note == "out" else lost_in_the_final[player],
            lost_earlier[player],
        )

    rows = ranked((replace(row, note=last_stage(row.who.pk)[1]) for row in rows), measure=measure)
    lasted = _deals_lasted({row.who.pk for row in rows if row.rank == 1}, play_off)
    keys = {
        row.who: measure(row)._replace(deals_of_the_play_off=-lasted[row.who.pk]) for row in rows
    }
    rows = ranked(rows, measure=lambda row: keys[row.who], name_of=BY_NAME)
    explained, has_final = [], final is not None
    with_a_bot = list(deals.filter(missed_by__isnull=False).values_list("pk", "loser", "missed_by"))
    left_to_a_bot = _losses(with_a_bot) - Counter(loser for _, loser, _ in with_a_bot)
    for row in rows:
        above = rows[row.rank - 2].who if row.rank and row.rank > 1 else None
        figure = _figure(keys[row.who], has_final)
        figure = figure._replace(left_to_a_bot=left_to_a_bot[row.who.pk])
        if above and (reason := _reason(keys[row.who], keys[above], figure, has_final)):
            figure = figure._replace(reason=reason, behind=above)
        explained.append(replace(row, figure=figure))
    return explained


def _figure(key: SortKey, has_final: bool) -> Figure:
    if key.stage > -inf:
        return Figure("stage", str(-key.stage))
    if has_final:
        return Figure("final", str(key.losses_in_the_final))
    return Figure("knockout", str(key.earlier_losses))


def _reason(own: SortKey, above: SortKey, figure: Figure, has_final: bool) -> str:
    """The first thing that parts two players, unless their figures show it."""
    if own.stage != above.stage:
        return ""
    if own.deals_of_the_final != above.deals_of_the_final:
        return "missed deals"
    if own.losses_in_the_final != above.losses_in_the_final:
        return "" if figure.kind == "final" else "losses in the final"
    if own.earlier_losses == above.earlier_losses:
        return "play-off"
    if figure.kind == "knockout":
        return ""
    return "earlier losses" if has_final else "losses"


def _losses(deals: Iterable[tuple[int, int, list[int] | None]]) -> Counter[int]:
    return Counter(player for losers in missed_deals.with_losers(deals) for player in losers)


def _deals_lasted(level: set[int], play_off: Sequence[Deal]) -> Counter[int]:
    """How many play-off deals each tied player survived, before losing or missing one."""
    lasted: Counter[int] = Counter()
    charged = missed_deals.with_losers(
        (deal.pk, deal.loser_id, deal.missed_by) for deal in play_off
    )
    for deal, losers in zip(play_off, charged, strict=True):
        got_away = {hand.player_id for hand in deal.hands.all()} - losers
        level = (level & got_away) or level
        lasted.update(level)
    return lasted
