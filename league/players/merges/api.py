from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins

from league.accounts.access.viewsets import InLeague, PlayerField
from league.common.api import fields
from league.models import Merge
from league.players.merges import services as merges


class MergeSerializer(fields.DetailsSerializer):
    source: Any = PlayerField(help_text="Kept as another name for the target.")
    target = PlayerField(help_text="Gets the results.")

    class Meta:
        model = Merge
        fields = ["id", "made_at", "source", "target"]


@extend_schema(tags=["players"])
class Merges(InLeague, mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin):
    """Two entries that were one person. Deleting a merge undoes it."""

    queryset = Merge.objects.none()
    serializer_class = MergeSerializer
    for_hosts = ("list",)

    def get_queryset(self) -> QuerySet[Merge]:
        made = Merge.objects.filter(source__league=self.league)
        return made.select_related("source", "target").order_by("pk")

    def perform_create(self, serializer: Any) -> None:
        serializer.instance = merges.merge(**serializer.validated_data)

    def perform_destroy(self, instance: Merge) -> None:
        merges.undo(merge=instance)
