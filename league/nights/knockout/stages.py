"""Queries about a knockout's stages. Players are put out only when the next stage starts."""

from collections import Counter
from typing import NamedTuple

from django.db.models import Q, QuerySet

from engine.rules import MIN_PLAYERS
from league.common.i18n import say, say_n
from league.common.names import in_words
from league.models import Attendance, Deal, Night, Player, Report, Round
from league.nights.knockout import missed_deals
from league.nights.knockout.elimination import Loss, knocked_out
from league.nights.rounds import seats


class EliminationConflict(NamedTuple):
    """Where the results, as they now stand, disagree with who was put out."""

    should_be_out: list[Player]
    should_be_in: list[Player]

    @property
    def id(self) -> str:
        return "/".join(" ".join(str(player.pk) for player in group) for group in self)


def tables_still_playing(stage: Round) -> list[int]:
    finished = stage.tables_played_out()
    return [
        table.number
        for table, row in seats.by_table(stage).items()
        if len(row) >= MIN_PLAYERS and table.number not in finished
    ]


def why_no_next_stage(night: Night, current: Round) -> str | None:
    if current.is_final:
        return say("This is the final.")
    if Report.objects.waiting().at(night).exists():
        return say("First check the result that is waiting. It may change who is knocked out.")
    if elimination_conflict(night):
        return say(
            "The results no longer agree with who was knocked out. Please decide that first."
        )
    if numbers := tables_still_playing(current):
        tables = [say("Table {number}", number=number).lower() for number in numbers]
        return say_n(
            "Every table plays {count} deal in each stage. Still playing: {tables}.",
            "Every table plays {count} deals in each stage. Still playing: {tables}.",
            current.deals_a_table or 0,
            tables=in_words(tables),
        )
    return None


def survivors(night: Night) -> list[Player]:
    """Those who go on, if the current stage ends as it stands."""
    still_in = list(night.still_in())
    out = knocked_out([each.pk for each in still_in], _losses(night.rounds.all()), night.loss_limit)
    return [player for player in still_in if player.pk not in out]


def going_out(night: Night) -> QuerySet[Attendance]:
    return night.attendances.filter(player__in=set(night.still_in()) - set(survivors(night)))


def short_of_deals(night: Night) -> list[Player]:
    """The survivors who played fewer deals in this stage than the rest, such as latecomers."""
    stage = night.current_round()
    if stage is None:
        return []
    played = Counter(stage.deals.counted().values_list("hands__player", flat=True))
    return [player for player in survivors(night) if played[player.pk] < (stage.deals_a_table or 0)]


def of_another_length(night: Night) -> Round | None:
    """The current stage, if it was too far on to take the number of deals now in the set-up."""
    stage = night.current_round()
    if stage is None or stage.is_final:
        return None
    return stage if stage.deals_a_table != night.deals_a_table(is_final=False) else None


def may_return_to(final: Round, player: Player) -> bool:
    """Whether they are a finalist who was marked as having left. Nobody else may join a final."""
    before = final.night.rounds.filter(number=final.number - 1).first()
    if before is None and not final.deals.counted().exists():
        return True
    had_a_seat = before is not None and before.seats.filter(player=player).exists()
    return had_a_seat or final.deals.filter(hands__player=player).exists()


def stages_before(stage: Round) -> QuerySet[Round]:
    return stage.night.rounds.filter(number__lt=stage.number, is_final=False)


def elimination_conflict(night: Night) -> EliminationConflict | None:
    """Compare who was put out with who should be, given the results as they are now."""
    stage = night.current_round() if night.is_knockout else None
    if stage is None:
        return None
    earlier, is_contending = stages_before(stage), Q(has_left=False)
    if stage.is_final and (
        night.is_closed or stage.deals.counted().count() >= stage.deals_before_play_off
    ):
        # Going home after the final frees no place in it.
        is_contending |= Q(player__in=stage.deals.values("hands__player"))
    played_earlier = night.deals.filter(round__in=earlier).values("hands__player")
    attendances = night.attendances.filter(is_contending, player__in=played_earlier).select_related(
        "player"
    )
    contenders = [
        each.player_id for each in attendances if not (each.is_overruled and each.out_after)
    ]
    out = knocked_out(contenders, _losses(earlier), night.loss_limit)
    not_overruled = [each for each in attendances if not each.is_overruled]
    found = EliminationConflict(
        [each.player for each in not_overruled if each.player_id in out and each.out_after is None],
        [each.player for each in not_overruled if each.player_id not in out and each.out_after],
    )
    return found if any(found) else None


def _losses(rounds: QuerySet[Round]) -> list[Loss]:
    """The losses that count towards being knocked out, which leaves out those in a final."""
    deals = Deal.objects.counted().filter(round__in=rounds, round__is_final=False)
    played: Counter[tuple[int, int]] = Counter()
    losses = []
    rows = list(
        deals.in_order_of_rounds().values_list("pk", "loser", "missed_by", "round__number", "table")
    )
    charged = missed_deals.with_losers(row[:3] for row in rows)
    for losers, (*_, stage, table) in zip(charged, rows, strict=True):
        played[stage, table] += 1
        losses += [Loss(loser, stage, played[stage, table]) for loser in losers]
    return losses
