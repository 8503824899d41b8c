"""What a night's recap can tell, the most worth telling first. Each says only what happened."""

from collections.abc import Callable, Iterator

from league.common.i18n import say
from league.common.names import in_words
from league.stories.careers import MILESTONES
from league.stories.night_context import NightContext, PlayerNight
from league.stories.story import Rules, Story

# Any fewer, and nearly every night would have one.
LONG_RUN, CLEAN_NIGHT, LOSING_RUN = 10, 5, 3
DEALS_BEFORE_A_RECORD, NIGHTS_BEFORE_A_FIRST = 30, 3
MOST_NAMED = 3

rules = Rules[NightContext]()


def _by(
    evening: NightContext, size: Callable[[PlayerNight], int], least: int
) -> Iterator[tuple[PlayerNight, int]]:
    """Those who reach `least`, the greatest first."""
    for turn in sorted(evening.turns, key=size, reverse=True):
        if size(turn) >= least:
            yield turn, size(turn)


def _passed(before: int, more: int) -> int:
    return max((each for each in MILESTONES if before < each <= before + more), default=0)


@rules.add
def change_at_the_top(evening: NightContext) -> Iterator[Story]:
    before, after = list(evening.leaders()) or ([], [])
    if before and len(after) == 1 and after[0] not in before and len(before) <= MOST_NAMED:
        text = say("{name} went top, in place of {others}.", name=after[0], others=in_words(before))
        yield Story("👑", text, (after[0],))


@rules.add
def record(evening: NightContext) -> Iterator[Story]:
    if evening.deals_before >= DEALS_BEFORE_A_RECORD:
        least = max(evening.record_escape + 1, LONG_RUN)
        for turn, run in list(_by(evening, lambda each: each.longest_escape, least))[:1]:
            text = say(
                "A league record: {name} went {deals} deals without a loss.",
                name=turn.player,
                deals=run,
            )
            yield Story("🏅", text, (turn.player,))


@rules.add
def first_clean_night(evening: NightContext) -> Iterator[Story]:
    for turn, deals in _by(
        evening, lambda each: each.tonight.longest_clean_night.size, CLEAN_NIGHT
    ):
        before = turn.before
        if before.nights >= NIGHTS_BEFORE_A_FIRST and before.never_had_a_clean_night:
            text = say(
                "A first clean night for {name}: {deals} deals, and no loss.",
                name=turn.player,
                deals=deals,
            )
            yield Story("✨", text, (turn.player,))


@rules.add
def streak_broken(evening: NightContext) -> Iterator[Story]:
    for turn, run in _by(evening, lambda each: each.run_carried_on, LONG_RUN):
        if turn.tonight.losses:
            text = say(
                "{name} was caught at last, after {deals} deals without a loss.",
                name=turn.player,
                deals=run,
            )
            yield Story("💥", text, (turn.player,))


@rules.add
def comeback(evening: NightContext) -> Iterator[Story]:
    for turn, run in _by(evening, lambda each: each.tonight.closing_escape, CLEAN_NIGHT):
        losses, start = turn.tonight.losses, turn.tonight.deals - run
        if losses > 1 and losses == start:
            text = say(
                "A comeback: {name} lost the first {losses}, then got away {deals} times running.",
                name=turn.player,
                losses=losses,
                deals=run,
            )
            yield Story("📈", text, (turn.player,))
        elif losses > 1 and 2 * losses >= start:
            text = say(
                "A comeback: {name} lost {losses} of the first {start}, then got away {deals} "
                "times running.",
                name=turn.player,
                losses=losses,
                start=start,
                deals=run,
            )
            yield Story("📈", text, (turn.player,))


@rules.add
def milestone(evening: NightContext) -> Iterator[Story]:
    for turn, deals in _by(evening, lambda each: _passed(each.before.deals, each.tonight.deals), 1):
        text = say("{name} has now played {deals} deals.", name=turn.player, deals=f"{deals:,}")
        yield Story("🎉", text, (turn.player,))


@rules.add
def personal_best(evening: NightContext) -> Iterator[Story]:
    for turn, run in _by(evening, lambda each: each.longest_escape, LONG_RUN):
        if turn.before.deals >= DEALS_BEFORE_A_RECORD and run > turn.before.longest_escape.size:
            text = say(
                "A personal best for {name}: {deals} deals without a loss.",
                name=turn.player,
                deals=run,
            )
            yield Story("⭐", text, (turn.player,))


@rules.add
def milestone_of_the_league(evening: NightContext) -> Iterator[Story]:
    if deals := _passed(evening.deals_before, evening.deals):
        yield Story("🎂", say("The league has now played {deals} deals.", deals=f"{deals:,}"))


@rules.add
def clean_night(evening: NightContext) -> Iterator[Story]:
    for turn, deals in _by(
        evening, lambda each: each.tonight.longest_clean_night.size, CLEAN_NIGHT
    ):
        text = say("{name} got away in all {deals} deals.", name=turn.player, deals=deals)
        yield Story("🕊️", text, (turn.player,))


@rules.add_unflattering
def losing_run(evening: NightContext) -> Iterator[Story]:
    for turn, run in _by(evening, lambda each: each.tonight.most_losses_running.size, LOSING_RUN):
        text = say("Hard cards for {name}: {deals} losses running.", name=turn.player, deals=run)
        yield Story("🌧️", text, (turn.player,))


@rules.add
def first_night(evening: NightContext) -> Iterator[Story]:
    new = tuple(turn.player for turn in evening.turns if not turn.before.deals)
    if 0 < len(new) <= MOST_NAMED and evening.deals_before >= DEALS_BEFORE_A_RECORD:
        yield Story("👋", say("A first night for {names}. Welcome!", names=in_words(new)), new)


@rules.add
def run_goes_on(evening: NightContext) -> Iterator[Story]:
    for turn, run in _by(evening, lambda each: each.tonight.closing_escape, CLEAN_NIGHT):
        text = say("{name} got away in the last {deals} deals.", name=turn.player, deals=run)
        yield Story("🔥", text, (turn.player,))
