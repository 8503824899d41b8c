"""Running a knockout. Players go out between stages, and never without the host knowing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Max, QuerySet
from django.template.defaultfilters import pluralize

from engine.rules import MIN_PLAYERS
from league.attendance import services as attendance
from league.common.errors import Refusal
from league.common.names import in_words
from league.models import Attendance, Night, Player, Round
from league.nights import seats
from league.nights.elimination import Loss, knocked_out
from league.nights.services import changing, require_not_closed
from league.standings import Standing, ranked


class Doubt(NamedTuple):
    """Where the results, as they now stand, disagree with who was put out."""

    should_be_out: list[Player]
    should_be_in: list[Player]


def tables_still_playing(round: Round) -> list[int]:
    played = Counter(round.deals.counted().values_list("table", flat=True))
    return [
        table.number
        for table, row in seats.by_table(round).items()
        if len(row) >= MIN_PLAYERS and played[table.pk] < (round.deals_a_table or 0)
    ]


def why_no_next_stage(night: Night, current: Round) -> str | None:
    if current.is_final:
        return "This is the final."
    if doubt(night):
        return "First decide who is out, which no longer fits the results."
    if numbers := tables_still_playing(current):
        return (
            f"Every table plays {current.deals_a_table} deal{pluralize(current.deals_a_table)} "
            "a stage. "
            f"Still playing: {in_words(f'table {number}' for number in numbers)}."
        )
    return None


def survivors(night: Night) -> list[Player]:
    """Those who go on, if the current stage ends as it stands."""
    still_in = [each.player for each in _present(night) if each.out_after is None]
    ids = [player.pk for player in still_in]
    out = knocked_out(ids, _losses(night, before_stage=None), night.loss_limit)
    return [player for player in still_in if player.pk not in out]


def going_out(night: Night) -> QuerySet[Attendance]:
    still_in = night.attendances.filter(has_left=False, out_after=None)
    return still_in.exclude(player__in=survivors(night))


def short_of_deals(night: Night) -> list[Player]:
    """Those going on who, being late or stranded, have played less of this stage than the rest."""
    stage = night.current_round()
    if stage is None:
        return []
    played = Counter(stage.deals.counted().values_list("hands__player", flat=True))
    return [player for player in survivors(night) if played[player.pk] < (stage.deals_a_table or 0)]


def end_stage(night: Night) -> None:
    if stage := night.current_round():
        going_out(night).update(out_after=stage.number, is_overruled=False)


def doubt(night: Night) -> Doubt | None:
    stage = night.current_round() if night.is_knockout else None
    if stage is None:
        return None
    veterans = set(
        night.deals.filter(round__number__lt=stage.number).values_list("hands__player", flat=True)
    )
    judged = [each for each in _present(night) if each.player_id in veterans]
    contenders = [each.player_id for each in judged if not (each.is_overruled and each.out_after)]
    out = knocked_out(contenders, _losses(night, before_stage=stage.number), night.loss_limit)
    open_cases = [each for each in judged if not each.is_overruled]
    found = Doubt(
        [each.player for each in open_cases if each.player_id in out and each.out_after is None],
        [each.player for each in open_cases if each.player_id not in out and each.out_after],
    )
    return found if any(found) else None


def settle_doubt(*, night: Night, follow_results: bool) -> None:
    with changing(night):
        found, stage = doubt(night), night.current_round()
        if not found or not stage:
            raise Refusal("Who is out has already been decided.")
        should_be_out = night.attendances.filter(player__in=found.should_be_out)
        should_be_in = night.attendances.filter(player__in=found.should_be_in)
        if not follow_results:
            (should_be_out | should_be_in).update(is_overruled=True)
            return
        require_not_closed(night)
        should_be_out.update(out_after=stage.number - 1)
        should_be_in.update(out_after=None)
        night.planned_rounds().delete()
        attendance.find_seats(stage, found.should_be_in, extra_chairs=True)
        attendance.unseat(stage, found.should_be_out)


def rank(night: Night, rows: Iterable[Standing[Player]]) -> list[Standing[Player]]:
    """By how far each got; then by losses in the final; then by earlier losses."""
    final_losses = Counter(
        night.deals.counted().filter(round__is_final=True).values_list("loser", flat=True)
    )
    last_played = dict(
        night.deals.counted().values_list("hands__player").annotate(Max("round__number")).order_by()
    )
    attendances = {each.player_id: each for each in night.attendances.all()}
    stage = night.current_round()
    final_is_over = bool(
        stage and stage.is_final and final_losses.total() >= (stage.deals_a_table or 0)
    )

    def fate(player: Player) -> tuple[float, str]:
        came = attendances[player.pk]
        if came.out_after:
            return came.out_after, "out"
        # Going home after the final is not giving up.
        if came.has_left and not (
            final_is_over and stage and last_played[player.pk] == stage.number
        ):
            return last_played[player.pk] or 0, "left"
        return float("inf"), ""

    def measure(row: Standing[Player]) -> tuple[float, int, int]:
        reached, note = fate(row.who)
        # Someone whom a correction took out of the final is not judged by it.
        return (
            -reached,
            final_losses[row.who.pk] * (note != "out"),
            row.losses - final_losses[row.who.pk],
        )

    return ranked((replace(row, note=fate(row.who)[1]) for row in rows), measure=measure)


def _present(night: Night) -> list[Attendance]:
    return list(night.attendances.filter(has_left=False).select_related("player"))


def _losses(night: Night, *, before_stage: int | None) -> list[Loss]:
    deals = night.deals.counted().filter(round__isnull=False)
    if before_stage:
        deals = deals.filter(round__number__lt=before_stage)
    played: Counter[tuple[int, int]] = Counter()
    losses = []
    for loser, stage, table in deals.values_list("loser", "round__number", "table"):
        played[stage, table] += 1
        losses.append(Loss(loser, stage, played[stage, table]))
    return losses
