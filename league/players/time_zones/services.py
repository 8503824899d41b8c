"""Where players live, so that an invitation can give the time by each one's clock."""

from collections.abc import Collection
from zoneinfo import ZoneInfo

from league.common.editable_fields import assign
from league.common.local_times import reader
from league.models import League, Player
from league.nights.changing import changing


def of_players(league: League) -> dict[Player, ZoneInfo]:
    """The active players whose zone is known. One who has none takes a merged entry's."""
    entries = league.players.exclude(time_zone="", phone_time_zone="").select_related("merge")
    zones: dict[Player, ZoneInfo] = {}
    for entry in sorted(entries, key=lambda each: (not each.time_zone, each.person != each)):
        if not entry.person.is_retired:
            zones.setdefault(entry.person, ZoneInfo(entry.time_zone or entry.phone_time_zone))
    return zones


def learn_from_reader(*, player: Player, is_organisers_phone: bool) -> None:
    """An organiser may only be trying the player's link, so that phone replaces no known zone."""
    zone, is_kept = reader.zone(), is_organisers_phone and player.phone_time_zone
    if zone and zone.key != player.phone_time_zone and not is_kept:
        # No live page or cache shows it, so this needs no lock.
        Player.objects.filter(pk=player.pk).update(phone_time_zone=zone.key)


def choose(*, league: League, players: Collection[Player], time_zone: str) -> None:
    """With an empty `time_zone`, these players follow their phones again."""
    with changing(league):
        for entry in (each for player in players for each in player.with_old_names()):
            assign(entry, {"time_zone": time_zone})
            entry.save(update_fields=["time_zone"])
