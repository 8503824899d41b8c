"""What a new night takes over from earlier ones: who is expected, and their seating wishes.

A series' chosen regulars are stored on its latest night. They stay as they were chosen, so that
a merge or a retirement can be undone. Call whatever writes here inside `changing`.
"""

from collections.abc import Collection

from django.db.models import Max, Min, Q

from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import ANONYMOUS
from league.models import Attendance, League, Night, Player, Reply, Wish
from league.models.players import PlayerQuerySet
from league.nights import selectors
from league.seating import MAX_PLAYERS


def candidates(league: League) -> PlayerQuerySet:
    return league.players.active().filter(is_guest=False).exclude(name__regex=rf"^{ANONYMOUS}\d+$")


def after(league: League, previous: Night | None) -> list[Player]:
    """Return the players to tick for the night after `previous`. Guests are never among them.

    They are those who came to it or said that they could not, and anyone added since. With no
    previous night, they are those who played on the last day that has deals, and all who were
    added by hand.
    """
    people = candidates(league)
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


def of_series(night: Night) -> list[Player]:
    """Whom the series expects after `night`: those chosen or, if none were, those who came."""
    if not night.regulars.exists():
        return after(night.league, night)
    return [player for player in night.chosen_regulars() if not player.is_anonymous]


def choose(night: Night, players: Collection[Player]) -> None:
    """Set a series' regulars. A planned night's ticks follow, except where someone has replied."""
    if players and not night.is_repeating:
        raise Refusal(say("Only a night that repeats has regulars."), field="regulars")
    allowed = set(candidates(night.league))
    if other := next((player for player in players if player not in allowed), None):
        raise Refusal(
            say("{name} is a guest or has retired, and cannot be a regular.", name=other),
            field="regulars",
        )
    if not players:
        night.regulars.clear()
        return
    before, entries = set(of_series(night)), list(night.regulars.select_related("merge"))
    dropped = before - set(players)
    night.regulars.remove(*(entry for entry in entries if entry.person in dropped))
    night.regulars.add(*set(players) - {entry.person for entry in entries})
    if night.is_planned:
        replied = {reply.player.person for reply in night.replies.select_related("player__merge")}
        night.attendances.filter(player__in=dropped - replied).delete()
        joining = set(players) - before - replied
        night.attendances.filter(player__in=joining).update(has_left=False)
        expect(night, joining)
    night.require_space_for(max(night.regulars.count(), night.present().count()), field="regulars")


def pass_to_next_night(night: Night, following: Night) -> None:
    if entries := list(night.regulars.all()):
        following.regulars.set(entries)
        night.regulars.clear()


def carry_over_wishes(night: Night, *, previous: Night) -> None:
    # `previous` may not have the latest wishes: an imported night has none, and a night that was
    # planned but never played may have newer ones.
    hosted = night.league.nights.filter(finals_of=None, is_for_a_room=False, source=None)
    knows_wishes = ~Q(status=Night.Status.PLANNED) | Q(wishes__isnull=False) | Q(pk=previous.pk)
    latest = hosted.filter(knows_wishes, date__lte=night.date).first() or previous
    Wish.objects.bulk_create(wish.copy_for(night) for wish in latest.wishes.all())


def add_to_next_night(league: League, players: Collection[Player]) -> None:
    """Tick new players for the next planned night, and add them to the league's only series.

    With several series, nothing says which one is theirs, so none that has regulars takes them.
    """
    upcoming = selectors.upcoming_nights(league).filter(finals_of=None)
    series = list(league.nights.repeating())
    if len(series) == 1:
        add_to_series(series[0], players)
    else:
        upcoming = upcoming.filter(regulars=None)
    night = upcoming.first()
    if night and _has_space(night, players):
        expect(night, players)


def add_to_series(night: Night, players: Collection[Player]) -> None:
    """Make new players regulars, if `night` has chosen regulars and there is space."""
    joining = [player for player in players if not player.is_guest]
    if 0 < night.regulars.count() <= MAX_PLAYERS - len(joining):
        night.regulars.add(*joining)
        if night.is_planned and _has_space(night, joining):
            expect(night, joining)


def stop_expecting(players: Collection[Player]) -> None:
    """Take players off every planned night and every series, and forget their replies."""
    planned = Q(player__in=players, night__status=Night.Status.PLANNED)
    Attendance.objects.filter(planned).update(has_left=True)
    Reply.objects.filter(planned).delete()
    Night.regulars.through.objects.filter(player__in=players).delete()


def expect(night: Night, players: Collection[Player]) -> None:
    """Tick these players, unless the night has them already."""
    ticks = (Attendance(night=night, player=each) for each in players)
    Attendance.objects.bulk_create(ticks, ignore_conflicts=True)


def _has_space(night: Night, players: Collection[Player]) -> bool:
    return night.attendances.exclude(player__in=players).count() + len(players) <= MAX_PLAYERS
