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
    """Link a visitor to the player of that name, adding a guest if the league has none.

    Only an organiser can link them to a regular player.
    """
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
                    "{name} is already in the league. They can press their name in this room’s "
                    "menu. Or an organiser can say who they are.",
                    name=player,
                )
            )
        identify(participant=participant, player=player, grant=grant)


def identify(*, participant: Participant, player: Player, grant: Grant) -> None:
    """Link a visitor to this player.

    It is refused during their deal, or they could decide by their cards whether it should count.
    """
    with rooms.locked_room(participant.room) as snapshot:
        participant = snapshot.participants[participant.pk]
        earlier = seating.participant_of_player(snapshot, player)
        if participant.player:
            return
        if not snapshot.has_access(participant):
            raise Refusal(say("They are not in this room."))
        if snapshot.is_dealt_in(participant):
            raise Refusal(say("Wait until this deal is over."))
        if earlier and earlier.seat is not None:
            raise Refusal(say("{name} already has a seat here.", name=player.person))
        player_fields = {
            "player": player,
            "grant": grant,
            "typed_name": "",
            "hue": player.person.hue,
        }
        Participant.objects.filter(pk=participant.pk).update(**player_fields)
        if earlier is None:
            return
        # The player sat here before, from another browser. Reuse that row, to keep its losses.
        Participant.objects.filter(pk=participant.pk).update(
            key=new_token(), grant=grants.ENDED, seat=None, is_absent=True
        )
        Participant.objects.filter(pk=earlier.pk).update(
            key=participant.key,
            seat=participant.seat,
            kind=participant.kind,
            is_absent=participant.is_absent,
            **player_fields,
        )
