from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from engine.rules import MAX_PLAYERS
from league import seating
from league.api import fields
from league.api.scopes import InNight, table_at
from league.forms.nights import MOST_TABLES
from league.models import Attendance, Wish
from league.services import attendance, nights, rounds


class AttendanceSerializer(serializers.ModelSerializer[Attendance]):
    name = serializers.CharField(source="player")

    class Meta:
        model = Attendance
        fields = ["player", "name", "has_left", "out_after"]


class ArrivalSerializer(fields.StrictFields):
    players = fields.players_field(most=seating.MAX_PLAYERS, allow_empty=False)
    table = serializers.IntegerField(required=False, help_text="For latecomers. Else the emptiest.")


class AttendanceFilter(filters.FilterSet):
    has_left = filters.BooleanFilter()


@extend_schema(tags=["attendance"])
class Attendances(InNight, mixins.ListModelMixin, mixins.DestroyModelMixin):
    """Who has come. Deleting one says that they have left; their results stay."""

    queryset = Attendance.objects.none()
    serializer_class = AttendanceSerializer
    filterset_class = AttendanceFilter
    lookup_field = "player_id"

    def get_queryset(self) -> QuerySet[Attendance]:
        return self.night.attendances.select_related("player")

    @extend_schema(request=ArrivalSerializer, responses={204: None})
    def create(self, request: Request, **path: str) -> Response:
        """These have come. Once a round has started, they take seats from the next deal."""
        arrival = self.valid(ArrivalSerializer)
        table = table_at(self.night, arrival.get("table"))
        with rounds.keeping_a_proposal(self.night):
            attendance.arrive(night=self.night, players=arrival["players"], table=table)
        return Response(status=HTTPStatus.NO_CONTENT)

    def perform_destroy(self, instance: Attendance) -> None:
        with rounds.keeping_a_proposal(self.night):
            attendance.leave(night=self.night, players=[instance.player])


class WishSerializer(fields.StrictFields, serializers.ModelSerializer[Wish]):
    player = fields.PlayerField()
    other = fields.PlayerField(required=False, allow_null=True)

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
