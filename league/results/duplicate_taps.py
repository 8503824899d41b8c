"""Which recorded deal, if any, a tap may be a second account of."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import Max
from django.utils import timezone

from league.models import Deal, Player, Report, Table
from league.models.results import DealQuerySet

# No deal is this quick, so another phone's tap within it may well be for the same one.
TOO_SOON = timedelta(minutes=1)
# A second tap on the same phone within this time may be a mistake, so the phone asks first.
DOUBLE_TAP_WINDOW = timedelta(seconds=10)


def possible_duplicate_of(report: Report, its_phones_taps: Sequence[Report]) -> Deal | None:
    """Another phone's deal that this one had not seen, or the latest if it is still in mind."""
    if not (latest := last_played(report.table_id, report.round_id)):
        return None
    lately = report.time_of_tap - TOO_SOON
    if last_number(report.table_id) > report.last_seen:
        accounts = (*Report.VOUCHING, Report.Status.DISPUTED)
        accounted_for = [tap.deal_id for tap in its_phones_taps if tap.status in accounts]
        later = _played(report).filter(number__gt=report.last_seen)
        if unseen := [deal for deal in later if deal.pk not in accounted_for]:
            return _likeliest(unseen, report)
    own_taps = [tap for tap in its_phones_taps if tap.deal_id == latest.pk]
    if any(tap.status in Report.VOUCHING for tap in own_taps):
        return None
    had_second_thoughts = any(
        tap.reconsidered_at and lately < tap.reconsidered_at <= report.received_at
        for tap in own_taps
    )
    return latest if had_second_thoughts or latest.recorded_at > lately else None


def recent_tap(table: Table, phone: UUID) -> Report | None:
    """That phone's last tap, if it counted and no deal could have been played since."""
    return (
        table.reports.vouching()
        .filter(phone=phone, received_at__gt=timezone.now() - DOUBLE_TAP_WINDOW)
        .last()
    )


def waiting_at(tables: Collection[int]) -> list[Report]:
    return list(Report.objects.waiting().filter(table__in=tables))


def question_waiting_taps(table: Table, deal_ids: Sequence[int]) -> None:
    """A tap that was waiting for some other reason may be for one of these new deals."""
    for report in waiting_at([table.pk]):
        if report.is_queued or report.rival:
            continue
        players = set(players_shown(report))
        alike = [
            each for each in _played(report).filter(pk__in=deal_ids) if set(each.players) == players
        ]
        if alike:
            report.deal = _likeliest(alike, report)
            report.save(update_fields=["deal"])


def players_shown(report: Report) -> list[Player]:
    """On the phone's buttons, as they are known after any merges."""
    shown = Player.objects.filter(pk__in=report.player_ids).select_related("merge")
    by_id = {player.pk: player.person for player in shown}
    return list(dict.fromkeys(by_id[pk] for pk in report.player_ids if pk in by_id))


def _likeliest(deals: Sequence[Deal], report: Report) -> Deal:
    alike = [deal for deal in deals if deal.loser_id == report.loser_id] or deals
    if tapped_at := report.tapped_at:
        return min(alike, key=lambda deal: abs(deal.time_of_play - tapped_at))
    return alike[0]


def _played(report: Report) -> DealQuerySet:
    return report.table.deals.counted().filter(round=report.round).in_order_of_play()


def last_played(table: int, round: int) -> Deal | None:
    return Deal.objects.counted().filter(table=table, round=round).in_order_of_play().last()


def last_number(table: int) -> int:
    """Of any deal that was stored at the table, void or not."""
    return Deal.with_hidden.filter(table=table).aggregate(last=Max("number"))["last"] or 0
