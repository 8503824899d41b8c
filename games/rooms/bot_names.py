"""A bot gives its name up to any person in its room who has the same one, in any language."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import count

from django.conf import settings
from django.utils import translation

from games.models import Participant
from games.models.rooms import BIRD_NAMES
from league.common.names import Name


def keep_apart(participants: Collection[Participant]) -> None:
    """Renames them in memory only, since a player's name can change at any time."""
    people = {key for each in participants if not each.bot for key in _keys_of(each)}
    taken = {key for each in participants for key in _keys_of(each)}
    spare = (name for name in _bird_names() if taken.isdisjoint(_keys_in_every_language(name)))
    for participant in participants:
        if participant.bot and not people.isdisjoint(_keys_of(participant)):
            participant.typed_name, participant.player = next(spare), None


def _keys_of(participant: Participant) -> set[str]:
    keys = {participant.main_name.key}
    if participant.player:
        person = participant.player.person
        return keys | {Name(person.other_name or person.name, person.nickname).key}
    if participant.typed_name in BIRD_NAMES:
        return keys | _keys_in_every_language(participant.typed_name)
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
