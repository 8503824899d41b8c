"""The stories that a night's recap can tell, the most interesting first."""

from collections.abc import Iterator

from league.common.i18n import say
from league.common.names import in_words
from league.stories.careers import last_milestone
from league.stories.night_context import NightContext
from league.stories.story import Story, StoryRules

# With lower thresholds, nearly every night would have these stories.
LONG_RUN, CLEAN_NIGHT, LOSING_RUN = 10, 5, 3
DEALS_BEFORE_A_RECORD, NIGHTS_BEFORE_A_FIRST = 30, 3
MOST_NAMED = 3

rules = StoryRules[NightContext]()


def _milestone_passed(before: int, more: int) -> int:
    reached = last_milestone(before + more)
    return reached if reached > before else 0


@rules.add
def change_at_the_top(context: NightContext) -> Iterator[Story]:
    before, after = ([], []) if context.night.finals_of else context.leaders()
    if before and len(after) == 1 and after[0] not in before and len(before) <= MOST_NAMED:
        text = say(
            "{name} is now first in the standings, ahead of {others}.",
            name=after[0],
            others=in_words(before),
        )
        yield Story("👑", text, (after[0],))


@rules.add
def record(context: NightContext) -> Iterator[Story]:
    if context.deals_before >= DEALS_BEFORE_A_RECORD:
        least = max(context.record_escape + 1, LONG_RUN)
        for played, run in context.best_at(lambda each: each.longest_escape, least)[:1]:
            text = played.say(
                "A league record: {name} played {deals} deals without a loss.", deals=run
            )
            yield Story("🏅", text, (played.player,))


@rules.add
def first_clean_night(context: NightContext) -> Iterator[Story]:
    for played, deals in context.best_at(lambda each: each.clean_deals, CLEAN_NIGHT):
        if played.before.nights >= NIGHTS_BEFORE_A_FIRST and played.before.never_had_a_clean_night:
            text = played.say(
                "For the first time, {name} played a whole night without a loss: {deals} deals.",
                deals=deals,
            )
            yield Story("✨", text, (played.player,))


@rules.add
def streak_broken(context: NightContext) -> Iterator[Story]:
    for played, run in context.best_at(lambda each: each.run_carried_on, LONG_RUN):
        if played.tonight.losses:
            text = played.say("{name} finally lost, after {deals} deals without a loss.", deals=run)
            yield Story("💥", text, (played.player,))


@rules.add
def comeback(context: NightContext) -> Iterator[Story]:
    for played, run in context.best_at(lambda each: each.tonight.closing_escape, CLEAN_NIGHT):
        losses, start = played.tonight.losses, played.tonight.deals - run
        if losses > 1 and losses == start:
            text = played.say(
                "{name} lost the first {losses} deals, but then got away {deals} times in a row.",
                losses=losses,
                deals=run,
            )
            yield Story("📈", text, (played.player,))
        elif losses > 1 and 2 * losses >= start:
            text = played.say(
                "{name} lost {losses} of the first {start} deals, but then got away {deals} times "
                "in a row.",
                losses=losses,
                start=start,
                deals=run,
            )
            yield Story("📈", text, (played.player,))


@rules.add
def milestone(context: NightContext) -> Iterator[Story]:
    for played, deals in context.best_at(
        lambda each: _milestone_passed(each.before.deals, each.tonight.deals), 1
    ):
        text = played.say("{name} has now played {deals} deals.", deals=f"{deals:,}")
        yield Story("🎉", text, (played.player,))


@rules.add
def personal_best(context: NightContext) -> Iterator[Story]:
    for played, run in context.best_at(lambda each: each.longest_escape, LONG_RUN):
        if played.before.deals >= DEALS_BEFORE_A_RECORD and run > played.before.longest_escape.size:
            text = played.say(
                "A personal best for {name}: {deals} deals without a loss.", deals=run
            )
            yield Story("⭐", text, (played.player,))


@rules.add
def milestone_of_the_league(context: NightContext) -> Iterator[Story]:
    if deals := _milestone_passed(context.deals_before, context.deals):
        yield Story("🎂", say("The league has now played {deals} deals.", deals=f"{deals:,}"))


@rules.add
def clean_night(context: NightContext) -> Iterator[Story]:
    for played, deals in context.best_at(lambda each: each.clean_deals, CLEAN_NIGHT):
        text = played.say("{name} got away in all {deals} deals.", deals=deals)
        yield Story("🕊️", text, (played.player,))


@rules.add_unflattering
def losing_run(context: NightContext) -> Iterator[Story]:
    for played, run in context.best_at(lambda each: each.tonight.losing_run.size, LOSING_RUN):
        text = played.say("Bad luck for {name}: {deals} losses in a row.", deals=run)
        yield Story("🌧️", text, (played.player,))


@rules.add
def first_night(context: NightContext) -> Iterator[Story]:
    new = tuple(played.player for played in context.player_nights if not played.before.deals)
    if 0 < len(new) <= MOST_NAMED and context.deals_before >= DEALS_BEFORE_A_RECORD:
        yield Story("👋", say("A first night for {names}. Welcome!", names=in_words(new)), new)


@rules.add
def run_goes_on(context: NightContext) -> Iterator[Story]:
    for played, run in context.best_at(lambda each: each.tonight.closing_escape, CLEAN_NIGHT):
        if played.tonight.losses:
            text = played.say("{name} got away in the last {deals} deals.", deals=run)
        else:
            text = played.say("{name} got away in all {deals} deals.", deals=run)
        yield Story("🔥", text, (played.player,))
