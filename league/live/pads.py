"""What one phone is shown of the tables: their buttons, and any taps that wait for an answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.http import HttpRequest

from league.access.visitors import phone_of
from league.live.snapshots import Live
from league.models import Player, Report, Round, Table
from league.nights.hall import TableState
from league.results import overlaps, reports
from league.results.reports import Answer


@dataclass(frozen=True)
class WaitingTap:
    report: Report
    loser: Player
    players: list[Player]
    answers: list[Answer]
    is_mine: bool
    behind_it: int

    @property
    def comes_first(self) -> bool:
        """This phone should answer before it taps again."""
        return (
            self.is_mine and len(self.answers) > 1 and self.report.status != Report.Status.DISPUTED
        )


@dataclass(frozen=True)
class Pad:
    state: TableState
    # A page that polls says which of these it has, and keeps those pads as they are.
    id: str
    report_id: UUID
    may_undo: bool
    questions: list[WaitingTap]
    # Until its first deal of a new round, a table may still be finishing one of this.
    round_before: Round | None

    @property
    def player_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.players)

    @property
    def joining_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.joining)


def for_tables(
    request: HttpRequest,
    live: Live,
    in_use: Sequence[TableState],
    *,
    is_host: bool,
    only: Table | None = None,
) -> tuple[list[Pad], list[WaitingTap]]:
    """A pad for each table in use, and the questions from any others, or from `only` that one."""
    phone = phone_of(request)
    waiting = [report for report in live.waiting if only in (None, report.table)]
    questions = _questions(waiting, phone, is_host=is_host)
    pads = [
        Pad(
            state,
            live.pad_id(state.table),
            uuid4(),
            state.last_deal is not None
            and reports.may_undo(state.last_deal, live.undoers, phone=phone, is_host=is_host),
            [question for question in questions if question.report.table == state.table],
            live.seating.round_before_at(state.table)
            if state.round == live.hall.round and not state.played
            else None,
        )
        for state in in_use
    ]
    with_pads = {state.table for state in in_use}
    return pads, [question for question in questions if question.report.table not in with_pads]


def _questions(waiting: list[Report], phone: UUID, *, is_host: bool) -> list[WaitingTap]:
    """The host sees them all. A phone sees its own, and hears of any disagreement at its table."""
    queued = Counter((each.phone, each.table_id) for each in waiting if each.is_queued)
    return [
        WaitingTap(
            report=report,
            loser=report.loser.person,
            players=overlaps.players_shown(report),
            answers=reports.answers_to(report, phone=phone, is_host=is_host),
            is_mine=report.phone == phone,
            behind_it=queued[report.phone, report.table_id],
        )
        for report in waiting
        if not report.is_queued and (is_host or report.phone == phone or report.disagrees)
    ]
