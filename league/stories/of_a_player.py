"""What a player's page tells, over all their deals."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from league.common.i18n import say
from league.models import Player
from league.standings.services import Leaderboard
from league.stories import careers, past_champions, rivals
from league.stories.careers import MILESTONES, Career
from league.stories.of_a_night import CLEAN_NIGHT
from league.stories.story import Story, StoryRules, on_day


@dataclass
class PlayerContext:
    player: Player
    all_time: Leaderboard

    @cached_property
    def career(self) -> Career:
        return careers.of(self.player.pk, self.all_time.history)


rules = StoryRules[PlayerContext]()


@rules.add
def champion(context: PlayerContext) -> Iterator[Story]:
    for season, champions in past_champions.of(context.all_time.league):
        if context.player in champions:
            yield Story("🏆", say("Champion of {season}", season=season), title=say("Trophy"))


@rules.add
def longest_run(context: PlayerContext) -> Iterator[Story]:
    run = context.career.longest_escape
    if run.size >= CLEAN_NIGHT:
        text = say("{deals} deals, up to {day}", deals=run.size, day=on_day(run.day))
        yield Story("🔥", text, title=say("Most deals in a row without a loss"))


@rules.add
def best_night(context: PlayerContext) -> Iterator[Story]:
    night = context.career.longest_clean_night
    if night.size >= CLEAN_NIGHT:
        text = say(
            "Got away in all {deals} deals, on {day}", deals=night.size, day=on_day(night.day)
        )
        yield Story("✨", text, title=say("Best night"))


@rules.add
def milestones(context: PlayerContext) -> Iterator[Story]:
    deals, day = context.career.milestone
    if day:
        text = say("Reached {deals} deals on {day}", deals=f"{deals:,}", day=on_day(day))
        yield Story("🎉", text, title=say("Milestone"))
    played = context.career.deals
    if goal := next((each for each in MILESTONES if each > played >= each * 0.8), None):
        text = say("{more} more to reach {deals} deals", more=goal - played, deals=goal)
        yield Story("🎯", text, title=say("Next milestone"))


@rules.add_unflattering
def nemesis(context: PlayerContext) -> Iterator[Story]:
    people, deals = context.all_time.people, context.all_time.history.whole
    met = [each for each in rivals.of(context.player.pk, deals) if each.other in people]
    if met and (worst := met[0]).lead >= 1:
        other = people[worst.other]
        text = say(
            "At the same table, {name} lost {mine} and {other} lost {theirs}.",
            name=context.player,
            mine=worst.my_losses,
            other=other,
            theirs=worst.their_losses,
        )
        if worst.could_be_luck(len(met)):
            text += " " + say("That could still be luck.")
            yield Story("🤨", text, (other,), say("Hardest rival so far: {name}", name=other))
        else:
            yield Story("😈", text, (other,), say("Hardest rival: {name}", name=other))
