from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.viewsets import ModelViewSet

from league.access.api import InLeague
from league.common.api import fields
from league.leagues import services as leagues
from league.models import Season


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
