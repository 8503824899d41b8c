"""Setting a night up, closing it, and its links."""

from dataclasses import dataclass, replace
from datetime import date, time
from typing import Self

from django.utils import timezone

from engine import Rules
from league.common.details import Details, assign
from league.common.errors import Refusal
from league.models import Attendance, League, Night, Report, Table
from league.models.fields import new_token
from league.nights.changing import changing
from league.nights.knockout import services as knockout


@dataclass(frozen=True, kw_only=True)
class SetUp(Details):
    date: date
    title: str
    rules: Rules
    starts_at: time | None
    place: str
    format: str
    ending: str
    round_count: int
    loss_limit: int
    deals_a_stage: int
    deals_in_final: int
    most_tables: int | None
    most_chairs: int | None

    @classmethod
    def for_tonight(cls, league: League, *, like: Night | None = None) -> Self:
        return replace(cls.of(like or Night()), date=league.tonight(), title="", rules=league.rules)


class TapsAreWaiting(Refusal):
    def __init__(self) -> None:
        super().__init__("A tap is waiting for an answer on this night’s page. Answer it first.")


def last_night(league: League) -> Night | None:
    """The latest that was played or, failing that, planned."""
    return league.nights.exclude(status=Night.Status.PLANNED).first() or league.nights.first()


def create(*, league: League, set_up: SetUp, like: Night | None = None) -> Night:
    """`like` lends its regular players, and the wishes among them."""
    night = Night(league=league)
    assign(night, vars(set_up))
    with changing(league):
        if league.nights.not_closed().filter(date=night.date, title=night.title).exists():
            raise Refusal(
                "There is already a night on that date, under Nights. "
                "For a second, give it a title.",
                field="date",
            )
        night.save()
        if like:
            _carry_over(like, night)
    return night


def update(*, night: Night, set_up: SetUp) -> None:
    edits = set_up.edits_to(night)
    with changing(night):
        becomes_knockout = edits.get("format", night.format) == Night.Format.KNOCKOUT
        if becomes_knockout != night.is_knockout and night.current_round():
            raise Refusal(
                "A night cannot change to or from a knockout once it has started.", field="format"
            )
        assign(night, edits)
        night.save()
        night.deals.exclude(date=night.date).update(date=night.date)
        if night.is_knockout:
            knockout.resize_stages(night, edits)


def close(*, night: Night, despite_waiting_taps: bool = False) -> None:
    """While a tap waits, a closed night's standings are not final."""
    with changing(night):
        if (
            not (despite_waiting_taps or night.is_closed)
            and Report.objects.waiting().at(night).exists()
        ):
            raise TapsAreWaiting
        night.status, night.shows_codes = Night.Status.CLOSED, False
        night.closed_at = timezone.now()
        night.save()


def reopen(*, night: Night) -> None:
    with changing(night):
        if night.is_closed:
            night.attendances.filter(player__is_retired=True).update(has_left=True)
        has_begun = night.current_round() or night.deals.exists()
        night.status = Night.Status.OPEN if has_begun else Night.Status.PLANNED
        night.save()


def delete(*, night: Night) -> None:
    with changing(night):
        if night.deals.counted().exists():
            raise Refusal("This night has results. Void them first, or close the night instead.")
        if Report.objects.waiting().at(night).exists():
            raise TapsAreWaiting
        night.deals.all().delete()
        night.delete()


def show_codes(*, night: Night, shown: bool) -> None:
    with changing(night):
        night.shows_codes = shown and not night.is_closed
        night.save()


def replace_tv_link(*, night: Night) -> None:
    with changing(night):
        night.tv_token = new_token()
        night.save()


def replace_table_link(*, table: Table) -> None:
    with changing(table.night):
        table.token = new_token()
        table.save(update_fields=["token"])


def _carry_over(last: Night, night: Night) -> None:
    regulars = set(night.league.players.active().filter(attendances__night=last, is_guest=False))
    Attendance.objects.bulk_create(Attendance(night=night, player=each) for each in regulars)
    for wish in last.wishes.select_related("player", "other"):
        if {wish.player, wish.other or wish.player} <= regulars:
            wish.pk, wish.night = None, night
            wish.save()
