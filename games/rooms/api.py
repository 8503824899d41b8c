from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.models import Participant, Room
from games.online_nights import keys, tables
from games.rooms import access, dealing, grants, moves, opening, records, seating
from games.rooms import services as rooms
from games.rooms.room_state import RoomState
from games.rooms.snapshot import RoomSnapshot
from games.rooms.table_json import for_program
from league.accounts.access import permissions
from league.common.api import fields
from league.common.api.resource import Resource
from league.common.errors import Refusal
from league.common.names import read_name

KEY_HEADER = "X-Seat-Key"
KEY_PARAMETER = OpenApiParameter(KEY_HEADER, str, "header", description="A watcher sends none.")
_MAX_INTEGER = 2**31 - 1


class NewRoomSerializer(fields.StrictFields):
    seats = serializers.IntegerField(min_value=MIN_PLAYERS, max_value=MAX_PLAYERS)
    bots = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=MAX_PLAYERS,
        help_text="Built-in bots, for the last seats. `steady` plays any that are left empty.",
    )
    rules = fields.RulesSerializer(required=False)
    league = serializers.SlugField(required=False, help_text="Its deals count for this league.")
    pace = serializers.ChoiceField(Room.Pace.values, required=False)
    turn_seconds = serializers.IntegerField(required=False, help_text="Until a bot stands in.")


class RoomSerializer(serializers.Serializer[Room]):
    code = serializers.CharField()
    link = fields.LinkField()


class SittingSerializer(fields.StrictFields):
    name = fields.LineField(required=False, max_length=200)
    player = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=_MAX_INTEGER,
        help_text="From the league's organiser.",
    )


class SeatKeySerializer(serializers.Serializer[Participant]):
    seat = serializers.IntegerField(allow_null=True, help_text="Null for a night's latecomer.")
    key = serializers.CharField()


class MoveSerializer(fields.StrictFields):
    deal = serializers.IntegerField(min_value=0, max_value=_MAX_INTEGER)
    ply = serializers.IntegerField(min_value=0, max_value=_MAX_INTEGER)
    move = serializers.CharField(max_length=10)


def _seat(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(allow_null=True, **options)


class LeagueStatusSerializer(serializers.Serializer[Any]):
    """Of this deal, or of the first if none has been dealt."""

    counts = serializers.BooleanField(help_text="Whether it is, or will be, in the results.")
    why_not = serializers.CharField(allow_blank=True)
    loser = _seat(help_text="The seat that the league counts as the loser, once that is known.")


class RoomViewSerializer(serializers.Serializer[Any]):
    """Cards, moves and events are spelt as in the bot protocol."""

    deal = serializers.IntegerField(help_text="From 1, and 0 before the first.")
    ply = serializers.IntegerField()
    turn, seat, dealer, leader, loser = _seat(), _seat(), _seat(), _seat(), _seat()
    hand = serializers.ListField(child=serializers.CharField(), required=False)
    legal_moves = serializers.ListField(child=serializers.CharField(), required=False)
    hand_sizes = serializers.ListField(child=serializers.IntegerField())
    trick = serializers.ListField(
        child=serializers.ListField(), help_text="Pairs of a seat and a card."
    )
    trump = serializers.CharField(allow_null=True)
    away = serializers.ListField(child=serializers.IntegerField())
    rules = fields.RulesSerializer()
    seats = serializers.ListField(child=serializers.CharField(), help_text="Names.")
    stood_in_for = serializers.ListField(
        child=serializers.IntegerField(), help_text="Seats that a bot has played."
    )
    events = serializers.ListField(child=serializers.DictField(), help_text="All of this deal's.")
    league = LeagueStatusSerializer(allow_null=True)


class InRoom(Resource):
    queryset = Room.objects.none()
    permission_classes = [AllowAny]
    lookup_field, lookup_value_regex = "code", "[0-9A-Za-z]{1,8}"

    def _state(self) -> RoomState:
        key = self.request.headers.get(KEY_HEADER, "")
        return moves.catch_up(access.find(self.request, self.kwargs["code"], key))

    def _participant(self, snapshot: RoomSnapshot) -> Participant:
        key = self.request.headers.get(KEY_HEADER, "")
        if participant := snapshot.holder_of(key):
            return participant
        if snapshot.has_ended(key):
            raise PermissionDenied("This seat ended with the link, account or token that gave it.")
        raise PermissionDenied(f"Send the key of a seat in this room, as {KEY_HEADER}.")


@extend_schema(tags=["rooms"])
class Rooms(InRoom):
    """The online table. It needs no token: the code shows a room, and a key holds a seat."""

    @extend_schema(request=NewRoomSerializer, responses={201: RoomSerializer})
    def create(self, request: Request) -> Response:
        data = self.valid(NewRoomSerializer)
        if slug := data.get("league"):
            data["league"] = permissions.visible_leagues(request).filter(slug=slug).first()
            if data["league"] is None:
                raise Refusal("You have no league with that slug.", field="league")
        access.require_may_open_room(request, data.get("league"))
        room = opening.open_room(may_grow=False, **data)
        return Response(RoomSerializer(room, context={"request": request}).data, HTTPStatus.CREATED)

    @extend_schema(parameters=[KEY_PARAMETER], responses=RoomViewSerializer)
    def retrieve(self, request: Request, code: str) -> Response:
        """What one seat knows, or a watcher."""
        state = self._state()
        participant = self._participant(state.snapshot) if KEY_HEADER in request.headers else None
        return Response(for_program(state, participant), headers={"Cache-Control": "no-store"})

    @extend_schema(responses={204: None})
    def destroy(self, request: Request, code: str) -> Response:
        """Close it, as an organiser of its league. Finished deals stay in the results."""
        room = access.find(request, code, key="").snapshot.room
        if not access.may_close(request, room):
            self.permission_denied(request, "Only an organiser of its league can close a room.")
        rooms.close(room)
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(
        parameters=[KEY_PARAMETER], request=SittingSerializer, responses={201: SeatKeySerializer}
    )
    @action(["post"], detail=True)
    def seats(self, request: Request, code: str) -> Response:
        """Sit down for the next deal. With a key and an empty body, come back to that seat."""
        snapshot, data = self._state().snapshot, self.valid(SittingSerializer)
        if KEY_HEADER in request.headers and not data:
            participant = self._participant(snapshot)
            seating.come_back(participant=participant)
            participant = self._participant(self._state().snapshot)
        elif data.keys() == {"player"}:
            participant = self._seat_player(snapshot.room, data["player"])
        elif data.keys() == {"name"}:
            name = read_name(data["name"])
            participant = seating.sit(room=snapshot.room, who=name, kind=Participant.Kind.PROGRAM)
        else:
            raise Refusal("Give either name or player.", field="name")
        return Response(SeatKeySerializer(participant).data, HTTPStatus.CREATED)

    @extend_schema(
        parameters=[KEY_PARAMETER],
        request=None,
        responses={201: inline_serializer("Dealt", {"deal": serializers.IntegerField()})},
    )
    @action(["post"], detail=True)
    def deals(self, request: Request, code: str) -> Response:
        """Deal the next deal. Bots take the seats that are empty.

        A night's table deals by itself. This saves the wait, and gives the deal under way.
        """
        snapshot = self._state().snapshot
        deal = dealing.deal if snapshot.room.is_casual else tables.deal_now
        return Response({"deal": deal(by=self._participant(snapshot))}, HTTPStatus.CREATED)

    @extend_schema(
        operation_id="rooms_record",
        responses=inline_serializer("OnlineRecord", {"record": serializers.DictField()}),
    )
    @action(detail=True, url_path=r"deals/(?P<number>[0-9]{1,9})")
    def record(self, request: Request, code: str, number: str) -> Response:
        """The deal record, with its `seed`. Until the deal is over, the answer is 409."""
        snapshot = self._state().snapshot
        return Response({"record": records.as_dict(snapshot, int(number))})

    @extend_schema(
        parameters=[KEY_PARAMETER],
        request=MoveSerializer,
        responses={201: MoveSerializer, 200: MoveSerializer},
    )
    @action(["post"], detail=True)
    def moves(self, request: Request, code: str) -> Response:
        """Safe to retry: the same move again answers 200. One out of turn, or late, gets 409."""
        state = self._state()
        participant, data = self._participant(state.snapshot), self.valid(MoveSerializer)
        is_new = moves.play(state=state, participant=participant, **data)
        return Response(data, HTTPStatus.CREATED if is_new else HTTPStatus.OK)

    def _seat_player(self, room: Room, pk: int) -> Participant:
        grant = grants.of_organiser(self.request, room.league)
        if not (room.league and grant):
            raise PermissionDenied("Only an organiser of the room’s league can seat a player.")
        player = room.league.players.filter(pk=pk).first()
        if player is None:
            raise Refusal("The league has no such player.", field="player")
        if not room.is_casual:
            return keys.give_to_program(room=room, player=player, grant=grant)
        return seating.sit(room=room, who=player, kind=Participant.Kind.PROGRAM, vouched_by=grant)
