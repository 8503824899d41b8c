from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from games.bots import ladder, permissions, registry, services, trials
from games.models import Bot
from league.common.api import fields
from league.common.api.resource import Resource
from league.common.errors import Refusal


class BotSerializer(serializers.ModelSerializer[Bot]):
    description = serializers.CharField(allow_blank=True)

    class Meta:
        model = Bot
        fields = ["name", "version", "kind", "description", "is_retired", "created_at"]


class BotDetailSerializer(BotSerializer):
    trial = serializers.SerializerMethodField(help_text="The tournament that is its trial.")
    failure = serializers.SerializerMethodField(
        help_text="If it forfeited in its trial, or was withdrawn from its ladder test."
    )

    class Meta(BotSerializer.Meta):
        fields = [*BotSerializer.Meta.fields, "trial", "failure"]

    def get_failure(self, bot: Bot) -> str | None:
        return trials.failures().get(bot.pk)

    def get_trial(self, bot: Bot) -> int | None:
        trial = trials.of(bot)
        return trial.pk if trial else None


class UploadSerializer(fields.StrictFields):
    name = fields.LineField(max_length=services.MAX_NAME)
    description = fields.LineField(required=False, allow_blank=True)
    source: Any = serializers.CharField(trim_whitespace=False, help_text="One Python file.")


class RetirementSerializer(fields.StrictFields):
    is_retired = serializers.BooleanField(help_text="For every version of it.")


_NAMED = OpenApiParameter("bot", str, "path", description="`NAME`, or `NAME@VERSION`.")


@extend_schema(tags=["bots"])
@extend_schema_view(retrieve=extend_schema(parameters=[_NAMED]))
class Bots(Resource, mixins.ListModelMixin, mixins.RetrieveModelMixin):
    """Every version of every bot."""

    queryset = Bot.objects.none()
    filterset_fields = ["name", "kind", "is_retired"]
    lookup_url_kwarg, lookup_value_regex = "bot", r"[-@\w]+"

    def get_serializer_class(self) -> type[BotSerializer]:
        return BotSerializer if self.action == "list" else BotDetailSerializer

    def get_queryset(self) -> QuerySet[Bot]:
        return registry.every_version()

    def get_object(self) -> Bot:
        try:
            return registry.named(self.kwargs["bot"])
        except Refusal:
            raise Http404 from None

    @extend_schema(request=UploadSerializer)
    def create(self, request: Request) -> Response:
        """Upload a bot, or a new version of yours, and queue its trial."""
        if not permissions.may_upload(self.organiser):
            raise PermissionDenied("The site’s operator chooses who may upload bots.")
        bot = services.upload(creator=self.organiser, **self.valid(UploadSerializer))
        return Response(self.get_serializer(bot).data, HTTPStatus.CREATED)

    @extend_schema(request=RetirementSerializer, parameters=[_NAMED])
    def partial_update(self, request: Request, bot: str) -> Response:
        """Retire a bot of yours, or bring it back."""
        if not permissions.is_author(self.organiser, self.get_object()):
            raise PermissionDenied
        services.set_retired(self.get_object(), **self.valid(RetirementSerializer))
        return self.retrieve(request)


class RungSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(source="standing.rank", allow_null=True)
    name = serializers.CharField(source="standing.who.name")
    version = serializers.IntegerField(source="standing.who.version")
    author = serializers.CharField(source="standing.who.creator", allow_null=True)
    note = serializers.CharField(
        source="standing.note", allow_blank=True, help_text="Why unranked."
    )
    deals = serializers.IntegerField(source="standing.deals")
    losses = serializers.IntegerField(source="standing.losses")
    interval = serializers.ListField(child=serializers.FloatField())
    tournaments = serializers.IntegerField()
    tournament_deals = serializers.IntegerField(source="record.deals")
    tournament_losses = serializers.IntegerField(source="record.losses")


@extend_schema(tags=["bots"])
class Ladder(Resource, mixins.ListModelMixin):
    """Every version, by its loss rate alone among three `steady`."""

    queryset = Bot.objects.none()
    serializer_class = RungSerializer

    def get_queryset(self) -> Any:
        return self.queryset if getattr(self, "swagger_fake_view", False) else ladder.rungs()
