from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from games.bots import registry
from games.models import Schedule
from games.tournaments import services as tournaments
from games.tournaments.local_time import next_start, start_time
from games.tournaments.plans import Plan, bots_named
from league.common import jobs
from league.common.errors import Refusal
from league.models import Account

MAX_SCHEDULES_AN_ORGANISER = 20


def create(
    plan: Plan, *, repeat: str, at: datetime | None = None, creator: Account | None = None
) -> Schedule:
    """Its first start is `at`, or now."""
    due_at = start_time(at, plan.zone) if at else timezone.now()
    if creator and creator.schedules.count() >= MAX_SCHEDULES_AN_ORGANISER:
        raise Refusal(f"An organiser can have {MAX_SCHEDULES_AN_ORGANISER} schedules. End one.")
    # A time that the clocks skip on the first day keeps its hour on the others.
    first = at if at and not at.tzinfo else due_at.astimezone(plan.zone)
    return Schedule.objects.create(
        **plan.as_fields(),
        creator=creator,
        bot_names=_names_to_follow(plan),
        repeat=repeat,
        first_day=first.date(),
        time=first.time().replace(microsecond=0),
        due_at=due_at,
    )


def set_paused(schedule: Schedule, *, is_paused: bool) -> None:
    """The starts that fall in a pause are left out."""
    if schedule.is_paused and not is_paused and schedule.due_at <= timezone.now():
        schedule.due_at = _start_after(schedule, timezone.now())
        schedule.save(update_fields=["due_at"])
    schedule.is_paused = is_paused
    schedule.save(update_fields=["is_paused"])


def start_those_due() -> None:
    """However many starts were missed while the site was down, each schedule starts once."""
    due = Schedule.objects.filter(is_paused=False, due_at__lte=Now()).annotate(now=Now())
    jobs.for_each(due, lambda schedule: _start_and_move_on(schedule, schedule.now))


def _start_and_move_on(schedule: Schedule, now: datetime) -> None:
    following = _start_after(schedule, max(now, schedule.due_at + timedelta(seconds=1)))
    with transaction.atomic():
        unstarted = Schedule.objects.filter(pk=schedule.pk, due_at=schedule.due_at)
        if unstarted.update(due_at=following):
            schedule.problem = _start_one(schedule)
            schedule.save(update_fields=["problem"])


def _start_after(schedule: Schedule, after: datetime) -> datetime:
    every = timedelta(days=1 if schedule.repeat == Schedule.Repeat.DAILY else 7)
    first = datetime.combine(schedule.first_day, schedule.time)
    return next_start(first, schedule.zone, every=every, after=after)


def _start_one(schedule: Schedule) -> str:
    if schedule.tournaments.under_way().exists():
        return "The one before was still being played."
    try:
        plan = Plan.repeating(schedule, bots_named(schedule.bot_names))
        tournaments.create(plan, creator=schedule.creator, schedule=schedule)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _names_to_follow(plan: Plan) -> Sequence[str]:
    """A bot's newest version is followed as it is replaced. An older one was chosen on purpose."""
    newest = set(registry.available())
    return [bot.name if bot in newest else str(bot) for bot in plan.bots]
