"""A bot gives its name up to any person in its room who has the same one, in any language."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import count

from django.conf import settings
from django.utils import translation

from games.models import Sitter
from games.models.rooms import BIRD_NAMES
from league.common.names import Name


def keep_apart(sitters: Collection[Sitter]) -> None:
    """Renames them in memory only, since a player's name can change at any time."""
    people = {key for each in sitters if not each.bot for key in _keys_of(each)}
    taken = {key for each in sitters for key in _keys_of(each)}
    spare = (name for name in _bird_names() if taken.isdisjoint(_keys_in_every_language(name)))
    for sitter in sitters:
        if sitter.bot and not people.isdisjoint(_keys_of(sitter)):
            sitter.typed_name, sitter.player = next(spare), None


def _keys_of(sitter: Sitter) -> set[str]:
    keys = {sitter.main_name.key}
    if sitter.player:
        person = sitter.player.person
        return keys | {Name(person.other_name or person.name, person.nickname).key}
    if sitter.typed_name in BIRD_NAMES:
        return keys | _keys_in_every_language(sitter.typed_name)
    return keys


@cache
def _keys_in_every_language(name: str) -> frozenset[str]:
    keys = set()
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            keys.add(Name(str(BIRD_NAMES.get(name, name))).key)
    return frozenset(keys)


def _bird_names() -> Iterator[str]:
    """From the last, because new bots are named from the first."""
    yield from reversed(BIRD_NAMES)
    yield from (f"{bird} {number}" for number in count(2) for bird in BIRD_NAMES)
