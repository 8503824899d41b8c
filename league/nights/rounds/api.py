from collections import defaultdict
from http import HTTPStatus
from typing import Any

from django.db.models import Prefetch, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from engine.rules import MAX_PLAYERS
from league import seating
from league.accounts.access.viewsets import InNight, players_field
from league.common.api import fields
from league.common.errors import Refusal
from league.models import Round, Seat
from league.nights.rounds import planning, seats
from league.nights.rounds import services as rounds


class SeatedSerializer(fields.StrictFields):
    number = serializers.IntegerField(min_value=1, max_value=seating.MAX_TABLES)
    players = players_field(most=MAX_PLAYERS, help_text="In the order of play.")


class RoundSerializer(serializers.ModelSerializer[Round]):
    tables = serializers.SerializerMethodField()
    sitting_out = serializers.SerializerMethodField()
    joining = serializers.SerializerMethodField(help_text="Seated, but only from the next deal.")

    class Meta:
        model = Round
        fields = [
            *("number", "started_at", "deals_a_table", "is_final", "is_abandoned"),
            *("tables", "sitting_out", "joining"),
        ]

    @extend_schema_field(SeatedSerializer(many=True))
    def get_tables(self, round: Round) -> list[dict[str, Any]]:
        at = defaultdict(list)
        for seat in round.seats.all():
            if seat.table:
                at[seat.table.number].append(seat.player_id)
        return [{"number": number, "players": at[number]} for number in sorted(at)]

    def get_sitting_out(self, round: Round) -> list[int]:
        return [seat.player_id for seat in round.seats.all() if seat.table is None]

    def get_joining(self, round: Round) -> list[int]:
        return [seat.player_id for seat in round.seats.all() if vars(seat)["is_waiting"]]


class ByHandSerializer(fields.StrictFields):
    tables = serializers.ListField(
        child=SeatedSerializer(), allow_empty=False, max_length=seating.MAX_TABLES
    )
    correct_deals = serializers.BooleanField(
        default=False, help_text="The round's deals so far were played like this too."
    )


class RoundFilter(filters.FilterSet):
    is_started = filters.BooleanFilter("started_at", "isnull", exclude=True)


@extend_schema(tags=["seating"])
class Rounds(InNight, mixins.ListModelMixin, mixins.RetrieveModelMixin):
    """Seatings of the tables. Only organisers see those that have not started."""

    queryset = Round.objects.none()
    serializer_class = RoundSerializer
    filterset_class = RoundFilter
    lookup_field = "number"

    def get_queryset(self) -> QuerySet[Round]:
        shown = self.night.started_rounds()
        if self.is_host:
            shown |= planning.rounds_to_come(self.night)
        places = Seat.objects.select_related("table").annotate(is_waiting=seats.is_waiting())
        return shown.prefetch_related(Prefetch("seats", places))

    @extend_schema(request=fields.ConfirmationSerializer)
    def create(self, request: Request, **path: str) -> Response:
        """Plan the rounds still to come, in place of any earlier plan. Returns the next.

        It needs confirming if one of them was seated by hand or printed.
        """
        rounds.propose(night=self.night, **self.valid(fields.ConfirmationSerializer))
        first = self.get_queryset().filter(started_at=None).first()
        return Response(self.get_serializer(first).data, HTTPStatus.CREATED)

    @extend_schema(request=ByHandSerializer)
    def partial_update(self, request: Request, **path: str) -> Response:
        """Seat everyone by hand. Whoever is left out sits out."""
        round, given = self.get_object(), self.valid(ByHandSerializer)
        at = {each["number"]: [who.pk for who in each["players"]] for each in given["tables"]}
        named = [player.pk for table in given["tables"] for player in table["players"]]
        everyone = {seat.player_id for seat in round.seats.all()}
        if len(at) < len(given["tables"]) or len(everyone.intersection(named)) < len(named):
            raise Refusal("Name each table, and each player of this round, once.", field="tables")
        rounds.seat_by_hand(
            round=round,
            seating=seating.Seating.of(at, everyone.difference(named)),
            correct_deals=given["correct_deals"],
            by=self.organiser,
        )
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def start(self, request: Request, **path: str) -> Response:
        """Publish the next round. Starting it twice starts it once."""
        rounds.start(round=self.get_object())
        return self.retrieve(request)
