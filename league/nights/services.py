"""Creating, changing, closing and deleting a night, and replacing its links."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, time
from typing import Any, Self

from django.db.models import Q
from django.utils import timezone

from engine import Rules
from league.common import jobs
from league.common.confirmation import Confirmed, require_confirmation
from league.common.editable_fields import Details, assign
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Night, Player, Report, Table
from league.models.fields import new_token
from league.nights import closing, dates, recurrence, regulars
from league.nights.changing import changing, deleting
from league.nights.knockout import services as knockout

MAX_UNFINISHED_NIGHTS = 1000


@dataclass(frozen=True, kw_only=True)
class SetUp(Details):
    """All that a host can set about a night."""

    date: date
    title: str
    rules: Rules
    starts_at: time | None
    time_zone: str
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
    venue: str
    call_link: str
    turn_seconds: int | None

    @classmethod
    def for_tonight(cls, league: League, *, like: Night | None = None) -> Self:
        """The default set-up for a new night, copied from `like` if that is given."""
        like = like or Night()
        return replace(
            cls.of(like),
            date=league.tonight(),
            # A time from another zone would be wrong on the league's clock.
            starts_at=None if like.time_zone else like.starts_at,
            time_zone="",
            title="",
            rules=league.rules,
            repeats=Night.Repeats.NEVER,
            venue=Night.Venue.IN_PERSON,
            call_link="",
        )

    def with_edits(self, **edits: Any) -> Self:
        """A night that goes online ends by itself, unless these edits say how it ends."""
        goes_online = edits.get("venue") == Night.Venue.ONLINE != self.venue
        if goes_online and self.ending == Night.Ending.HOST:
            edits = {"ending": Night.Ending.ROUNDS, **edits}
        return replace(self, **edits)


def last_night(league: League) -> Night | None:
    """The night that a new one is modelled on: the latest played, or else the latest planned.

    Finals, and the nights that hold a casual room's deals, are never used.
    """
    nights = league.nights.filter(finals_of=None, is_for_a_room=False)
    return nights.exclude(status=Night.Status.PLANNED).first() or nights.first()


def create(
    *,
    league: League,
    set_up: SetUp,
    carry_over: bool = True,
    series_regulars: Collection[Player] = (),
) -> Night:
    """With `carry_over`, it has the latest wishes and, unless it has regulars, the last players."""
    night = _unsaved(league, set_up)
    with changing(league):
        if league.nights.not_closed().filter(date=night.date, title=night.title).exists():
            raise Refusal(
                say("There is already a night on that date. To add a second one, give it a title."),
                field="date",
            )
        previous = last_night(league)
        _add(night)
        if series_regulars:
            regulars.choose(night, series_regulars)
        elif carry_over:
            regulars.expect(night, regulars.after(league, previous))
        if carry_over and previous:
            regulars.carry_over_wishes(night, previous=previous)
    return night


def update(
    *, night: Night, set_up: SetUp, series_regulars: Collection[Player] | None = None
) -> None:
    edits = set_up.edits_to(night)
    with changing(night):
        becomes_knockout = edits.get("format", night.format) == Night.Format.KNOCKOUT
        if becomes_knockout != night.is_knockout and night.current_round():
            raise Refusal(
                say("A night cannot change to or from a knockout once it has started."),
                field="format",
            )
        is_opening_up = not night.has_online_play and edits.get("venue") == Night.Venue.MIXED
        if "venue" in edits and night.current_round() and not is_opening_up:
            raise Refusal(
                say("After a night has started, you can only change “In person” to “Both”."),
                field="venue",
            )
        assign(night, edits)
        if night.finals_of_id and night.is_repeating:
            raise Refusal(say("A finals night does not repeat."), field="repeats")
        night.save()
        if "date" in edits:
            dates.after_choosing_a_date(night)
        if series_regulars is not None or not night.is_repeating:
            regulars.choose(night, series_regulars or ())
        if night.is_knockout or night.has_online_play:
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
    series = Night.objects.repeating()
    jobs.for_each(series.select_related("league"), _continue_series_if_past)


def reopen(*, night: Night) -> None:
    if night.is_for_a_room:
        raise Refusal(
            say("This night is only for the deals of an online room. It cannot be reopened.")
        )
    with changing(night):
        if night.is_closed:
            _check_night_limit(night.league)
            night.attendances.filter(player__is_retired=True).update(has_left=True)
            if night.has_online_play and night.current_round():
                # Otherwise it would close again, or deal to people who have gone.
                night.play_state = Night.PlayState.PAUSED
        has_begun = night.current_round() or night.deals.exists()
        night.status = Night.Status.OPEN if has_begun else Night.Status.PLANNED
        night.save()


def delete(*, night: Night) -> None:
    """If the night repeats, its series goes on with the next date."""
    with deleting(night):
        if night.deals.counted().exists():
            raise Refusal(
                say("This night has results. Cancel its deals first, or close the night instead.")
            )
        if Report.objects.waiting().at(night).exists():
            raise Refusal(
                say(
                    "This night has a result that must be checked. "
                    "Check it on the night’s page first."
                )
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


def _unsaved(league: League, set_up: SetUp) -> Night:
    night = Night(league=league)
    assign(night, vars(set_up))
    return night


def _add(night: Night) -> None:
    _check_night_limit(night.league)
    night.save()
    dates.after_choosing_a_date(night)


def _check_night_limit(league: League) -> None:
    if league.nights.not_closed().count() >= MAX_UNFINISHED_NIGHTS:
        raise Refusal(
            say(
                "A league can have {most} nights that are not closed. Close or delete some.",
                most=f"{MAX_UNFINISHED_NIGHTS:,}",
            )
        )


def _continue_series_if_past(night: Night) -> None:
    if night.date < night.league.tonight():
        with suppress(Refusal), changing(night):
            _continue_series(night)


def _continue_series(night: Night) -> None:
    """Pass `repeats` and the regulars on to the series' next night, creating it if need be."""
    if not night.is_repeating:
        return
    league, usual_day = night.league, night.moved_from or night.date
    repeats = recurrence.normalised(night.repeats, usual_day)
    day = recurrence.following(repeats, usual_day, not_before=league.tonight())
    with changing(league):
        following = _already_planned(night, day) or _plan_following(night, day)
        following.repeats = repeats
        following.save(update_fields=["repeats"])
        regulars.pass_to_next_night(night, following)
    night.repeats = Night.Repeats.NEVER
    night.save(update_fields=["repeats"])


def _already_planned(night: Night, day: date) -> Night | None:
    """A night on `day` that can take the series over. One of another series cannot."""
    is_free = Q(repeats=Night.Repeats.NEVER) | Q(place=night.place, starts_at=night.starts_at)
    return night.league.nights.not_closed().filter(is_free, date=day, title=night.title).first()


def _plan_following(night: Night, day: date) -> Night:
    set_up = replace(SetUp.of(night), date=day, rules=night.league.rules)
    following = _unsaved(night.league, set_up)
    _add(following)
    regulars.expect(following, regulars.of_series(night))
    regulars.carry_over_wishes(following, previous=night)
    return following
