"""Someone who typed their name in a league's room becomes one of its players."""

from games.models import Sitter
from games.play import grants, rooms, seating
from games.play.grants import Grant
from league.common.errors import Refusal
from league.common.words import say
from league.models import Player
from league.models.fields import new_token
from league.players import services as players


def vouch_for(*, sitter: Sitter, grant: Grant, by_organiser: bool) -> None:
    """As a guest, if need be a new one. Only an organiser can say that they are a regular."""
    with rooms.changing(sitter.room) as setting:
        league, sitter = setting.room.league, setting.sitters[sitter.pk]
        if league is None or sitter.bot or sitter.player:
            return
        (player,) = players.add(league=league, names=[sitter.main_name], as_guests=True).everyone
        if not (player.is_guest or by_organiser):
            raise Refusal(
                say(
                    "The league already has {name}. To play as themselves, they open their own "
                    "link and then this room again, or an organiser says who they are.",
                    name=player,
                )
            )
        identify(sitter=sitter, player=player, grant=grant)


def identify(*, sitter: Sitter, player: Player, grant: Grant) -> None:
    """Not during their deal, or they could wait to see whether they would like it to count."""
    with rooms.changing(sitter.room) as setting:
        sitter, earlier = setting.sitters[sitter.pk], seating.own_place(setting, player)
        if sitter.player:
            return
        if not setting.has_access(sitter):
            raise Refusal(say("They are not in this room."))
        if setting.is_playing and sitter in setting.lineup:
            raise Refusal(say("Wait until this deal is over."))
        if earlier and earlier.seat is not None:
            raise Refusal(say("{name} already has a seat here.", name=player.person))
        known = {"player": player, "grant": grant, "typed_name": "", "hue": player.person.hue}
        Sitter.objects.filter(pk=sitter.pk).update(**known)
        if earlier is None:
            return
        # They were here before, from another browser, and go on with that tally.
        Sitter.objects.filter(pk=sitter.pk).update(
            key=new_token(), grant=grants.ENDED, seat=None, is_absent=True
        )
        Sitter.objects.filter(pk=earlier.pk).update(
            key=sitter.key, seat=sitter.seat, kind=sitter.kind, is_absent=sitter.is_absent, **known
        )
