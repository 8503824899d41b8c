"""Who holds the keys to a night's seats. All its rooms and screens share one reading of them."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from games.models import NightKey
from games.rooms import grants
from league.models import Night
from league.realtime import topics
from league.realtime.topics import Versions


class NightKeys(NamedTuple):
    # By each person's id. After a merge, the later of two keys is theirs.
    of_person: Mapping[int, NightKey]
    valid_grants: set[str]
    # By their secret: those that are valid, and whose phones are not being used by someone else.
    in_use: Mapping[str, NightKey]


def topic_of(night: int) -> str:
    """Changes when a key is given out, or its holder arrives."""
    return f"night-keys:{night}"


def topics_of(night: Night) -> list[str]:
    """All that decides who holds a valid key."""
    league = night.league_id
    return [topic_of(night.pk), topics.whole_league(league), topics.devices(league)]


def read(night: Night, versions: Versions | None = None) -> NightKeys:
    """At least as new as `versions`, which default to the current."""
    names = topics_of(night)
    versions = versions or topics.versions(names)
    return _read(night, *(versions[name] for name in names))


@lru_cache(maxsize=16)
def _read(night: Night, *versions: str) -> NightKeys:
    stored = NightKey.objects.filter(night=night).select_related("player__merge")
    of_person = {each.player.person.pk: each for each in stored}
    keys = of_person.values()
    valid = grants.still_valid({each.grant for each in keys}, night.league)
    away = grants.switched_away(keys)
    in_use = {each.key: each for each in keys if each.grant in valid and each.pk not in away}
    return NightKeys(of_person, valid, in_use)
