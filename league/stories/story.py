"""A story, and how a rule that finds them is declared."""

from collections.abc import Callable, Iterable, Iterator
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
    # A few words over it, where it stands alone.
    title: str = ""


# It yields what it finds, the most worth telling first.
Rule: TypeAlias = Callable[[Subject], Iterable[Story]]


class Rules(Generic[Subject]):
    """Those about one kind of subject. They are told in the order of being declared."""

    def __init__(self) -> None:
        self._rules: list[tuple[Rule[Subject], bool]] = []

    def add(self, rule: Rule[Subject]) -> Rule[Subject]:
        self._rules.append((rule, False))
        return rule

    def add_unflattering(self, rule: Rule[Subject]) -> Rule[Subject]:
        """A league can turn these off."""
        self._rules.append((rule, True))
        return rule

    def all_about(self, subject: Subject, league: League) -> list[Story]:
        return [story for rule in self._told_in(league) for story in rule(subject)]

    def best_about(self, subject: Subject, league: League, most: int) -> list[Story]:
        """No two of a kind, and no two about the same player."""
        told, named = list[Story](), set[Player]()
        for rule in self._told_in(league):
            story = next((each for each in rule(subject) if named.isdisjoint(each.players)), None)
            if story:
                told.append(story)
                named.update(story.players)
            if len(told) == most:
                break
        return told

    def _told_in(self, league: League) -> Iterator[Rule[Subject]]:
        for rule, is_unflattering in self._rules:
            if league.tells_unflattering_stories or not is_unflattering:
                yield rule


def on_day(day: date | None) -> str:
    return format_date(day, "j F Y") if day else ""
