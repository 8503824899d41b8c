from dataclasses import replace
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet

from league.accounts.access.viewsets import InLeague
from league.common.api import fields
from league.leagues.seasons import services as seasons
from league.leagues.seasons.services import SeasonDetails
from league.models import Night, Season
from league.nights.api import NightSerializer, VenueSerializer
from league.standings import season_finals, who_won


class SeasonSerializer(fields.DetailsSerializer):
    class Meta:
        model = Season
        fields = ["id", *SeasonDetails.__annotations__]
        extra_kwargs = {
            "best_nights": {"help_text": "How many of each player's best nights count."},
            "least_nights": {"help_text": "Needed for a rank."},
            "finals_places": {"help_text": "This many top players play the finals night."},
        }


class TitleSerializer(serializers.Serializer[Any]):
    above_the_cut = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Best first. Once the finals have begun, those who took part.",
    )
    finals_night = serializers.IntegerField(allow_null=True)
    champions = serializers.ListField(
        child=serializers.IntegerField(), help_text="Empty until it is decided."
    )
    undecided = serializers.ChoiceField(
        who_won.Undecided.values, allow_null=True, help_text="Why there are no champions yet."
    )


class FinalsSerializer(VenueSerializer):
    starts_at = fields.ClockField(format="%H:%M", required=False, allow_null=True)

    class Meta:
        model = Night
        fields = ["date", "starts_at", "place", "venue", "is_online", "call_link"]
        extra_kwargs = {"date": {"required": False, "help_text": "Else the season's last day."}}


class SeasonFilter(filters.FilterSet):
    name = filters.CharFilter(lookup_expr="icontains")
    starts_by = filters.DateFilter("starts_on", "lte")
    ends_from = filters.DateFilter("ends_on", "gte")


@extend_schema(tags=["seasons"])
class Seasons(InLeague, ModelViewSet[Season]):
    """Spans of dates, for standings."""

    queryset = Season.objects.none()
    serializer_class = SeasonSerializer
    filterset_class = SeasonFilter

    def get_queryset(self) -> QuerySet[Season]:
        return self.league.seasons.all()

    def perform_create(self, serializer: Any) -> None:
        details = SeasonDetails(**serializer.validated_data)
        serializer.instance = seasons.save(season=Season(league=self.league), details=details)

    def perform_update(self, serializer: Any) -> None:
        details = replace(SeasonDetails.of(serializer.instance), **serializer.validated_data)
        seasons.save(season=serializer.instance, details=details)

    def perform_destroy(self, instance: Season) -> None:
        seasons.delete(season=instance)

    @extend_schema(responses=TitleSerializer)
    @action(detail=True)
    def title(self, request: Request, **path: str) -> Response:
        """Who would play the finals as things stand, and who has won the season."""
        season = self.get_object()
        night, decision = season_finals.finals_night(season), who_won.decide(season)
        return Response(
            {
                "above_the_cut": [player.pk for player in season_finals.above_the_cut(season)],
                "finals_night": night and night.pk,
                "champions": [player.pk for player in decision.champions],
                "undecided": decision.undecided,
            }
        )

    @extend_schema(request=FinalsSerializer, responses={201: NightSerializer})
    @action(["post"], detail=True)
    def finals(self, request: Request, **path: str) -> Response:
        """Plan the finals night. Add its players under `attendance/`; they are seated by rank."""
        season = self.get_object()
        set_up = replace(seasons.usual_finals(season), **self.valid(FinalsSerializer))
        night = seasons.plan_finals(season=season, set_up=set_up)
        return Response(
            NightSerializer(night, context={"view": self}).data, status=HTTPStatus.CREATED
        )
