"""Keeps a night's date on the day that it is played. Call these while `changing` the night."""

from datetime import date

from django.utils import timezone

from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Night


def starting_would_move(night: Night) -> bool:
    """A night that was given a past date on purpose is being entered afterwards, and keeps it."""
    if _is_in_the_future(night):
        return True
    is_late = night.date < night.league.tonight() and not night.is_backdated
    return is_late and not (night.current_round() or night.deals.exists())


def before_starting_a_round(night: Night) -> None:
    if starting_would_move(night):
        _move(night, night.league.tonight())


def before_recording(night: Night) -> None:
    """Results may be typed in days later, so they do not move a night whose day has passed."""
    if night.status == Night.Status.OPEN and not night.moved_from:
        return  # The usual tap, which should cost no query.
    today = night.league.tonight()
    # It was started ahead of its day only to get ready.
    is_played_as_planned = night.moved_from == today != night.date and not night.deals.exists()
    if _is_in_the_future(night) or is_played_as_planned:
        _move(night, today)
    if night.status == Night.Status.PLANNED:
        night.status = Night.Status.OPEN
        night.save(update_fields=["status"])


def after_the_host_sets_it(night: Night) -> None:
    """A night that has started and is moved to a later day goes back to being planned."""
    night.is_backdated, night.moved_from = night.date < night.league.tonight(), None
    if _is_in_the_future(night):
        if night.has_results():
            raise Refusal(
                say("This night already has results, so its date cannot be later than today."),
                field="date",
            )
        undo_start(night)
    _save(night)


def undo_start(night: Night) -> None:
    """Only for a night with no results. Its seating is kept as the plan."""
    night.rounds.update(started_at=None)
    if not night.is_closed:
        night.status = Night.Status.PLANNED
        night.save(update_fields=["status"])


def _is_in_the_future(night: Night) -> bool:
    """By the calendar: a night dated Saturday may start just after Friday's midnight."""
    return night.date > timezone.localdate(timezone=night.league.zone)


def _move(night: Night, day: date) -> None:
    night.moved_from, night.date = night.moved_from or night.date, day
    _save(night)


def _save(night: Night) -> None:
    night.save(update_fields=["date", "moved_from", "is_backdated"])
    night.deals.exclude(date=night.date).update(date=night.date)
