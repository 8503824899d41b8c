"""A story, and how a rule that finds them is declared."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from django.utils.dateformat import format as format_date

from league.models import League, Player

Subject = TypeVar("Subject")


class Story(NamedTuple):
    emoji: str
    # Plain text, in the reader's language.
    text: str
    players: tuple[Player, ...] = ()
    # A heading, for a story that is shown by itself.
    title: str = ""
    # The address of a replay, at the move that the story is about.
    link: str = ""


# A rule yields the stories that it finds, the most interesting first.
Rule: TypeAlias = Callable[[Subject], Iterable[Story]]


class StoryRules(Generic[Subject]):
    """The story rules for one kind of subject, in the order in which they are declared."""

    def __init__(self) -> None:
        self._all: list[Rule[Subject]] = []
        self._flattering: list[Rule[Subject]] = []

    def add(self, rule: Rule[Subject]) -> Rule[Subject]:
        self._all.append(rule)
        self._flattering.append(rule)
        return rule

    def add_unflattering(self, rule: Rule[Subject]) -> Rule[Subject]:
        """A league can turn these off."""
        self._all.append(rule)
        return rule

    def all_about(self, subject: Subject, league: League) -> list[Story]:
        return [story for rule in self._rules_for(league) for story in rule(subject)]

    def best_about(self, subject: Subject, league: League, most: int) -> list[Story]:
        """The first few stories, with at most one from each rule and one about each player."""
        found, named = list[Story](), set[Player]()
        for rule in self._rules_for(league):
            story = next((each for each in rule(subject) if named.isdisjoint(each.players)), None)
            if story:
                found.append(story)
                named.update(story.players)
            if len(found) == most:
                break
        return found

    def _rules_for(self, league: League) -> list[Rule[Subject]]:
        return self._all if league.tells_unflattering_stories else self._flattering


def on_day(day: date | None) -> str:
    return format_date(day, "j F Y") if day else ""
