"""Which deals of a tournament are kept as replays. The same ones, however it is batched."""

from collections import Counter
from collections.abc import Iterable, Sequence

from games.models import Entry, Tournament

FIRST_DEALS = 12
FIRST_DEALS_A_BOT = 2
FAULTS_A_BOT = 10
# More losses are kept for a bot that someone may be developing.
LOSSES_A_BOT, LOSSES_A_BUILT_IN_BOT = 10, 2
# Looking for a bot's losses takes Python, which is slow beside the compiled bots.
DEALS_SEARCHED_FOR_LOSSES = 2000


def numbers_in(orders: Sequence[Sequence[int]]) -> set[int]:
    """The first few deals, and the first of each bot."""
    numbers = set(range(FIRST_DEALS))
    seen: Counter[int] = Counter()
    for number, order in enumerate(orders):
        if any(seen[bot] < FIRST_DEALS_A_BOT for bot in order):
            numbers.add(number)
            seen.update(set(order))
    return numbers


def losses_wanted(tournament: Tournament, *, start: int) -> Counter[int]:
    """How many more losses to keep for each entry, in a batch that begins at `start`."""
    if start >= DEALS_SEARCHED_FOR_LOSSES:
        return Counter()
    playing = (entry for entry in tournament.entries_with_bots() if not entry.is_withdrawn)
    wanted = Counter({entry.number: _losses_to_keep(tournament, entry) for entry in playing})
    earlier = tournament.replays.filter(number__lt=start, fault="")
    return wanted - Counter(earlier.values_list("loser__number", flat=True))


def drop_spare_losses(tournament: Tournament, entries: Iterable[Entry]) -> None:
    """Batches that ran in parallel each kept their first losses, so delete the surplus."""
    left = {entry.pk: _losses_to_keep(tournament, entry) for entry in entries}
    sample, spare = numbers_in(tournament.orders), []
    for number, loser in tournament.replays.filter(fault="").values_list("number", "loser"):
        left[loser] -= 1
        if number not in sample and (left[loser] < 0 or number >= DEALS_SEARCHED_FOR_LOSSES):
            spare.append(number)
    tournament.replays.filter(number__in=spare).delete()


def _losses_to_keep(tournament: Tournament, entry: Entry) -> int:
    is_challenger = tournament.is_gauntlet and entry.number == 0
    return LOSSES_A_BOT if is_challenger or not entry.bot.is_built_in else LOSSES_A_BUILT_IN_BOT
