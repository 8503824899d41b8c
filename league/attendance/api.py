from http import HTTPStatus

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from league import seating
from league.access.api import InNight, players_field, table_at
from league.attendance import services as attendance
from league.common.api import fields
from league.models import Attendance
from league.rounds import services as rounds


class AttendanceSerializer(serializers.ModelSerializer[Attendance]):
    name = serializers.CharField(source="player")

    class Meta:
        model = Attendance
        fields = ["player", "name", "has_left", "out_after"]


class ArrivalSerializer(fields.StrictFields):
    players = players_field(most=seating.MAX_PLAYERS, allow_empty=False)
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
