import secrets
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from math import ceil

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils import timezone
from django.utils.text import Truncator

from engine import Rules
from engine.bots import BUILT_IN, code_of
from engine.rules import STANDARD, check_table_size
from games.models import Batch, Bot, Entry, Tournament
from games.schedule import round_robin
from games.waking import wake
from league.errors import Refusal
from league.models import Account

MAX_DEALS = 100_000_000
MAX_SEED_DIGITS = 50
DEMO_DEALS = 12_000_000
# About a second's work. A small tournament is cut finer, to share it out and move its bar.
MOST_SEATS_A_BATCH = 2_000_000
FEWEST_DEALS_A_BATCH = 1000
BATCHES_FOR_A_SMOOTH_BAR = 20


def create(
    *,
    bot_names: Sequence[str],
    table_size: int,
    deals: int,
    name: str = "",
    rules: Rules = STANDARD,
    seed: int | None = None,
    due_at: datetime | None = None,
    creator: Account | None = None,
    is_demo: bool = False,
) -> Tournament:
    """Queue a round robin. `deals` is rounded up so that every match gets as many."""
    _check_bots(bot_names)
    check_table_size(table_size)
    if not 1 <= deals <= MAX_DEALS:
        raise Refusal(f"A tournament has 1 to {MAX_DEALS:,} deals.")
    if seed is not None and abs(seed) >= 10**MAX_SEED_DIGITS:
        raise Refusal(f"A seed has at most {MAX_SEED_DIGITS} digits.")
    now = timezone.now()
    if due_at and due_at < now - timedelta(minutes=1):
        raise Refusal(f"{due_at:%Y-%m-%d %H:%M %Z} has passed. Give a later time, or none.")

    orders = round_robin(len(bot_names), table_size)
    is_due = due_at is None or due_at <= now
    with transaction.atomic():
        tournament = Tournament.objects.create(
            name=Truncator(name.strip() or " v ".join(bot_names)).chars(80),
            creator=creator,
            is_demo=is_demo,
            house_rules=rules.to_dict(),
            table_size=table_size,
            deals=ceil(deals / len(orders)) * len(orders),
            seed=str(secrets.randbits(128) if seed is None else seed),
            orders=orders,
            status=Tournament.Status.QUEUED if is_due else Tournament.Status.SCHEDULED,
            due_at=due_at or now,
        )
        for number, bot_name in enumerate(bot_names):
            bot, _ = Bot.objects.get_or_create(name=bot_name, version=1)
            Entry.objects.create(tournament=tournament, bot=bot, number=number)
        Batch.objects.bulk_create(_batches_of(tournament))
        if is_due:
            wake()
    return tournament


def start_demo() -> Tournament:
    return Tournament.objects.under_way().filter(is_demo=True).first() or create(
        name="Demo tournament",
        bot_names=list(BUILT_IN),
        table_size=4,
        deals=DEMO_DEALS,
        is_demo=True,
    )


def may_delete(user: Account | AnonymousUser, tournament: Tournament) -> bool:
    return user.is_authenticated and (
        user.is_superuser or tournament.is_demo or tournament.creator_id == user.pk
    )


def _check_bots(names: Sequence[str]) -> None:
    for name, times in Counter(names).items():
        code_of(name)
        if times > 1:
            raise Refusal(f"Name {name} only once. Copies fill any spare seats, evenly.")
    if len(names) < 2:
        raise Refusal(f"A tournament needs two bots or more. Choose from: {', '.join(BUILT_IN)}.")


def _batches_of(tournament: Tournament) -> list[Batch]:
    size = min(
        max(ceil(tournament.deals / BATCHES_FOR_A_SMOOTH_BAR), FEWEST_DEALS_A_BATCH),
        MOST_SEATS_A_BATCH // tournament.table_size,
    )
    # Whole turns of the schedule keep the standings fair while they are still coming in.
    size = ceil(size / len(tournament.orders)) * len(tournament.orders)
    return [
        Batch(tournament=tournament, start=start, stop=min(start + size, tournament.deals))
        for start in range(0, tournament.deals, size)
    ]
