from dataclasses import replace
from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework.viewsets import ModelViewSet

from league.access.api import InLeague
from league.common.api import fields
from league.common.names import Name, tidy
from league.models import Player
from league.players import services as players
from league.players.services import PlayerDetails


class PlayerSerializer(fields.DetailsSerializer):
    class Meta:
        model = Player
        fields = ["id", "name", "nickname", "is_guest", "is_retired"]


class PlayerFilter(filters.FilterSet):
    name = filters.CharFilter(method="named", help_text="Any part of a name or nickname.")
    is_guest = filters.BooleanFilter()
    is_retired = filters.BooleanFilter()

    def named(self, rows: QuerySet[Player], name: str, text: str) -> QuerySet[Player]:
        return rows.filter(key__contains=Name(tidy(text)).key)


@extend_schema(tags=["players"])
class Players(InLeague, ModelViewSet[Player]):
    """A league's people. One who has played can be retired, but not deleted."""

    queryset = Player.objects.none()
    serializer_class = PlayerSerializer
    filterset_class = PlayerFilter

    def get_queryset(self) -> QuerySet[Player]:
        return self.league.players.people()

    def perform_create(self, serializer: Any) -> None:
        details = PlayerDetails(**serializer.validated_data)
        serializer.instance = players.create(league=self.league, details=details)

    def perform_update(self, serializer: Any) -> None:
        details = replace(PlayerDetails.of(serializer.instance), **serializer.validated_data)
        players.update(player=serializer.instance, details=details)

    def perform_destroy(self, instance: Player) -> None:
        players.delete(player=instance)
