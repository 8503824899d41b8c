"""What a new night takes over from earlier ones: who is expected, and their seating wishes."""

from collections.abc import Collection

from django.db.models import Max, Min, Q

from league.models import Attendance, League, Night, Player, Wish
from league.nights import selectors
from league.seating import MAX_PLAYERS


def after(league: League, previous: Night | None) -> list[Player]:
    """Return the players to tick for the night after `previous`. Guests are never among them.

    They are those who came to it or said that they could not, and anyone added since. With no
    previous night, they are those who played on the last day that has deals, and all who were
    added by hand.
    """
    people = league.players.active().filter(is_guest=False)
    new = people.filter(source=None)
    if previous:
        excused = previous.replies.filter(is_coming=False).values("player")
        came = people.filter(Q(pk__in=previous.attendances.values("player")) | Q(pk__in=excused))
        began = previous.rounds.aggregate(first=Min("started_at"))["first"] or previous.closed_at
        # If it is only planned, new players were ticked for it as they were added.
        new = new.filter(added_at__gt=began) if began else new.none()
    else:
        in_person = league.deals.counted().filter(is_online=False)
        last_day = in_person.aggregate(last=Max("date"))["last"]
        played = in_person.filter(date=last_day).values("hands__player")
        came = people.filter(pk__in=played)
    return list(dict.fromkeys([*came, *new]))[:MAX_PLAYERS]


def carry_over(night: Night, *, previous: Night | None) -> None:
    """Tick a new night's regulars and copy the latest wishes. Call it inside `changing`."""
    _tick(night, after(night.league, previous))
    if previous is None:
        return
    # `previous` may not have the latest wishes: an imported night has none, and a night that was
    # planned but never played may have newer ones.
    hosted = night.league.nights.filter(finals_of=None, is_online=False, source=None)
    knows_wishes = ~Q(status=Night.Status.PLANNED) | Q(wishes__isnull=False) | Q(pk=previous.pk)
    latest = hosted.filter(knows_wishes, date__lte=night.date).first() or previous
    Wish.objects.bulk_create(wish.copy_for(night) for wish in latest.wishes.all())


def add_to_next_night(league: League, players: Collection[Player]) -> None:
    """Tick them for the next planned night, if it has space. Call it inside `changing`."""
    night = selectors.upcoming_nights(league).filter(finals_of=None).first()
    if night and night.attendances.count() + len(players) <= MAX_PLAYERS:
        _tick(night, players)


def _tick(night: Night, players: Collection[Player]) -> None:
    ticks = (Attendance(night=night, player=each) for each in players)
    Attendance.objects.bulk_create(ticks, ignore_conflicts=True)
