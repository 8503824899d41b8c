"""Turning taps into deals, so that every deal counts once and no tap is lost."""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum
from uuid import UUID

from django.db.models import Max, Q

from league.common.errors import Refusal
from league.models import Account, Deal, Night, Player, Report, Round, Table
from league.models.results import ReportQuerySet
from league.nights import seats
from league.nights.services import changing, require_not_closed
from league.results import deals

Status = Report.Status

# No deal is this quick, so another phone's tap within it may well be for the same one.
TOO_SOON = timedelta(minutes=1)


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
    by: Account | None = None,
) -> Report:
    """Safe to repeat: a report that is already stored is returned as it stands.

    A phone that undoes a tap before hearing whether it arrived sends it again, `withdrawn`.
    """
    with changing(table.night, only=table):
        if report := Report.objects.filter(pk=id).first():
            if report.table != table:
                raise Refusal("That tap belongs to another table.")
            if withdrawn:
                _withdraw(report)
            return report
        deals.check_result(players, loser)
        report = Report(
            id=id,
            phone=phone,
            table=table,
            round=round,
            last_seen=last_seen,
            player_ids=[player.pk for player in players],
            loser=loser,
        )
        if withdrawn:
            _mark(report, Status.DISCARDED)
        else:
            _decide(report, by)
        return report


def rival_of(report: Report) -> Deal | None:
    """The deal that a waiting report may be a second account of."""
    return report.deal if report.deal and not report.deal.is_void else None


def disagrees(report: Report) -> bool:
    rival = rival_of(report)
    return rival is not None and rival.loser != report.loser.person


def answers_to(report: Report, *, phone: UUID | None, is_host: bool) -> list[Answer]:
    if report.status in Report.SETTLED or report.is_queued:
        return []
    if is_host:
        if disagrees(report):
            return [Answer.DISCARD, Answer.CORRECT, Answer.COUNT]
        return [Answer.SAME, Answer.COUNT] if rival_of(report) else [Answer.COUNT, Answer.DISCARD]
    if phone != report.phone or report.table.night.is_closed:
        return []
    if report.status == Status.OVERLAPS and rival_of(report):
        return [Answer.SAME, Answer.NEW]
    if rival_of(report) or report.round.is_played_out_at(report.table):
        return [Answer.DISCARD]
    return [Answer.COUNT, Answer.DISCARD]


def answer(*, report: Report, answer: str, phone: UUID | None, by: Account | None) -> None:
    """`by` is the host. Without it, only the phone that sent the report may answer."""
    with changing(report.table.night):
        report.refresh_from_db()
        if answer not in answers_to(report, phone=phone, is_host=by is not None):
            raise Refusal("That question has already been answered, or has changed.")
        match answer:
            case Answer.SAME:
                _mark(report, Status.DISPUTED if disagrees(report) else Status.SAME)
            case Answer.NEW:
                report.deal = None
                _count_unless_in_doubt(report, by)
            case Answer.COUNT:
                _count(report, players_shown(report), by)
            case Answer.CORRECT:
                assert report.deal
                deals.correct(deal=report.deal, loser=report.loser.person, by=by)
                report.deal.reports.standing().update(status=Status.DISCARDED)
                _mark(report, Status.SAME)
            case Answer.DISCARD:
                _mark(report, Status.DISCARDED)
        _decide_waiting(_queue_behind(report))


def undoers(night: Night) -> dict[int, set[UUID]]:
    """The deals that the host can undo, by id, each with the phones that can too.

    A phone can take back its own tap, until it is corrected or the table's next deal is recorded.
    """
    at_tables = night.deals.counted().exclude(table=None).order_by()
    phones: dict[int, set[UUID]] = {
        pk: set() for _, pk in at_tables.values_list("table").annotate(Max("pk"))
    }
    taps = Report.objects.standing().filter(deal__in=phones)
    untouched = taps.exclude(deal__changes__action=deals.Action.CORRECTED)
    for deal, phone in untouched.values_list("deal", "phone"):
        phones[deal].add(phone)
    return phones


def may_undo(deal: Deal, among: dict[int, set[UUID]], *, phone: UUID, is_host: bool) -> bool:
    return deal.pk in among and (is_host or phone in among[deal.pk])


def undo(*, deal: Deal, phone: UUID, by: Account | None) -> bool:
    """False if the deal stands all the same, because another phone reported it too."""
    assert deal.night
    with changing(deal.night):
        require_not_closed(deal.night)
        if not may_undo(deal, undoers(deal.night), phone=phone, is_host=by is not None):
            raise Refusal("That deal can no longer be undone here. The host can correct it.")
        standing = deal.reports.standing()
        (standing if by else standing.filter(phone=phone)).update(status=Status.DISCARDED)
        if standing.exists():
            return False
        deals.set_void(deal=deal, is_void=True, by=by)
        for rival in deal.reports.waiting():
            _decide_waiting([rival, *_queue_behind(rival)])
        return True


def players_shown(report: Report) -> list[Player]:
    by_id = Player.objects.select_related("merge").in_bulk(report.player_ids)
    return [by_id[pk].person for pk in report.player_ids if pk in by_id]


def _withdraw(report: Report) -> None:
    if report.status in (Status.COUNTED, Status.SAME) and report.deal:
        undo(deal=report.deal, phone=report.phone, by=None)
        report.refresh_from_db()
    else:
        _mark(report, Status.DISCARDED)
        _decide_waiting(_queue_behind(report))


def _same_phones(report: Report) -> ReportQuerySet:
    return Report.objects.filter(phone=report.phone, table=report.table, round=report.round)


def _queue_behind(report: Report) -> list[Report]:
    return list(_same_phones(report).filter(status=Status.QUEUED))


def _decide_waiting(waiting: Sequence[Report]) -> None:
    for report in waiting:
        _decide(report, None)


def _decide(report: Report, by: Account | None) -> None:
    # Which deal a tap may repeat depends on the answers for the taps before it.
    unanswered = _same_phones(report).waiting().exclude(status=Status.DISPUTED)
    if unanswered.filter(received_at__lt=report.received_at).exists():
        _mark(report, Status.QUEUED)
        return
    report.deal = _overlapping_deal(report)
    if report.deal and not report.table.night.is_closed:
        _mark(report, Status.OVERLAPS)
    else:
        _count_unless_in_doubt(report, by)


def _overlapping_deal(report: Report) -> Deal | None:
    """Another phone's deal that this one had not seen, or the latest if it is only just in."""
    played = report.table.deals.counted().filter(round=report.round)
    is_suspect = Q(number__gt=report.last_seen) | Q(recorded_at__gt=report.received_at - TOO_SOON)
    suspects = list(played.filter(is_suspect).exclude(reports__phone=report.phone))
    if unseen := [deal for deal in suspects if (deal.number or 0) > report.last_seen]:
        return next((deal for deal in unseen if deal.loser_id == report.loser_id), unseen[0])
    return suspects[-1] if suspects and suspects[-1] == played.last() else None


def _count_unless_in_doubt(report: Report, by: Account | None) -> None:
    night = report.table.night
    seated = {player.pk: player for player in seats.in_play(report.round, report.table)}
    if night.is_closed:
        _mark(report, Status.LATE)
    elif report.round.is_played_out_at(report.table):
        _mark(report, Status.SURPLUS)
    elif report.round != night.current_round() or set(report.player_ids) != set(seated):
        _mark(report, Status.RESEATED)
    else:
        _count(report, [seated[pk] for pk in report.player_ids], by)


def _count(report: Report, players: Sequence[Player], by: Account | None) -> None:
    report.deal = deals.record(
        night=report.table.night,
        round=report.round,
        table=report.table,
        players=players,
        # `person` costs a query while the league is locked, and `players` are past any merge.
        loser=report.loser if report.loser in players else report.loser.person,
        by=by,
    )
    _mark(report, Status.COUNTED)


def _mark(report: Report, status: Status) -> None:
    report.status = status
    report.save(force_insert=report._state.adding)
