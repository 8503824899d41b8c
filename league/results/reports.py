"""Turning taps (`Report` rows) into deals, so that every deal counts once and no tap is lost."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from django.utils import timezone

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words
from league.models import Account, Change, Deal, Player, Report, Round, Table
from league.nights.changing import changing
from league.nights.rounds import seats
from league.realtime import topics
from league.results import corrections, duplicate_taps, recording, timing
from league.results.validation import (
    NewDeal,
    OverridableRefusal,
    SeatingDiffers,
    check_result,
    too_many_for_stage,
)

Status = Report.Status


class Answer(StrEnum):
    SAME = "same"
    NEW = "new"
    COUNT = "count"
    CORRECT = "correct"
    DISCARD = "discard"


def submit(
    *,
    id: UUID,
    phone: UUID,
    table: Table,
    round: Round,
    last_seen: int,
    players: Sequence[Player],
    loser: Player,
    withdrawn: bool = False,
    sequence: int | None = None,
    wait: timing.Wait = timing.NO_WAIT,
    by: Account | None = None,
) -> Report:
    """Store a tap, and count it or make it wait. Sending the same `id` again adds nothing.

    A phone that undoes a tap before it knows whether it arrived sends it again with `withdrawn`.
    """
    with changing(table):
        if report := Report.objects.filter(pk=id).first():
            if report.table_id != table.pk:
                raise Refusal(say("That result belongs to another table."))
            if withdrawn:
                _withdraw(report)
            return report
        # A tap that could never count must not be left waiting.
        check_result(players, loser)
        report = Report(
            id=id,
            phone=phone,
            table=table,
            round=round,
            last_seen=last_seen,
            player_ids=[player.pk for player in players],
            loser=loser,
            sequence=sequence,
        )
        report.tapped_at = timing.tapped_at(report, wait)
        if withdrawn:
            _set_status(report, Status.DISCARDED)
        else:
            _decide(report, by)
        return report


def topic_of(phone: UUID) -> str:
    """The topic that changes whenever a tap from this phone starts to wait, at any table."""
    return f"phone:{phone.hex}"


def answers_to(report: Report, *, phone: UUID | None, is_host: bool) -> list[Answer]:
    """The answers that this phone, or the host, may give to a waiting tap."""
    if report.status in Report.SETTLED or report.is_queued:
        return []
    if not is_host and (phone != report.phone or report.table.night.is_closed):
        return []
    rival = report.rival
    if is_host:
        if report.disagrees:
            return [Answer.DISCARD, Answer.CORRECT, Answer.COUNT]
        return [Answer.SAME, Answer.COUNT] if rival else [Answer.COUNT, Answer.DISCARD]
    if rival and report.status != Status.DISPUTED:
        return [Answer.SAME, Answer.NEW]
    if rival or too_many_for_stage(report.round, report.table, 1):
        return [Answer.DISCARD]
    return [Answer.COUNT, Answer.DISCARD]


def answer(*, report: Report, answer: str, phone: UUID | None, by: Account | None) -> None:
    """Answer a waiting tap. `by` is the host; without one, only the tap's own phone may answer."""
    with changing(report.table.night):
        report.refresh_from_db()
        if answer not in answers_to(report, phone=phone, is_host=by is not None):
            raise Refusal(say("That question has already been answered, or has changed."))
        rival = report.rival
        report.reconsidered_at = timezone.now() if phone == report.phone else None
        match answer:
            case Answer.SAME:
                _set_status(report, Status.DISPUTED if report.disagrees else Status.SAME)
            case Answer.NEW:
                report.deal = None
                _count_or_wait(report, by)
            case Answer.COUNT:
                _count(report, by, despite=(OverridableRefusal,) if by else (SeatingDiffers,))
            case Answer.CORRECT:
                assert rival
                corrections.correct(deal=rival, loser=report.loser.person, by=by)
                rival.reports.vouching().update(status=Status.DISCARDED)
                _set_status(report, Status.SAME)
            case Answer.DISCARD:
                _set_status(report, Status.DISCARDED)
        _decide_again(_queue_behind(report))


class UndoRights(NamedTuple):
    """A table's last deal, and the phones that may undo it. The host always may."""

    deal_id: int | None
    phones: set[UUID]

    def allow(self, deal: Deal, *, phone: UUID, is_host: bool) -> bool:
        return deal.pk == self.deal_id and (is_host or phone in self.phones)


def undo_rights(table: Table) -> UndoRights:
    """A phone may undo its own tap until the deal is corrected or another is recorded.

    Void deals still count as the last, or else a double tap on Undo would remove two deals.
    """
    last = table.deals.in_order_of_rounds().values_list("pk", flat=True).last()
    if last is None:
        return UndoRights(None, set())
    taps = Report.objects.vouching().filter(deal=last)
    uncorrected = taps.exclude(deal__changes__action=Change.Action.CORRECTED)
    return UndoRights(last, set(uncorrected.values_list("phone", flat=True)))


def undo(*, deal: Deal, phone: UUID, by: Account | None) -> Deal | None:
    """Take back a phone's tap. Return any deal that still counts because of another phone."""
    night = deal.night
    assert night
    with changing(night):
        deal.refresh_from_db()
        if deal.is_void:
            return None
        night.require_not_closed()
        is_host = by is not None
        if not (deal.table and undo_rights(deal.table).allow(deal, phone=phone, is_host=is_host)):
            raise Refusal(
                say("That deal can no longer be undone here. An organiser can correct it.")
            )
        vouching = deal.reports.vouching()
        taken_back = vouching if by else vouching.filter(phone=phone)
        taken_back.update(status=Status.DISCARDED, reconsidered_at=timezone.now())
        if vouching.exists():
            return deal
        _require_its_players_still_seated(deal)
        corrections.correct(deal=deal, is_void=True, by=by)
        seats.restore_players_of(deal)
        # A tap that disputed the loser can now count. One that is unanswered goes on waiting.
        disputes = list(deal.reports.filter(status=Status.DISPUTED))
        _decide_again(disputes)
        return next((each.deal for each in disputes if each.status == Status.COUNTED), None)


def _require_its_players_still_seated(deal: Deal) -> None:
    """The tap that replaces an undone one must find the same players on its buttons."""
    assert deal.round
    at_the_table = deal.round.seats.filter(table=deal.table)
    if gone := set(deal.players) - {seat.player for seat in at_the_table}:
        raise Refusal(
            say(
                "{names} left the table after that deal, so it cannot be undone here. "
                "An organiser can correct or cancel it.",
                names=in_words(gone),
            )
        )


def _withdraw(report: Report) -> None:
    """Discard a tap. Afterwards its `deal` is the one that still counts, if any."""
    if report.status in Report.VOUCHING and report.deal:
        report.deal = undo(deal=report.deal, phone=report.phone, by=None)
    if report.status != Status.DISCARDED:
        report.reconsidered_at = timezone.now()
        _set_status(report, Status.DISCARDED)
        _decide_again(_queue_behind(report))


def _queue_behind(report: Report) -> list[Report]:
    return list(report.of_the_same_phone().filter(status=Status.QUEUED))


def _decide_again(waiting: Iterable[Report]) -> None:
    for report in waiting:
        try:
            _decide(report, None)
        except Refusal:
            # It cannot count, for example because two of its three players were merged. It waits
            # for an answer, since raising here would block the answer to the tap before it.
            _set_status(report, Status.RESEATED)


def _decide(report: Report, by: Account | None) -> None:
    """Count a tap, or make it wait with a status that says why."""
    # Which deal a tap may repeat depends on the answers for the taps before it.
    taps = list(report.of_the_same_phone())
    answered = (*Report.SETTLED, Status.DISPUTED)
    if any(tap.status not in answered and tap.received_at < report.received_at for tap in taps):
        _set_status(report, Status.QUEUED)
        return
    report.deal = duplicate_taps.possible_duplicate_of(report, taps)
    if report.deal:
        _set_status(report, Status.LATE if report.table.night.is_closed else Status.OVERLAPS)
    else:
        _count_or_wait(report, by)


def _count_or_wait(report: Report, by: Account | None) -> None:
    try:
        _count(report, by)
    except OverridableRefusal as refusal:
        _set_status(report, refusal.status)


def _count(
    report: Report, by: Account | None, despite: tuple[type[OverridableRefusal], ...] = ()
) -> None:
    players = duplicate_taps.players_shown(report)
    # `person` costs a query while the league is locked, so it is used only for a merged loser.
    loser = report.loser if report.loser in players else report.loser.person
    has_waited = not report._state.adding
    played_at = report.time_of_tap if has_waited else report.tapped_at
    deal = NewDeal(players, loser, report.table, report.round, played_at=played_at)
    (report.deal_id,) = recording.record([deal], by=by, despite=despite)
    _set_status(report, Status.COUNTED)


def _set_status(report: Report, status: Status) -> None:
    report.status = status
    report.save(force_insert=report._state.adding)
    if status not in Report.SETTLED:
        topics.announce(topic_of(report.phone))
