"""What one phone is shown of the tables: their buttons, and any taps that wait for an answer."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID, uuid4

from league.accounts.access.recorders import Recorder
from league.live import race
from league.live.snapshots import TableSnapshot
from league.models import Player, Report, Round
from league.nights.hall import TableState
from league.results import duplicate_taps, reports
from league.results.reports import Answer


@dataclass(frozen=True)
class WaitingTap:
    report: Report
    loser: Player
    players: list[Player]
    answers: list[Answer]
    is_mine: bool
    behind_it: int
    # Of its table's addresses, for this phone.
    key: str

    @property
    def comes_first(self) -> bool:
        """This phone should answer before it taps again."""
        return (
            self.is_mine and len(self.answers) > 1 and self.report.status != Report.Status.DISPUTED
        )


@dataclass(frozen=True)
class Pad:
    state: TableState
    key: str
    report_id: UUID
    may_undo: bool
    questions: list[WaitingTap]
    round_before: Round | None
    losses: Counter[int]

    @property
    def is_anyones(self) -> bool:
        """It shows nothing that is this phone's alone."""
        return not (self.may_undo or self.questions)

    @property
    def slip_seconds(self) -> int:
        """The page's script asks about a second tap within this time, even while offline."""
        return int(duplicate_taps.DOUBLE_TAP_WINDOW.total_seconds())

    @property
    def tally(self) -> list[tuple[Player, int]]:
        return [(player, self.losses[player.pk]) for player in self.state.players]

    @property
    def is_crowded(self) -> bool:
        """Only two buttons to a row, whatever the names, keep them all on a small screen."""
        return len(self.state.players) > 6

    @property
    def tally_id(self) -> str:
        return " ".join(f"{player.pk}:{losses}" for player, losses in self.tally)

    @property
    def losers_moment(self) -> race.LoserBanner | None:
        return race.banner_for(self.state.last_deal, self.losses)

    @property
    def player_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.players)

    @property
    def joining_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.joining)


def pad_for(recorder: Recorder, at: TableSnapshot) -> Pad | None:
    if at.state is None:
        return None
    last_deal, phone, is_host = at.state.last_deal, recorder.phone, recorder.is_host
    return Pad(
        at.state,
        recorder.key_for(at.table),
        uuid4(),
        last_deal is not None
        and reports.may_undo(last_deal, at.undoers, phone=phone, is_host=is_host),
        questions(recorder, at.waiting),
        None if at.state.played else at.round_before,
        at.losses,
    )


def questions(recorder: Recorder, waiting: list[Report]) -> list[WaitingTap]:
    """The host sees them all. A phone sees its own, and hears of any disagreement at its table."""
    phone, is_host = recorder.phone, recorder.is_host
    queued = Counter((each.phone, each.table_id) for each in waiting if each.is_queued)
    return [
        WaitingTap(
            report=report,
            loser=report.loser.person,
            players=duplicate_taps.players_shown(report),
            answers=reports.answers_to(report, phone=phone, is_host=is_host),
            is_mine=report.phone == phone,
            behind_it=queued[report.phone, report.table_id],
            key=recorder.key_for(report.table),
        )
        for report in waiting
        if not report.is_queued and (is_host or report.phone == phone or report.disagrees)
    ]
