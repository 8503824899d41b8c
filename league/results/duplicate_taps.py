"""Which recorded deal, if any, a tap may be a second account of."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from league.models import Deal, Player, Report, Table

# No deal is this quick, so another phone's tap within it may well be for the same one.
TOO_SOON = timedelta(minutes=1)
# A second tap on the same phone within this time may be a mistake, so the phone asks first.
DOUBLE_TAP_WINDOW = timedelta(seconds=10)


def possible_duplicate_of(report: Report, its_phones_taps: Sequence[Report]) -> Deal | None:
    """Another phone's deal that this one had not seen, or the latest if it is still in mind."""
    played = report.table.deals_in(report.round)
    if not (latest := played.last()):
        return None
    lately = report.time_of_tap - TOO_SOON
    if report.table.last_deal_number() > report.last_seen:
        accounts = (*Report.VOUCHING, Report.Status.DISPUTED)
        accounted_for = [tap.deal_id for tap in its_phones_taps if tap.status in accounts]
        later = played.filter(number__gt=report.last_seen)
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


def question_waiting_taps(table: Table, deal_ids: Sequence[int]) -> None:
    """A tap that was waiting for some other reason may be for one of these new deals."""
    for report in table.reports.waiting():
        if report.is_queued or report.rival:
            continue
        players = set(players_shown(report))
        new_deals = table.deals_in(report.round).filter(pk__in=deal_ids)
        if alike := [deal for deal in new_deals if set(deal.players) == players]:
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
