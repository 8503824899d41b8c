from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from league import seating
from league.access.api import InLeague
from league.common.api import fields
from league.models import Night
from league.nights import knockout
from league.nights import services as nights
from league.nights.forms import MOST_IN_A_COUNT, MOST_TABLES
from league.rounds import services as rounds

_COUNT = {"min_value": 1, "max_value": MOST_IN_A_COUNT}


class NightSerializer(fields.StrictFields, serializers.ModelSerializer[Night]):
    date = fields.DayField(required=False, help_text="Tonight, if left out.")
    starts_at = fields.ClockField(format="%H:%M", required=False, allow_null=True)
    title = fields.LineField(max_length=80, required=False, allow_blank=True)
    place = fields.LineField(max_length=120, required=False, allow_blank=True)
    rules = fields.RulesSerializer(required=False, help_text="The league's, if left out.")

    class Meta:
        model = Night
        fields = ["id", "status", "date", "title", "rules", *nights.SET_UP]
        read_only_fields = ["status"]
        extra_kwargs = {
            "round_count": {"min_value": 1, "max_value": seating.MAX_ROUNDS},
            "loss_limit": _COUNT,
            "deals_a_stage": _COUNT,
            "deals_in_final": _COUNT,
            "most_tables": {"min_value": 1, "max_value": MOST_TABLES},
            "most_chairs": {
                "min_value": MIN_PLAYERS,
                "max_value": MAX_PLAYERS,
                "help_text": "Not used in a knockout, where nobody sits out.",
            },
        }


class NightFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Night.Status.choices)
    since = filters.DateFilter("date", "gte")
    until = filters.DateFilter("date", "lte")


class DoubtSerializer(serializers.Serializer[Any]):
    should_be_out = serializers.ListField(child=serializers.IntegerField())
    should_be_in = serializers.ListField(child=serializers.IntegerField())


class RulingSerializer(fields.StrictFields):
    follow_results = serializers.BooleanField()


@extend_schema(tags=["nights"])
class Nights(InLeague, ModelViewSet[Night]):
    """Newest first. One with results cannot be deleted."""

    queryset = Night.objects.none()
    serializer_class = NightSerializer
    filterset_class = NightFilter
    for_hosts = ("who_is_out",)

    def get_queryset(self) -> QuerySet[Night]:
        return self.league.nights.all()

    def perform_create(self, serializer: Any) -> None:
        set_up = {"date": self.league.tonight(), **serializer.validated_data}
        serializer.instance = nights.create(league=self.league, **set_up)

    def perform_update(self, serializer: Any) -> None:
        with rounds.keeping_a_proposal(serializer.instance):
            nights.update(night=serializer.instance, **serializer.validated_data)

    def perform_destroy(self, instance: Night) -> None:
        nights.delete(night=instance)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def close(self, request: Request, **path: str) -> Response:
        """End the night. Its tables' links stop recording."""
        nights.close(night=self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def reopen(self, request: Request, **path: str) -> Response:
        """Go on with a night that was closed."""
        nights.reopen(night=self.get_object())
        return self.retrieve(request)

    @extend_schema(responses=DoubtSerializer)
    @action(detail=True, url_path="who-is-out", url_name="who-is-out")
    def who_is_out(self, request: Request, **path: str) -> Response:
        """In a knockout, where corrected results disagree with who was put out."""
        doubt = knockout.doubt(self.get_object()) or knockout.Doubt([], [])
        return Response({name: [each.pk for each in who] for name, who in doubt._asdict().items()})

    @extend_schema(request=RulingSerializer, responses=NightSerializer)
    @who_is_out.mapping.post
    def settle(self, request: Request, **path: str) -> Response:
        """Follow the results, or leave it as it is. The next stage waits for this."""
        knockout.settle_doubt(night=self.get_object(), **self.valid(RulingSerializer))
        return self.retrieve(request)
