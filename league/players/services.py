from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from django.db import transaction

from league.common.errors import Refusal
from league.common.names import HUES, Name
from league.leagues.services import refresh_live_pages, touch
from league.models import League, Player

MAX_PLAYERS_A_LEAGUE = 2000


class Added(NamedTuple):
    new: list[Player]
    known: list[Player]

    @property
    def everyone(self) -> list[Player]:
        return [*self.new, *self.known]


@transaction.atomic
def add(*, league: League, names: Sequence[Name], as_guests: bool = False) -> Added:
    """A name that the league already has, or had before a merge, means that player."""
    touch(league.pk)  # so that no two requests take one name
    by_key = {player.key: player for player in league.players.select_related("merge")}
    known = [by_key[name.key].person for name in names if name.key in by_key]
    new_names = [name for name in names if name.key not in by_key]
    if len(by_key) + len(new_names) > MAX_PLAYERS_A_LEAGUE:
        raise Refusal(f"A league has at most {MAX_PLAYERS_A_LEAGUE:,} players.")
    new = Player.objects.bulk_create(
        Player(league=league, key=name.key, hue=number % HUES, is_guest=as_guests, **name._asdict())
        for number, name in enumerate(new_names, len(by_key))
    )
    return Added(new, list(dict.fromkeys(known)))


@transaction.atomic
def update(*, player: Player, name: Name, is_guest: bool, is_retired: bool) -> None:
    refresh_live_pages(player.league)
    if namesake := player.league.players.exclude(pk=player.pk).filter(key=name.key).first():
        if namesake.person != player:
            raise Refusal(
                f"The league already has {namesake}. Add a nickname to tell the two apart, "
                "or merge them if they are one person.",
                field="name",
            )
        # Taking back an old name: the alias gets the name being given up.
        given_up = Name(player.name, player.nickname)
        _rename(player, _anonymous_name(player.league))
        _rename(namesake, given_up)
    player.is_guest, player.is_retired = is_guest, is_retired
    _rename(player, name)


@transaction.atomic
def make_anonymous(*, player: Player) -> None:
    """Forget a person's names for good, old ones included. Their results stay."""
    refresh_live_pages(player.league)
    _rename(player, _anonymous_name(player.league))
    for merge in player.absorbed.all():
        make_anonymous(player=merge.source)


@transaction.atomic
def delete(*, player: Player) -> None:
    refresh_live_pages(player.league)
    if not can_delete(player):
        raise Refusal(f"{player} has played or is at a night. Retire them instead.")
    player.delete()


def can_delete(player: Player) -> bool:
    seated = player.seats.exclude(round__night__status="closed")
    return not (player.hands.exists() or player.absorbed.exists() or seated.exists())


def _rename(player: Player, name: Name) -> None:
    player.name, player.nickname, player.key = name.name, name.nickname, name.key
    player.save()


def _anonymous_name(league: League) -> Name:
    taken = set(league.players.values_list("key", flat=True))
    return next(name for n in count(1) if (name := Name(f"Anonymous {n}")).key not in taken)
