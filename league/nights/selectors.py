"""Queries for a league's current, forgotten and upcoming nights, and its current season."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from league.models import Change, League, Night, Report, Round, Season
from league.models.nights import NightQuerySet

# An open night from an earlier day is still under way if it had a tap or a new round this recently.
RECENT_ACTIVITY = timedelta(hours=2)


def nights_under_way(league: League) -> NightQuerySet:
    """The open nights that are being played now, latest first."""
    since = timezone.now() - RECENT_ACTIVITY
    taps = Report.objects.filter(table__night=OuterRef("pk"), received_at__gt=since)
    starts = Round.objects.filter(night=OuterRef("pk"), started_at__gt=since)
    # Typing in an old sheet starts its round too, though nobody is playing.
    starts = starts.exclude(deals__changes__action=Change.Action.TYPED_IN)
    is_active = Q(date__gte=league.tonight()) | Exists(taps) | Exists(starts)
    return league.nights.filter(is_active, status=Night.Status.OPEN)


def nights_left_open(league: League) -> NightQuerySet:
    return league.nights.filter(status=Night.Status.OPEN).exclude(pk__in=nights_under_way(league))


def forgotten_nights(league: League) -> NightQuerySet:
    """Nights that are over but were never closed. A knockout may continue on another day."""
    return nights_left_open(league).exclude(format=Night.Format.KNOCKOUT)


def nights_still_to_play(league: League) -> NightQuerySet:
    return league.nights.not_closed().exclude(pk__in=forgotten_nights(league))


def upcoming_nights(league: League) -> NightQuerySet:
    """The planned nights from tonight on, soonest first."""
    planned = league.nights.filter(status=Night.Status.PLANNED, date__gte=league.tonight())
    return planned.order_by("date", "starts_at", "pk")


def current_season(league: League) -> Season | None:
    """The season that includes today. Between seasons, the one with the latest results, if any."""
    day = league.tonight()
    begun = list(league.seasons.filter(starts_on__lte=day))
    if begun and all(season.ends_on < day for season in begun):
        played = league.deals.counted().filter(date__lte=day, night__finals_of=None)
        day = played.order_by("-date").values_list("date", flat=True).first() or day
    return next((each for each in begun if each.starts_on <= day <= each.ends_on), None)
