"""The dates of a night that repeats."""

from datetime import date, timedelta

from dateutil.rrule import MONTHLY, WEEKLY, rrule, weekday

from league.models import Night


def normalised(repeats: str, day: date) -> str:
    """Treat "every fifth Friday" as "every last Friday", since most months have no fifth."""
    return Night.Repeats.MONTH_END if repeats == Night.Repeats.MONTHLY and day.day > 28 else repeats


def following(repeats: str, day: date, *, not_before: date) -> date:
    """The first date in the series that is after `day` and not before `not_before`."""
    if repeats == Night.Repeats.WEEKLY:
        dates = rrule(WEEKLY, day)
    else:
        is_last = normalised(repeats, day) == Night.Repeats.MONTH_END
        nth = weekday(day.weekday(), -1 if is_last else (day.day + 6) // 7)
        next_month = (day.replace(day=28) + timedelta(days=4)).replace(day=1)
        dates = rrule(MONTHLY, next_month, byweekday=nth)
    return next(each.date() for each in dates if day < each.date() >= not_before)
