"""Keeps a night's date equal to the day on which it is played. Call these inside `changing`."""

from datetime import date

from django.utils import timezone

from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Night


def starting_would_move(night: Night) -> bool:
    """Whether starting now would change its date. One that was backdated on purpose keeps it."""
    if _is_in_the_future(night):
        return True
    is_late = night.date < night.league.tonight() and not night.is_backdated
    return is_late and not (night.current_round() or night.deals.exists())


def before_starting_a_round(night: Night) -> None:
    if starting_would_move(night):
        _move(night, night.league.tonight())


def before_recording(night: Night) -> None:
    """Open the night, and correct a future date. A past one stays: results may be entered late."""
    if night.status == Night.Status.OPEN and not night.moved_from:
        return  # The usual tap, which should cost no query.
    today = night.league.tonight()
    # It was started early only to get ready, and its first deal is on the planned day after all.
    is_played_as_planned = night.moved_from == today != night.date and not night.deals.exists()
    if _is_in_the_future(night) or is_played_as_planned:
        _move(night, today)
    night.open_if_planned()


def after_choosing_a_date(night: Night) -> None:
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
    """Turn a started night with no results back into a planned one, keeping its seating."""
    night.rounds.update(started_at=None)
    if not night.is_closed:
        night.status = Night.Status.PLANNED
        night.save(update_fields=["status"])


def _is_in_the_future(night: Night) -> bool:
    """Compare with the calendar date, so that Saturday's night can start at 00:30 on Saturday."""
    return night.date > timezone.localdate(timezone=night.league.zone)


def _move(night: Night, day: date) -> None:
    night.moved_from, night.date = night.moved_from or night.date, day
    _save(night)


def _save(night: Night) -> None:
    night.save(update_fields=["date", "moved_from", "is_backdated"])
    night.deals.exclude(date=night.date).update(date=night.date)
