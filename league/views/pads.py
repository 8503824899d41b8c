"""What one phone is shown of a table: its buttons, and any taps that wait for an answer."""

from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID, uuid4

from django.http import HttpRequest

from league.models import Deal, Player, Report, Table
from league.services import reports
from league.services.reports import Answer
from league.services.room import TableState
from league.views.access import phone_of


@dataclass(frozen=True)
class Pad:
    state: TableState
    report_id: UUID
    may_undo: bool

    @property
    def player_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.players)


@dataclass(frozen=True)
class Question:
    report: Report
    loser: Player
    players: list[Player]
    rival: Deal | None
    disagrees: bool
    answers: list[Answer]

    @property
    def comes_first(self) -> bool:
        """Tapping again instead of answering would count the deal twice."""
        return len(self.answers) > 1


def pad(request: HttpRequest, state: TableState, *, is_host: bool) -> Pad:
    deal = state.last_deal
    may_undo = deal is not None and reports.may_undo(deal, phone=phone_of(request), is_host=is_host)
    return Pad(state, uuid4(), may_undo)


def questions(request: HttpRequest, tables: Iterable[Table], *, is_host: bool) -> list[Question]:
    """The host sees them all. A phone sees its own, and hears of any disagreement at its table."""
    phone = phone_of(request)
    waiting = Report.objects.waiting().filter(table__in=tables)
    return [
        Question(
            report=report,
            loser=report.loser.person,
            players=reports.players_shown(report),
            rival=reports.rival_of(report),
            disagrees=reports.disagrees(report),
            answers=reports.answers_to(report, phone=phone, is_host=is_host),
        )
        for report in waiting.select_related("table__night", "round", "loser", "deal__loser")
        if is_host or report.phone == phone or reports.disagrees(report)
    ]
