"""A table's "Who lost?" buttons as one phone sees them, and taps that wait for an answer."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID, uuid4

from league.accounts.access.recording_rights import Recorder
from league.live.loser_banner import LoserBanner, banner_for
from league.live.snapshots import TableSnapshot
from league.models import Player, Report, Round
from league.nights.night_state import TableState
from league.results import duplicate_taps, reports
from league.results.reports import Answer

MAX_WIDE_BUTTONS = 6


@dataclass(frozen=True)
class WaitingTap:
    report: Report
    loser: Player
    players: list[Player]
    answers: list[Answer]
    is_mine: bool
    behind_it: int
    # The key that this phone uses in the table's URLs.
    key: str

    @property
    def comes_first(self) -> bool:
        """Whether this phone should answer before it taps again."""
        return (
            self.is_mine and len(self.answers) > 1 and self.report.status != Report.Status.DISPUTED
        )


@dataclass(frozen=True)
class Pad:
    """The buttons of one table, and what is shown with them."""

    state: TableState
    key: str
    report_id: UUID
    may_undo: bool
    questions: list[WaitingTap]
    round_before: Round | None
    losses: Counter[int]

    @property
    def is_same_for_all(self) -> bool:
        """Whether it looks the same on every phone, so that its HTML can be shared."""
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
        """Whether to force two buttons to a row, so that they all fit on a small screen."""
        return len(self.state.players) > MAX_WIDE_BUTTONS

    @property
    def tally_id(self) -> str:
        return " ".join(f"{player.pk}:{losses}" for player, losses in self.tally)

    @property
    def loser_banner(self) -> LoserBanner | None:
        return banner_for(self.state.last_deal, self.losses)

    @property
    def player_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.players)

    @property
    def joining_ids(self) -> str:
        return " ".join(str(player.pk) for player in self.state.joining)


def pad_for(recorder: Recorder, snapshot: TableSnapshot) -> Pad | None:
    if snapshot.state is None:
        return None
    last_deal = snapshot.state.last_deal
    may_undo = last_deal is not None and snapshot.undo_rights.allow(
        last_deal, phone=recorder.phone, is_host=recorder.is_host
    )
    return Pad(
        state=snapshot.state,
        key=recorder.key_for(snapshot.table),
        report_id=uuid4(),
        may_undo=may_undo,
        questions=questions(recorder, snapshot.waiting),
        round_before=None if snapshot.state.played else snapshot.round_before,
        losses=snapshot.losses,
    )


def questions(recorder: Recorder, waiting: list[Report]) -> list[WaitingTap]:
    """The host sees every waiting tap. A phone sees its own, and disagreements at its table."""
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
