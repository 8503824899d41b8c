from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import F

from engine import Rules
from league.common.errors import Refusal
from league.leagues.services import rewrite_history, touch
from league.models import Attendance, League, Night, Report, Table, Wish
from league.models.fields import new_token

# What a new night takes over from the last one.
SET_UP = (
    "starts_at",
    "place",
    "format",
    "ending",
    "round_count",
    "loss_limit",
    "deals_a_stage",
    "deals_in_final",
    "most_tables",
    "most_chairs",
)


@contextmanager
def changing(night: Night, *, only: Table | None = None) -> Iterator[None]:
    """The one way to change a night: one request at a time, on fresh data, seen by live pages.

    `only` is for a result at one table, which leaves the buttons of the others as they are.
    """
    with transaction.atomic():
        touch(night.league_id)  # always before the night, so that locks cannot cross
        if not Night.objects.filter(pk=night.pk).update(version=F("version") + 1):
            raise Refusal("This night has been deleted.")
        tables = Table.objects.filter(pk=only.pk) if only else night.tables.all()
        tables.update(version=F("version") + 1)
        night.refresh_from_db()
        yield


def require_not_closed(night: Night) -> None:
    if night.is_closed:
        raise Refusal("This night is closed. Reopen it to go on playing.")


def last_night(league: League) -> Night | None:
    """The latest that was played or, failing that, planned."""
    return league.nights.exclude(status=Night.Status.PLANNED).first() or league.nights.first()


@transaction.atomic
def create(
    *,
    league: League,
    date: date,
    rules: Rules | None = None,
    like: Night | None = None,
    **set_up: Any,
) -> Night:
    """`like` lends its regular players, and the wishes among them."""
    touch(league.pk)
    if league.nights.filter(
        date=date, title=set_up.get("title", ""), status__in=["planned", "open"]
    ):
        raise Refusal(
            "There is already a night on that date, under Nights. For a second, give it a title.",
            field="date",
        )
    night = league.nights.create(date=date, house_rules=(rules or league.rules).to_dict(), **set_up)
    if like:
        regulars = set(league.players.active().filter(attendances__night=like, is_guest=False))
        Attendance.objects.bulk_create(Attendance(night=night, player=each) for each in regulars)
        for wish in like.wishes.select_related("player", "other"):
            if {wish.player, wish.other or wish.player} <= regulars:
                wish.pk, wish.night = None, night
                wish.save()
    return night


def update(*, night: Night, rules: Rules | None = None, **set_up: Any) -> None:
    with changing(night):
        changed = {name for name, value in set_up.items() if getattr(night, name) != value}
        becomes_knockout = set_up.get("format", night.format) == Night.Format.KNOCKOUT
        if becomes_knockout != night.is_knockout and night.current_round():
            raise Refusal(
                "A night cannot change to or from a knockout once it has started.", field="format"
            )
        if changed - {"date", "starts_at", "title", "place"}:
            night.planned_rounds().delete()
        house_rules = (rules or night.rules).to_dict()
        Night.objects.filter(pk=night.pk).update(house_rules=house_rules, **set_up)
        night.refresh_from_db()
        if "date" in changed:
            rewrite_history(night.league)
            night.deals.update(date=night.date)


def close(*, night: Night) -> None:
    with changing(night):
        night.planned_rounds().delete()
        night.status, night.shows_codes = Night.Status.CLOSED, False
        night.save()


def reopen(*, night: Night) -> None:
    with changing(night):
        has_begun = night.current_round() or night.deals.exists()
        night.status = Night.Status.OPEN if has_begun else Night.Status.PLANNED
        night.save()


def delete(*, night: Night) -> None:
    with changing(night):
        if night.deals.counted().exists():
            raise Refusal("This night has results. Void them first, or close the night instead.")
        if Report.objects.waiting().filter(table__night=night).exists():
            raise Refusal("A tap is waiting for an answer on this night’s page. Answer it first.")
        rewrite_history(night.league)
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


def add_wish(*, wish: Wish) -> None:
    """Wishes that contradict each other are kept: the proposal says which could not be met."""
    with changing(wish.night):
        if wish.player == wish.other:
            raise Refusal("Choose two different people.", field="other")
        for old in wish.night.wishes.all():
            if (old.kind, {old.player_id, old.other_id}) == (
                wish.kind,
                {wish.player_id, wish.other_id},
            ):
                old.delete()
        wish.save()
        wish.night.planned_rounds().delete()
