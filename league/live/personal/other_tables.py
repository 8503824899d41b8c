"""Context for a personal page about taps at tables that its player has since left."""

from typing import Any

from django.db.models import Q, QuerySet

from league.accounts.access.recording_rights import Recorder
from league.live import button_pads
from league.live.snapshots import NightSnapshot
from league.models import FormerSeat, Hand, Night, Player, Seat, Table
from league.results import duplicate_taps


def at_other_tables(
    recorder: Recorder, player: Player, snapshot: NightSnapshot, shown: Table | None
) -> dict[str, Any]:
    """`shown` is left out, because its buttons are on the page and show their own questions."""
    tables = _tables_sat_at(player, snapshot.night)
    waiting = [
        report
        for report in snapshot.results.waiting
        if report.phone == recorder.phone
        and report.table != shown
        and (report.table in tables or player in duplicate_taps.players_shown(report))
    ]
    return {
        "own_questions": button_pads.questions(recorder, waiting),
        # The script needs current keys to resend taps that were stored under a replaced link.
        "other_tables": [(each, recorder.key_for(each)) for each in tables if each != shown],
    }


def _tables_sat_at(player: Player, night: Night) -> QuerySet[Table]:
    seats = Seat.objects.filter(player=player, round__night=night, round__started_at__isnull=False)
    left = FormerSeat.objects.filter(player=player)
    played = Hand.objects.filter(player=player, deal__night=night)
    return Table.objects.filter(
        Q(pk__in=seats.values("table"))
        | Q(pk__in=left.values("table"))
        | Q(pk__in=played.values("deal__table")),
        night=night,
    )
