"""Proposing, adjusting and starting a night's rounds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.utils import timezone

from league.common.confirmation import Confirmed, Reason, require_confirmation
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words
from league.models import Account, Night, Player, Round
from league.nights import dates
from league.nights import services as nights
from league.nights.changing import changing
from league.nights.knockout import stages
from league.nights.rounds import planning, seats
from league.results import corrections
from league.seating import Seating, suggest_tables


def propose(*, night: Night, tables: int | None = None, confirmed: Confirmed = False) -> None:
    """Plan the rounds still to come, in place of any earlier proposal."""
    if by_hand := list(planning.rounds_to_come(night).filter(made_by=Round.MadeBy.HAND)):
        message = say(
            "The seating of {rounds} was set by hand or printed, and will be lost.",
            rounds=in_words(str(round).lower() for round in by_hand),
        )
        seatings = [(round.number, seats.read(round).id) for round in by_hand]
        require_confirmation([Reason("seating_would_be_lost", message, seatings)], confirmed)
    if tables:
        with changing(night):
            night.planned_rounds().delete()
            # The suggested number is not stored, so that it still adapts when people come or go.
            is_usual = tables == suggest_tables(len(planning.next_players(night)))
            set_up = replace(nights.SetUp.of(night), most_tables=None if is_usual else tables)
            nights.update(night=night, set_up=set_up)
    planning.replan(night)


def start_as_they_sit(*, night: Night, players: Sequence[Player]) -> None:
    """Start round 1 at one table where people choose their seats. They deal in the order given."""
    with changing(night):
        seating = planning.at_one_table(players)
        seats.check_playable(night, seating)
        (round,) = planning.store(night, {1: (seating, Round.MadeBy.NOBODY)})
        start(round=round)


def propose_in_order(*, night: Night) -> Round:
    """Propose the next round in alphabetical order, as a starting point for seating by hand."""
    with changing(night):
        seating = planning.in_order(night, planning.next_players(night))
        number = night.started_rounds().count() + 1
        return planning.store(night, {number: (seating, Round.MadeBy.HAND)})[0]


def swap(*, round: Round, first: Player, second: Player) -> None:
    with changing(round.night):
        _require_current_or_planned(round)
        seating = seats.read(round)
        if len({first.pk, second.pk} & seating.everyone) != 2:
            raise Refusal(say("Choose two different people from this round."))
        seat_by_hand(round=round, seating=seating.swapped(first.pk, second.pk))


def seat_by_hand(
    *, round: Round, seating: Seating, correct_deals: bool = False, by: Account | None = None
) -> None:
    """`correct_deals` says that the round's deals so far were played like this too."""
    with changing(round.night):
        _require_current_or_planned(round)
        before = seats.read(round)
        if seating.everyone != before.everyone:
            raise Refusal(
                say("Someone arrived or left after you opened this page. Please open it again.")
            )
        were_at = dict(round.seats.filter(~seats.is_waiting()).values_list("player", "table"))
        if seating.in_use != before.in_use or not round.seats_known:
            seats.check_playable(round.night, seating)
            seats.write(round, seating)
            round.night.rounds.filter(pk=round.pk).update(made_by=Round.MadeBy.HAND)
        if correct_deals:
            _correct_deals(round, were_at, by)


def _correct_deals(round: Round, were_at: Mapping[int, int | None], by: Account | None) -> None:
    """Rewrite the round's deals to match its seats.

    A player is added to a table's deals only if they were listed at another table. Latecomers are
    not.
    """
    rows = seats.by_table(round)
    everyone = [seat.player for seat in round.seats.select_related("player")]
    recorded = set(round.deals.counted().values_list("hands__player", "table"))
    have_played = {player for player, _ in recorded}
    for table, row in rows.items():
        incomers = {
            seat.player
            for seat in row
            if (seat.player_id, table.pk) not in recorded
            and (seat.player_id in have_played or were_at.get(seat.player_id, table.pk) != table.pk)
        }
        corrections.correct_seats(
            deals=round.deals.filter(table=table),
            were=[player for player in everyone if player not in incomers],
            are=[seat.player for seat in row],
            by=by,
        )


def start(*, round: Round) -> None:
    """Publish a proposed round. Pressing the button twice starts it once."""
    night = round.night
    with changing(night):
        if night.started_rounds().filter(pk=round.pk).exists():
            return
        players = {player.pk for player in planning.next_players(night)}
        if night.planned_rounds().first() != round or seats.read(round).everyone != players:
            raise Refusal(say("This seating is out of date. Plan it again."))
        if night.is_knockout and (stage := night.current_round()):
            stages.going_out(night).update(out_after=stage.number, is_overruled=False)
        dates.before_starting_a_round(night)
        round.started_at = timezone.now()
        round.save(update_fields=["started_at"])
        night.status = Night.Status.OPEN
        if night.is_paused:
            night.resumed_at = round.started_at
        night.play_state = Night.PlayState.RUNNING
        night.save()


def _require_current_or_planned(round: Round) -> None:
    night = round.night
    night.require_not_closed()
    if round != night.current_round() and round not in night.planned_rounds():
        raise Refusal(say("That round is over, or has been planned again."))
