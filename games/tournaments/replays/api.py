import json
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers

from games.bots import permissions
from games.models import Replay, Tournament
from games.tournaments import secrecy
from league.common.api.resource import Resource


class ReplaySerializer(serializers.ModelSerializer[Replay]):
    loser = serializers.CharField()

    class Meta:
        model = Replay
        fields = ["number", "loser", "fault"]


class ReplayDetailSerializer(ReplaySerializer):
    record = serializers.SerializerMethodField(help_text="A deal record, as `verify` reads it.")
    events = serializers.ListField(
        child=serializers.DictField(), source="history", help_text="As in the bot protocol."
    )
    error_output = serializers.SerializerMethodField(
        help_text="What the loser printed, for its author."
    )
    view = serializers.SerializerMethodField(
        help_text="Of a forfeit, for the same. `rerun` reads it."
    )

    class Meta(ReplaySerializer.Meta):
        fields = [*ReplaySerializer.Meta.fields, "record", "events", "error_output", "view"]

    def get_record(self, replay: Replay) -> dict[str, Any]:
        return dict(json.loads(replay.record))

    def get_error_output(self, replay: Replay) -> str | None:
        return replay.error_output if self._is_for_its_author(replay) else None

    def get_view(self, replay: Replay) -> str | None:
        return replay.transcript if replay.fault and self._is_for_its_author(replay) else None

    def _is_for_its_author(self, replay: Replay) -> bool:
        return permissions.is_author(self.context["request"].user, replay.loser.bot)


class ReplayFilter(filters.FilterSet):
    loser = filters.CharFilter("loser__bot__name")
    is_forfeit = filters.BooleanFilter(method="forfeited")

    def forfeited(self, rows: QuerySet[Replay], name: str, wanted: bool) -> QuerySet[Replay]:
        return rows.exclude(fault="") if wanted else rows.filter(fault="")


@extend_schema(tags=["replays"])
class Replays(Resource, mixins.ListModelMixin, mixins.RetrieveModelMixin):
    """The deals of a tournament that are kept: a sample, and each bot's first losses and forfeits.

    While a schedule has the same seed, only the tournament's creator and the operator get any.
    """

    queryset = Replay.objects.none()
    filterset_class = ReplayFilter
    lookup_field = "number"

    def get_serializer_class(self) -> type[ReplaySerializer]:
        return ReplaySerializer if self.action == "list" else ReplayDetailSerializer

    def get_queryset(self) -> QuerySet[Replay]:
        tournament = get_object_or_404(Tournament.objects.light(), pk=self.kwargs["tournament_id"])
        replays = secrecy.replays_for(self.request.user).filter(tournament=tournament)
        return replays.select_related("loser__bot").defer("loser__bot__source")
