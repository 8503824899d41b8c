"""Creating, changing, closing and deleting a night, and replacing its links."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, time
from typing import Self

from django.utils import timezone

from engine import Rules
from league.common import jobs
from league.common.confirmation import Confirmed, require_confirmation
from league.common.editable_fields import Details, assign
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Night, Report, Table
from league.models.fields import new_token
from league.nights import closing, dates, recurrence, regulars
from league.nights.changing import changing
from league.nights.knockout import services as knockout

MAX_UNFINISHED_NIGHTS = 1000
_REPEATING = [each for each in Night.Repeats if each != Night.Repeats.NEVER]


@dataclass(frozen=True, kw_only=True)
class SetUp(Details):
    """All that a host can set about a night."""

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
    round_minutes: int | None
    repeats: str

    @classmethod
    def for_tonight(cls, league: League, *, like: Night | None = None) -> Self:
        """The default set-up for a new night, copied from `like` if that is given."""
        return replace(
            cls.of(like or Night()),
            date=league.tonight(),
            title="",
            rules=league.rules,
            repeats=Night.Repeats.NEVER,
        )


def last_night(league: League) -> Night | None:
    """The night that a new one is modelled on: the latest played, or else the latest planned.

    Finals and online nights are never used.
    """
    nights = league.nights.filter(finals_of=None, is_online=False)
    return nights.exclude(status=Night.Status.PLANNED).first() or nights.first()


def create(*, league: League, set_up: SetUp, carry_over: bool = True) -> Night:
    """Create a night, with the regulars ticked and the latest wishes if `carry_over` is set."""
    night = Night(league=league)
    assign(night, vars(set_up))
    with changing(league):
        if league.nights.not_closed().filter(date=night.date, title=night.title).exists():
            raise Refusal(
                say(
                    "There is already a night on that date, under Nights. "
                    "For a second, give it a title."
                ),
                field="date",
            )
        _check_night_limit(league)
        previous = last_night(league)
        night.save()
        dates.after_the_host_sets_it(night)
        if carry_over:
            regulars.carry_over(night, previous=previous)
    return night


def update(*, night: Night, set_up: SetUp) -> None:
    edits = set_up.edits_to(night)
    with changing(night):
        becomes_knockout = edits.get("format", night.format) == Night.Format.KNOCKOUT
        if becomes_knockout != night.is_knockout and night.current_round():
            raise Refusal(
                say("A night cannot change to or from a knockout once it has started."),
                field="format",
            )
        assign(night, edits)
        _check_may_repeat(night)
        night.save()
        if "date" in edits:
            dates.after_the_host_sets_it(night)
        if night.is_knockout:
            knockout.resize_stages(night, edits)
        if night.is_closed:
            _continue_series(night)


def close(*, night: Night, confirmed: Confirmed = False) -> None:
    with changing(night):
        require_confirmation(list(closing.reasons_to_ask(night)), confirmed)
        night.status, night.shows_codes = Night.Status.CLOSED, False
        night.closed_at = timezone.now()
        night.save()
        _continue_series(night)


def keep_series_going() -> None:
    """A periodic job: plan the next of each repeating night whose date has passed."""
    series = Night.objects.filter(repeats__in=_REPEATING, league__is_hidden=False)
    jobs.for_each(series.select_related("league"), _continue_series_if_past)


def reopen(*, night: Night) -> None:
    if night.is_online:
        raise Refusal(
            say("This night holds an online room’s deals, and cannot be opened for others.")
        )
    with changing(night):
        if night.is_closed:
            _check_night_limit(night.league)
            night.attendances.filter(player__is_retired=True).update(has_left=True)
        has_begun = night.current_round() or night.deals.exists()
        night.status = Night.Status.OPEN if has_begun else Night.Status.PLANNED
        night.save()


def delete(*, night: Night) -> None:
    """If the night repeats, its series goes on with the next date."""
    with changing(night):
        if night.deals.counted().exists():
            raise Refusal(
                say("This night has results. Void them first, or close the night instead.")
            )
        if Report.objects.waiting().at(night).exists():
            raise Refusal(
                say("A tap is waiting for an answer on this night’s page. Answer it first.")
            )
        _continue_series(night)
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


def _check_night_limit(league: League) -> None:
    if league.nights.not_closed().count() >= MAX_UNFINISHED_NIGHTS:
        raise Refusal(
            say(
                "A league can have {most} nights that are not closed. Close or delete some.",
                most=f"{MAX_UNFINISHED_NIGHTS:,}",
            )
        )


def _check_may_repeat(night: Night) -> None:
    if night.finals_of_id and night.repeats in _REPEATING:
        raise Refusal(say("A finals night does not repeat."), field="repeats")


def _continue_series_if_past(night: Night) -> None:
    if night.date < night.league.tonight():
        with suppress(Refusal), changing(night):
            _continue_series(night)


def _continue_series(night: Night) -> None:
    """Pass `repeats` on to the series' next night, creating that unless it exists already."""
    if night.repeats not in _REPEATING:
        return
    league, usual_day = night.league, night.moved_from or night.date
    repeats = recurrence.normalised(night.repeats, usual_day)
    day = recurrence.following(repeats, usual_day, not_before=league.tonight())
    with changing(league):
        already_planned = league.nights.not_closed().filter(date=day, title=night.title)
        if not already_planned.update(repeats=repeats):
            usual = SetUp.for_tonight(league, like=night)
            set_up = replace(usual, date=day, title=night.title, repeats=repeats)
            following = create(league=league, set_up=set_up, carry_over=False)
            # A series follows its own last night, which need not be the league's.
            regulars.carry_over(following, previous=night)
    night.repeats = Night.Repeats.NEVER
    night.save(update_fields=["repeats"])
