from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet

from engine.rules import MAX_PLAYERS
from league.api import fields
from league.api.lists import check_query
from league.api.scopes import InLeague
from league.models import League, Season
from league.services import leagues, standings
from league.views.access import visible_leagues


class LeagueSerializer(fields.StrictFields, serializers.ModelSerializer[League]):
    name = fields.LineField(max_length=80)
    time_zone = fields.TimeZoneField()
    loser_word = fields.LineField(max_length=20, required=False)
    thulla_word = fields.LineField(max_length=20, required=False)
    rules = fields.RulesSerializer(required=False)

    class Meta:
        model = League
        fields = [
            *("slug", "name", "is_public", "time_zone", "rules"),
            *("loser_word", "thulla_word", "ranking", "deals_to_qualify"),
        ]
        read_only_fields = ["slug"]
        extra_kwargs = {"deals_to_qualify": {"min_value": 1, "max_value": 1_000_000}}


class LeagueFilter(filters.FilterSet):
    name = filters.CharFilter(lookup_expr="icontains")
    is_public = filters.BooleanFilter()


class ScopeSerializer(serializers.Serializer[Any]):
    season = serializers.IntegerField(required=False)
    night = serializers.IntegerField(required=False)
    table_size = serializers.IntegerField(required=False, min_value=2, max_value=MAX_PLAYERS)

    def validate_season(self, pk: int) -> Any:
        return self._row(fields.SeasonField(), pk)

    def validate_night(self, pk: int) -> Any:
        return self._row(fields.NightField(), pk)

    def _row(self, field: fields.RowField, pk: int) -> Any:
        field.bind("row", self)
        return field.to_internal_value(pk)


class StandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(allow_null=True, help_text="Null until the player qualifies.")
    player = serializers.IntegerField(source="who.pk")
    name = serializers.CharField(source="who")
    deals = serializers.IntegerField()
    losses = serializers.IntegerField()
    expected_losses = serializers.FloatField(source="expected")
    loss_rate = serializers.FloatField()
    score = serializers.FloatField(help_text="Losses ÷ expected losses.")
    note = serializers.CharField(allow_blank=True)


@extend_schema(tags=["leagues"])
class Leagues(InLeague, ModelViewSet[League]):
    """Public leagues, and those that you run or have the viewers' link of."""

    queryset = League.objects.none()
    serializer_class = LeagueSerializer
    filterset_class = LeagueFilter
    lookup_field = "slug"
    lookup_value_regex = r"[-\w]+"

    def get_queryset(self) -> QuerySet[League]:
        return visible_leagues(self.request).order_by("pk")

    def perform_create(self, serializer: Any) -> None:
        details = {"time_zone": settings.TIME_ZONE, **serializer.validated_data}
        serializer.instance = leagues.create(organiser=self.organiser, **details)

    def perform_update(self, serializer: Any) -> None:
        league = serializer.instance
        leagues.update(league=league, **{"rules": league.rules, **serializer.validated_data})
        league.refresh_from_db()

    @extend_schema(parameters=[ScopeSerializer], responses=StandingSerializer(many=True))
    @action(detail=True, filterset_class=None)
    def standings(self, request: Request, slug: str) -> Response:
        """Best first: for all time, a season or a night."""
        check_query(request, ScopeSerializer().fields)
        scope = ScopeSerializer(data=request.query_params, context={"view": self})
        scope.is_valid(raise_exception=True)
        rows: Any = standings.board(self.league, **scope.validated_data).rows
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(StandingSerializer(page, many=True).data)


class SeasonSerializer(fields.StrictFields, serializers.ModelSerializer[Season]):
    name = fields.LineField(max_length=60)
    starts_on = fields.DayField()
    ends_on = fields.DayField()

    class Meta:
        model = Season
        fields = ["id", "name", "starts_on", "ends_on"]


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

    def perform_update(self, serializer: Any) -> None:
        season = serializer.instance or Season(league=self.league)
        details = {name: getattr(season, name) for name in ("name", "starts_on", "ends_on")}
        serializer.instance = leagues.save_season(
            season=season, **details | serializer.validated_data
        )

    perform_create = perform_update
