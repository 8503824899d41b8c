"""What an organiser can decide while a night runs by itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.utils import timezone

from league.common.editable_fields import assign
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Night, Round
from league.models.nights import MAX_COUNT
from league.nights.changing import changing

PlayState = Night.PlayState


def pause(*, night: Night, is_deserted: bool = False) -> None:
    """No turn clock runs, no bot plays for anyone, and no deal or round begins."""
    with _changing_the_round(night):
        night.play_state = PlayState.DESERTED if is_deserted else PlayState.PAUSED
        night.save(update_fields=["play_state"])


def resume(*, night: Night) -> None:
    """End a pause, or take back `end`. Turn clocks and the break between rounds start again."""
    with _changing_the_round(night) as round:
        if night.play_state != PlayState.RUNNING:
            _continue_as(night, round, PlayState.RUNNING)


def end(*, night: Night) -> None:
    """Close the night as soon as the online deals that are under way have finished."""
    with _changing_the_round(night) as round:
        if not night.is_ending:
            _continue_as(night, round, PlayState.ENDING)


def add_deal(*, night: Night) -> None:
    """Every table plays one more deal in this round."""
    with _changing_the_round(night) as round:
        if not round.deals_a_table or round.play_off_deals or round.deals_a_table >= MAX_COUNT:
            raise Refusal(say("No more deals can be added to this round."))
        round.deals_a_table, round.finished_at = round.deals_a_table + 1, None
        round.save(update_fields=["deals_a_table", "finished_at"])


def add_round(*, night: Night) -> None:
    with _changing_the_round(night) as round:
        if not has_a_last_round(night):
            raise Refusal(say("This night has no fixed number of rounds."))
        assign(night, {"round_count": max(night.round_count, round.number) + 1})
        night.save(update_fields=["round_count"])


# By their names in the API and in the page's buttons.
CONTROLS: dict[str, Callable[..., None]] = {
    each.__name__: each for each in (pause, resume, end, add_deal, add_round)
}


def has_a_last_round(night: Night) -> bool:
    return night.ending == Night.Ending.ROUNDS and not night.is_knockout


def _continue_as(night: Night, round: Round, state: PlayState) -> None:
    if night.is_paused:
        night.resumed_at = timezone.now()
    night.play_state, round.finished_at = state, None
    night.save(update_fields=["play_state", "resumed_at"])
    round.save(update_fields=["finished_at"])


@contextmanager
def _changing_the_round(night: Night) -> Iterator[Round]:
    with changing(night):
        night.require_not_closed()
        round = night.current_round()
        if not (round and night.has_online_play):
            raise Refusal(say("This is only possible while a night is being played online."))
        yield round
