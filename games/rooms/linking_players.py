"""Someone who typed their name in a league's room becomes one of its players."""

from games.models import Participant
from games.rooms import grants, seating
from games.rooms import services as rooms
from games.rooms.grants import Grant
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import Player
from league.models.fields import new_token
from league.players import services as players


def vouch_for(*, participant: Participant, grant: Grant, by_organiser: bool) -> None:
    """As a guest, if need be a new one. Only an organiser can say that they are a regular."""
    with rooms.locked_room(participant.room) as snapshot:
        league, participant = snapshot.room.league, snapshot.participants[participant.pk]
        if league is None or participant.bot or participant.player:
            return
        (player,) = players.add(
            league=league, names=[participant.main_name], as_guests=True
        ).everyone
        if not (player.is_guest or by_organiser):
            raise Refusal(
                say(
                    "The league already has {name}. To play as themselves, they open their own "
                    "link and then this room again, or an organiser says who they are.",
                    name=player,
                )
            )
        identify(participant=participant, player=player, grant=grant)


def identify(*, participant: Participant, player: Player, grant: Grant) -> None:
    """Not during their deal, or they could wait to see whether they would like it to count."""
    with rooms.locked_room(participant.room) as snapshot:
        participant, earlier = (
            snapshot.participants[participant.pk],
            seating.own_place(snapshot, player),
        )
        if participant.player:
            return
        if not snapshot.has_access(participant):
            raise Refusal(say("They are not in this room."))
        if snapshot.is_playing and participant in snapshot.lineup:
            raise Refusal(say("Wait until this deal is over."))
        if earlier and earlier.seat is not None:
            raise Refusal(say("{name} already has a seat here.", name=player.person))
        known = {"player": player, "grant": grant, "typed_name": "", "hue": player.person.hue}
        Participant.objects.filter(pk=participant.pk).update(**known)
        if earlier is None:
            return
        # They were here before, from another browser, and go on with that tally.
        Participant.objects.filter(pk=participant.pk).update(
            key=new_token(), grant=grants.ENDED, seat=None, is_absent=True
        )
        Participant.objects.filter(pk=earlier.pk).update(
            key=participant.key,
            seat=participant.seat,
            kind=participant.kind,
            is_absent=participant.is_absent,
            **known,
        )
