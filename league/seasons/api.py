from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework.viewsets import ModelViewSet

from league.access.api import InLeague
from league.common.api import fields
from league.models import Season
from league.seasons import services as seasons
from league.seasons.services import SeasonDetails


class SeasonSerializer(fields.DetailsSerializer):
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

    def perform_create(self, serializer: Any) -> None:
        details = SeasonDetails(**serializer.validated_data)
        serializer.instance = seasons.save(season=Season(league=self.league), details=details)

    def perform_update(self, serializer: Any) -> None:
        details = replace(SeasonDetails.of(serializer.instance), **serializer.validated_data)
        seasons.save(season=serializer.instance, details=details)
