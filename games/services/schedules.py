"""Tournaments that repeat."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from games.models import Schedule, Tournament
from games.recurrence import instant
from games.services import bots, tournaments
from games.services.plans import Plan
from league.common.errors import Refusal
from league.models import Account

MAX_SCHEDULES_AN_ORGANISER = 20


def start(
    plan: Plan, *, at: datetime | None, repeat: str = "", creator: Account | None = None
) -> Tournament | Schedule:
    """Now, or later, or again and again. A time with no offset is in the plan's time zone."""
    zone = ZoneInfo(plan.time_zone)
    if at and not 2000 <= at.year <= 2200:
        raise Refusal(f"The year {at.year} is too far off. Check the date.", field="starts_at")
    due_at = at if at is None or at.tzinfo else instant(at, zone)
    if not repeat:
        return tournaments.create(plan, due_at=due_at, creator=creator)

    tournaments.check_start(due_at, plan.time_zone)
    if creator and creator.schedules.count() >= MAX_SCHEDULES_AN_ORGANISER:
        raise Refusal(f"An organiser can have {MAX_SCHEDULES_AN_ORGANISER} schedules. End one.")
    first = at or timezone.now()
    first = first.astimezone(zone) if first.tzinfo else first
    return Schedule.objects.create(
        **plan.as_fields(),
        creator=creator,
        bot_names=_names_to_follow(plan),
        repeat=repeat,
        first_day=first.date(),
        time=first.time().replace(microsecond=0),
        due_at=due_at or timezone.now(),
    )


def set_paused(schedule: Schedule, *, is_paused: bool) -> None:
    """The starts that fall in a pause are left out."""
    if schedule.is_paused and not is_paused and schedule.due_at <= timezone.now():
        schedule.due_at = schedule.start_after(timezone.now())
        schedule.save(update_fields=["due_at"])
    schedule.is_paused = is_paused
    schedule.save(update_fields=["is_paused"])


def start_those_due() -> None:
    """However many starts were missed while the site was down, each schedule starts once."""
    due = Schedule.objects.filter(is_paused=False, due_at__lte=Now()).annotate(now=Now())
    for schedule in due:
        following = schedule.start_after(max(schedule.now, schedule.due_at + timedelta(seconds=1)))
        with transaction.atomic():
            unstarted = Schedule.objects.filter(pk=schedule.pk, due_at=schedule.due_at)
            if unstarted.update(due_at=following):
                Schedule.objects.filter(pk=schedule.pk).update(problem=_start_one(schedule))


def _start_one(schedule: Schedule) -> str:
    if schedule.tournaments.under_way().exists():
        return "The one before was still being played."
    try:
        plan = Plan.repeating(schedule, list(map(bots.named, schedule.bot_names)))
        tournaments.create(plan, creator=schedule.creator, schedule=schedule)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _names_to_follow(plan: Plan) -> Sequence[str]:
    """A bot's newest version is followed as it is replaced. An older one was chosen on purpose."""
    newest = set(bots.available())
    return [bot.name if bot in newest else str(bot) for bot in plan.bots]
