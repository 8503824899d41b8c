from http import HTTPStatus

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from league.accounts.access.viewsets import InNight
from league.common.api import fields
from league.common.api.lists import IdFilter
from league.common.api.resource import UUID
from league.models import Report
from league.results import reports


class ReportSerializer(serializers.ModelSerializer[Report]):
    table = serializers.IntegerField(source="table.number")
    players = serializers.ListField(child=serializers.IntegerField(), source="player_ids")
    deal = serializers.UUIDField(
        source="deal.uuid", allow_null=True, help_text="That it may repeat."
    )
    answers = serializers.SerializerMethodField()

    class Meta:
        model = Report
        fields = ["id", "status", "table", "players", "loser", "deal", "received_at", "answers"]

    def get_answers(self, report: Report) -> list[str]:
        return list(reports.answers_to(report, phone=None, is_host=True))


class AnswerSerializer(fields.StrictFields):
    answer = serializers.ChoiceField(["same", "count", "correct", "discard"])


class ReportFilter(filters.FilterSet):
    table = IdFilter("table__number")


@extend_schema(tags=["deals"])
class Reports(InNight, mixins.ListModelMixin):
    """Taps on phones that wait for the host's answer, such as two that disagree."""

    queryset = Report.objects.none()
    serializer_class = ReportSerializer
    filterset_class = ReportFilter
    lookup_value_regex = UUID
    for_hosts = ("list",)

    def get_queryset(self) -> QuerySet[Report]:
        waiting = Report.objects.waiting().at(self.night)
        return waiting.select_related("table", "deal__loser", "loser__merge__target__merge")

    @extend_schema(request=AnswerSerializer, responses={204: None})
    @action(["post"], detail=True)
    def answer(self, request: Request, **path: str) -> Response:
        """Settle it, with one of its `answers`."""
        report, given = self.get_object(), self.valid(AnswerSerializer)
        reports.answer(report=report, phone=None, by=self.organiser, **given)
        return Response(status=HTTPStatus.NO_CONTENT)
