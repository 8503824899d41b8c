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
from league.access.api import InNight, PlayerField, players_field
from league.attendance import services as attendance
from league.common.api import fields
from league.common.errors import Refusal
from league.common.responses import absolute
from league.models import Round, Seat, Table, Wish
from league.nights import seats
from league.nights import services as nights
from league.nights.forms import MOST_TABLES
from league.rounds import services as rounds


class SeatedSerializer(fields.StrictFields):
    number = serializers.IntegerField(min_value=1, max_value=MOST_TABLES)
    players = players_field(most=MAX_PLAYERS, help_text="In the order of play.")


class RoundSerializer(serializers.ModelSerializer[Round]):
    tables = serializers.SerializerMethodField()
    sitting_out = serializers.SerializerMethodField()
    joining = serializers.SerializerMethodField(help_text="Seated, but only from the next deal.")

    class Meta:
        model = Round
        fields = [
            *("number", "started_at", "deals_a_table", "is_final"),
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
        child=SeatedSerializer(), allow_empty=False, max_length=MOST_TABLES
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
        shown = (
            self.night.rounds.all() if self.is_host else self.night.rounds.exclude(started_at=None)
        )
        places = Seat.objects.select_related("table").annotate(is_waiting=seats.is_waiting())
        return shown.prefetch_related(Prefetch("seats", places))

    @extend_schema(request=None)
    def create(self, request: Request, **path: str) -> Response:
        """Plan the rounds still to come, in place of any earlier plan. Returns the next."""
        rounds.propose(night=self.night)
        first = self.get_queryset().filter(started_at=None).first()
        return Response(self.get_serializer(first).data, HTTPStatus.CREATED)

    @extend_schema(request=ByHandSerializer)
    def partial_update(self, request: Request, **path: str) -> Response:
        """Seat everyone by hand. Whoever is left out sits out."""
        round, given = self.get_object(), self.valid(ByHandSerializer)["tables"]
        at = {table["number"]: tuple(player.pk for player in table["players"]) for table in given}
        named = [player.pk for table in given for player in table["players"]]
        everyone = {seat.player_id for seat in round.seats.all()}
        if len(at) < len(given) or len(set(named)) < len(named) or not set(named) <= everyone:
            raise Refusal("Name each table, and each player of this round, once.", field="tables")
        tables = tuple(at.get(number, ()) for number in range(1, max(at) + 1))
        sitting_out = tuple(everyone.difference(named))
        rounds.seat_by_hand(round=round, seating=seating.Seating(tables, sitting_out))
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def start(self, request: Request, **path: str) -> Response:
        """Publish the next round. Starting it twice starts it once."""
        rounds.start(round=self.get_object())
        return self.retrieve(request)


class TableSerializer(serializers.ModelSerializer[Table]):
    link = serializers.SerializerMethodField(help_text="Secret: it lets a phone record deals.")

    class Meta:
        model = Table
        fields = ["number", "link"]

    def get_link(self, table: Table) -> str:
        return absolute(self.context["request"], table.get_absolute_url())


@extend_schema(tags=["seating"])
class Tables(InNight, mixins.ListModelMixin):
    """Places in the room, each with its link for the whole night."""

    queryset = Table.objects.none()
    serializer_class = TableSerializer
    lookup_field = "number"
    for_hosts = ("list",)

    def get_queryset(self) -> QuerySet[Table]:
        return self.night.tables.all()

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True)
    def merge(self, request: Request, **path: str) -> Response:
        """Fill or move a table that has fewer than three players left."""
        attendance.merge_table(table=self.get_object())
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True, url_path="deal-in", url_name="deal-in")
    def deal_in(self, request: Request, **path: str) -> Response:
        """Latecomers play in the deal now starting, instead of waiting for the next."""
        attendance.deal_in_now(table=self.get_object())
        return Response(status=HTTPStatus.NO_CONTENT)


class WishSerializer(fields.StrictFields, serializers.ModelSerializer[Wish]):
    player = PlayerField()
    other = PlayerField(required=False, allow_null=True)

    class Meta:
        model = Wish
        fields = ["id", "kind", "player", "other", "table", "seat"]
        extra_kwargs = {
            "table": {"min_value": 1, "max_value": MOST_TABLES},
            "seat": {"min_value": 1, "max_value": MAX_PLAYERS},
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        needed = ("table", "seat") if attrs["kind"] == Wish.Kind.CHAIR else ("other",)
        for name in ("other", "table", "seat"):
            if (attrs.get(name) is None) == (name in needed):
                objection = f"A wish of this kind has {' and '.join(needed)}, and no more."
                raise serializers.ValidationError({name: objection})
        return attrs


class WishFilter(filters.FilterSet):
    kind = filters.ChoiceFilter(choices=Wish.Kind.choices)


@extend_schema(tags=["seating"])
class Wishes(InNight, mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin):
    """Keep two apart, seat them side by side, or keep one in a chair."""

    queryset = Wish.objects.none()
    serializer_class = WishSerializer
    filterset_class = WishFilter
    for_hosts = ("list",)

    def get_queryset(self) -> QuerySet[Wish]:
        return self.night.wishes.select_related("player", "other")

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = Wish(night=self.night, **serializer.validated_data)
        with rounds.keeping_a_proposal(self.night):
            nights.add_wish(wish=serializer.instance)
