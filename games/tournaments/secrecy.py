"""Keeping bots from learning the cards that they will be dealt.

A seed gives every card away, and a replay those of its deal. A tournament's bots are fixed when it
is made, so its own replays cannot help them. But a schedule takes new versions, and one with a seed
deals them the same cards each time. A competition may start a round of its final again.
"""

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet

from games.models import Replay, Schedule, Tournament
from games.models.tournaments import TournamentQuerySet
from league.models import Account


def public_seed(tournament: Tournament) -> str | None:
    """It is secret while any tournament or schedule may still deal from it."""
    is_in_a_final = tournament.purpose in (Tournament.Purpose.FINAL, Tournament.Purpose.DECIDER)
    if is_in_a_final and tournament.competition and not tournament.competition.finished_at:
        return None
    may_play_on = Tournament.objects.exclude(status__in=Tournament.PERMANENT_ENDINGS)
    may_deal = (may_play_on, Schedule.objects.all())
    is_in_use = any(contests.filter(seed=tournament.seed).exists() for contests in may_deal)
    return None if is_in_use else tournament.seed


def may_see_cards(user: Account | AnonymousUser, tournament: Tournament) -> bool:
    return _with_cards_open_to(user).filter(pk=tournament.pk).exists()


def replays_for(user: Account | AnonymousUser) -> QuerySet[Replay]:
    """Pages and the API read replays only from here. A forfeit's reason names cards too."""
    replays = Replay.objects.filter(tournament__in=_with_cards_open_to(user))
    if user.is_superuser:
        return replays
    # The fault of a competition's entry can quote its code or its output.
    may_read = Q(fault="") | Q(tournament__competition=None)
    if user.is_authenticated:
        may_read |= Q(loser__bot__creator=user) | Q(tournament__competition__organiser=user)
    return replays.filter(may_read)


def replays_to_list(user: Account | AnonymousUser) -> QuerySet[Replay]:
    """The same, with their tournaments and losers, and without any large column."""
    replays = replays_for(user).select_related("tournament", "loser__bot__entrant")
    of_others = ("tournament__orders", "tournament__tally", "loser__bot__source")
    return replays.defer("record", "history", "transcript", *of_others)


def _with_cards_open_to(user: Account | AnonymousUser) -> TournamentQuerySet:
    if user.is_superuser:
        return Tournament.objects.all()
    is_open = ~Q(seed__in=Schedule.objects.values("seed"))
    if user.is_authenticated:
        is_open |= Q(creator=user)  # who gave the seed
    return Tournament.objects.filter(is_open)
