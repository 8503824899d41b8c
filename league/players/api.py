from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.viewsets import ModelViewSet

from league.access.api import InLeague
from league.common.api import fields
from league.common.errors import Refusal
from league.common.names import MAX_NAME_LENGTH, MAX_NICKNAME_LENGTH, Name, make_name, tidy
from league.models import Player
from league.players import services as players


class PlayerSerializer(fields.StrictFields, serializers.ModelSerializer[Player]):
    name = fields.LineField(max_length=MAX_NAME_LENGTH)
    nickname = fields.LineField(max_length=MAX_NICKNAME_LENGTH, required=False, allow_blank=True)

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
        given = serializer.validated_data
        added = players.add(
            league=self.league, names=[make_name(given["name"], given.get("nickname", ""))]
        )
        if added.known:
            known = added.known[0]
            raise Refusal(
                f"The league already has {known}, with the id {known.pk}. "
                "For a namesake, add a nickname.",
                field="name",
            )
        serializer.instance = added.new[0]
        self.perform_update(serializer)

    def perform_update(self, serializer: Any) -> None:
        now = vars(serializer.instance) | serializer.validated_data
        players.update(
            player=serializer.instance,
            name=make_name(now["name"], now["nickname"]),
            is_guest=now["is_guest"],
            is_retired=now["is_retired"],
        )

    def perform_destroy(self, instance: Player) -> None:
        players.delete(player=instance)
