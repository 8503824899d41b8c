"""Renames any bot that has the same name as a person in its room, in any language."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import count

from django.conf import settings
from django.utils import translation

from games.models import Participant
from games.models.rooms import BIRD_NAMES
from league.common.names import Name


def rename_clashing_bots(participants: Collection[Participant]) -> None:
    """The new names are not saved, because a player's name can change at any time."""
    names_of_people = {key for each in participants if not each.bot for key in _name_keys(each)}
    names_in_use = {key for each in participants for key in _name_keys(each)}
    unused_names = (
        name for name in _bird_names() if names_in_use.isdisjoint(_keys_in_every_language(name))
    )
    for participant in participants:
        if participant.bot and not names_of_people.isdisjoint(_name_keys(participant)):
            participant.typed_name, participant.player = next(unused_names), None


def _name_keys(participant: Participant) -> set[str]:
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
    """It starts at the end of the list, because new bots are named from its start."""
    yield from reversed(BIRD_NAMES)
    yield from (f"{bird} {number}" for number in count(2) for bird in BIRD_NAMES)
