"""An entrant's uploads. The latest that has passed its trial is their entry."""

from dataclasses import dataclass, replace
from datetime import timedelta
from math import ceil

from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.text import slugify

from games.bots import sources, trials
from games.competitions import permissions
from games.competitions.services import locked
from games.models import Bot, Competition, Entrant, Entry, Replay, Tournament
from games.tournaments import secrecy
from games.tournaments import services as tournaments
from games.tournaments.plans import Plan
from league.common.errors import Refusal
from league.models import Account

_DAY = timedelta(days=1)


class TrialState(models.TextChoices):
    WAITING = "waiting"
    PASSED = "passed"
    FAILED = "failed"


@dataclass(frozen=True)
class Version:
    bot: Bot
    trial: Tournament
    state: TrialState
    is_entry: bool


def upload(entrant: Entrant, *, source: str) -> Bot:
    """It is taken even while no worker runs, so that nobody misses the deadline for that."""
    _check_may_upload(entrant)
    competition, source = entrant.competition, sources.checked(source)
    with locked(competition):
        entrant.refresh_from_db(fields=["account"])
        _check_may_upload(entrant)  # again, since compiling the source took time
        previous = entrant.bots.defer("source").order_by("version").last()
        # No other bot's name starts with a digit.
        new_name = f"{entrant.pk}-{slugify(entrant.name) or 'entry':.20}"
        bot = entrant.bots.create(
            name=previous.name if previous else new_name,
            version=previous.version + 1 if previous else 1,
            kind=Bot.Kind.UPLOAD,
            creator=entrant.account,
            source=source,
        )
        plan = Plan.testing(bot, name=f"Trial of version {bot.version}", deals=trials.DEALS)
        plan = replace(plan, table_size=competition.table_size, rules=competition.rules)
        tournaments.create(plan, purpose=Tournament.Purpose.TRIAL, competition=competition)
    return bot


def why_no_upload(entrant: Entrant) -> str:
    """Empty if they can upload now."""
    competition = entrant.competition
    if entrant.is_removed:
        return "The organiser has removed you from this competition."
    if not competition.is_open:
        return "The deadline has passed, so entries can no longer be changed."
    if not permissions.may_create(competition.organiser):
        return "Uploads have stopped, because the organiser may no longer run bots on this site."
    if not uploads_left(entrant):
        oldest = _uploaded_lately(entrant).order_by("-created_at")[competition.uploads_a_day - 1]
        hours = ceil((oldest.created_at + _DAY - timezone.now()) / timedelta(hours=1))
        return (
            f"The limit is {competition.uploads_a_day} in 24 hours, and you have reached it. "
            f"You can upload again within {hours} h."
        )
    return ""


def uploads_left(entrant: Entrant) -> int:
    return max(entrant.competition.uploads_a_day - _uploaded_lately(entrant).count(), 0)


def versions_of(*entrants: Entrant) -> list[Version]:
    """Each entrant's together, newest first."""
    tried = _trial_entries(Q(bot__entrant__in=entrants))
    tried = tried.select_related("tournament").defer("tournament__orders", "tournament__tally")
    passed = list(_passed(tried))
    entered = {each.bot.entrant_id: each for each in passed}.values()
    return [
        Version(each.bot, each.tournament, _state(each, passed), is_entry=each in entered)
        for each in tried.reverse()
    ]


def current(competition: Competition) -> list[Bot]:
    """Each entrant's entry, in the order that they joined."""
    passed = _passed(_trial_entries(Q(bot__entrant__in=competition.entrants.current())))
    return list({each.bot.entrant_id: each.bot for each in passed}.values())


def lost_deals(bot: Bot, *, reader: Account | AnonymousUser) -> QuerySet[Replay]:
    """Those that are kept, newest round first. One with a `fault` was forfeited."""
    return secrecy.replays_to_list(reader).filter(loser__bot=bot).order_by("-tournament", "number")


def _check_may_upload(entrant: Entrant) -> None:
    if reason := why_no_upload(entrant):
        raise Refusal(reason)


def _uploaded_lately(entrant: Entrant) -> QuerySet[Bot]:
    return entrant.bots.filter(created_at__gt=timezone.now() - _DAY).defer("source")


def _trial_entries(whose: Q) -> QuerySet[Entry]:
    in_trials = Entry.objects.filter(tournament__purpose=Tournament.Purpose.TRIAL)
    tried = in_trials.filter(whose).select_related("bot__entrant")
    return tried.defer("bot__source").order_by("bot__entrant_id", "bot__version")


def _passed(tried: QuerySet[Entry]) -> QuerySet[Entry]:
    forfeits = Replay.objects.filter(loser=OuterRef("pk")).exclude(fault="")
    return tried.filter(~Exists(forfeits), tournament__status=Tournament.Status.FINISHED)


def _state(tried: Entry, passed: list[Entry]) -> TrialState:
    if tried in passed:
        return TrialState.PASSED
    return TrialState.FAILED if tried.tournament.is_over else TrialState.WAITING
