"""Starting and stopping tournaments."""

import secrets
from dataclasses import replace
from datetime import datetime
from math import ceil

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from games.models import Batch, Bot, Competition, Contest, Entry, Schedule, Tournament
from games.queue.wakeups import ANY_WORKER, SANDBOX_WORKERS, wake
from games.tournaments import secrecy
from games.tournaments.local_time import start_time
from games.tournaments.plans import Plan, bots_named
from league.common.errors import Refusal
from league.models import Account

MAX_UNFINISHED_AN_ORGANISER = 50
DEMO_BOTS = ("random", "steady", "counter")
DEMO_DEALS = 12_000_000
_Status = Tournament.Status


def create(
    plan: Plan,
    *,
    at: datetime | None = None,
    creator: Account | None = None,
    purpose: str = Tournament.Purpose.OPEN,
    schedule: Schedule | None = None,
    competition: Competition | None = None,
) -> Tournament:
    """Its deals are rounded up, so that every match gets as many."""
    now = timezone.now()
    due_at = start_time(at, plan.zone) if at else now
    if creator and creator.tournaments.unfinished().count() >= MAX_UNFINISHED_AN_ORGANISER:
        raise Refusal(
            f"An organiser can have {MAX_UNFINISHED_AN_ORGANISER} unfinished tournaments, "
            "tests of their bots included. Wait for one, or cancel one."
        )
    tournament = Tournament(
        **plan.as_fields(),
        creator=creator,
        purpose=purpose,
        schedule=schedule,
        competition=competition,
        orders=plan.orders(),
        due_at=due_at,
        status=_Status.SCHEDULED if due_at > now else _Status.QUEUED,
        seconds_a_deal=plan.seconds_a_deal,
        seconds_to_start=plan.seconds_to_start,
    )
    tournament.deals = ceil(plan.deals / len(tournament.orders)) * len(tournament.orders)
    tournament.seed = tournament.seed or str(secrets.randbits(128))
    if tournament.test:
        tournament.block = tournament.test.block(len(tournament.orders))
    with transaction.atomic():
        tournament.save()
        Entry.objects.bulk_create(
            Entry(tournament=tournament, bot=bot, number=number)
            for number, bot in enumerate(plan.bots)
        )
        Batch.objects.create(tournament=tournament, start=0, stop=tournament.deals)
        # The clock starts ladder tests, so that an upload does not wait twice for a dead broker.
        if tournament.status == _Status.QUEUED and not tournament.is_background_test:
            _wake_for(tournament)
    return tournament


def start_demo() -> Tournament:
    demo = Tournament.Purpose.DEMO
    plan = Plan(bots=bots_named(DEMO_BOTS), name="Demo tournament", table_size=4, deals=DEMO_DEALS)
    return Tournament.objects.under_way().filter(purpose=demo).first() or create(plan, purpose=demo)


def run_again(
    tournament: Tournament, *, creator: Account | None, without_withdrawn: bool = False
) -> Tournament:
    """The same versions of the same bots play the same deals."""
    if tournament.competition_id:
        raise Refusal("A competition’s entries play only in that competition.")
    if not tournament.is_over:
        raise Refusal("It has not ended yet.")
    if tournament.is_background_test:
        raise Refusal("A bot’s test is played once. The operator can delete it, to queue another.")
    if creator and not secrecy.may_see_cards(creator, tournament):
        raise Refusal("A schedule will deal its cards again, so only its creator can repeat it.")
    if not without_withdrawn:
        return create(Plan.repeating(tournament, bots_of(tournament)), creator=creator)
    if not (bots := able_to_play_on(tournament)):
        raise Refusal("No bot was withdrawn, or those that are left cannot play it.")
    return create(replace(Plan.repeating(tournament, bots), name=""), creator=creator)


def able_to_play_on(tournament: Tournament) -> list[Bot]:
    """The others, if some were withdrawn and the tournament makes sense without them."""
    entries = tournament.entries_with_bots()
    others = [entry.bot for entry in entries if not entry.is_withdrawn]
    has_no_challenger = tournament.is_gauntlet and entries[0].is_withdrawn
    return [] if has_no_challenger or not 2 <= len(others) < len(entries) else others


def pause(tournament: Tournament) -> None:
    """The batches that are being played still count."""
    statuses = [_Status.SCHEDULED, _Status.QUEUED, _Status.RUNNING]
    _change_status(tournament, "paused", statuses, status=_Status.PAUSED)


def resume(tournament: Tournament) -> None:
    status = _Status.SCHEDULED if tournament.due_at > timezone.now() else _Status.QUEUED
    _change_status(tournament, "resumed", [_Status.PAUSED], status=status)
    _wake_for(tournament)


@transaction.atomic
def cancel(tournament: Tournament) -> None:
    """Its results so far stay."""
    statuses = [status for status in _Status if status not in Tournament.PERMANENT_ENDINGS]
    _change_status(tournament, "cancelled", statuses, status=_Status.CANCELLED, ended_at=Now())
    tournament.batches.filter(stop__gt=tournament.tallied).delete()


@transaction.atomic
def retry(tournament: Tournament) -> None:
    fresh = {"status": _Status.QUEUED, "failure": "", "ended_at": None, "rests_until": None}
    _change_status(tournament, "retried", [_Status.FAILED], retries=F("retries") + 1, **fresh)
    tournament.batches.filter(state=Batch.State.WAITING).update(attempts=0)
    _wake_for(tournament)


@transaction.atomic
def delete(tournament: Tournament) -> None:
    # The lock keeps a worker from adding rows to it half-way through.
    list(Tournament.objects.filter(pk=tournament.pk).select_for_update().values("pk"))
    tournament.delete()


def bots_of(tournament: Tournament) -> list[Bot]:
    return [entry.bot for entry in tournament.entries_with_bots()]


def may_run(user: Account | AnonymousUser, contest: Contest) -> bool:
    """Whether they may pause, cancel or delete it. Nobody gets a second try at the ladder."""
    if not user.is_authenticated:
        return False
    if isinstance(contest, Tournament) and contest.competition_id:
        return False  # the clock runs it
    purpose = contest.purpose if isinstance(contest, Tournament) else None
    is_theirs = contest.creator_id == user.pk and purpose not in Tournament.BACKGROUND_TESTS
    return user.is_superuser or is_theirs or purpose == Tournament.Purpose.DEMO


def _change_status(
    tournament: Tournament, verb: str, statuses: list[_Status], **fields: object
) -> None:
    changed = Tournament.objects.filter(pk=tournament.pk, status__in=statuses).update(**fields)
    try:
        tournament.refresh_from_db()
    except Tournament.DoesNotExist:
        raise Refusal("The tournament has been deleted.") from None
    if not changed:
        raise Refusal(f"A tournament that is {tournament.status} cannot be {verb}.")


def _wake_for(tournament: Tournament) -> None:
    has_uploads = tournament.entries.filter(bot__kind=Bot.Kind.UPLOAD).exists()
    wake(SANDBOX_WORKERS if has_uploads else ANY_WORKER)
