from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from django.db.models import Prefetch, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import Entry, Tournament
from games.tournaments import progress, secrecy, services
from games.tournaments.contest_api import CONTEST_FIELDS, ContestResource, PlanSerializer
from games.tournaments.results import Results
from games.tournaments.serializers import ProgressSerializer, ResultsSerializer
from league.common.api import fields
from league.common.api.lists import IdFilter


class TournamentSerializer(serializers.ModelSerializer[Tournament]):
    bots = serializers.ListField(child=serializers.CharField(), source="entries.all")
    rules = fields.RulesSerializer()
    starts_at = serializers.DateTimeField(source="due_at")
    verdict = serializers.SerializerMethodField(help_text="`better`, `worse` or `undecided`.")

    class Meta:
        model = Tournament
        fields = [
            *CONTEST_FIELDS,
            *("purpose", "schedule", "status", "failure", "verdict"),
            *("starts_at", "started_at", "ended_at"),
        ]

    def get_verdict(self, tournament: Tournament) -> str | None:
        return tournament.verdict or None


class TournamentDetailSerializer(TournamentSerializer):
    seed = serializers.SerializerMethodField(help_text="Once nothing can deal from it again.")
    progress = serializers.SerializerMethodField()

    class Meta(TournamentSerializer.Meta):
        fields = [*TournamentSerializer.Meta.fields, "seed", "progress"]

    def get_seed(self, tournament: Tournament) -> str | None:
        return secrecy.public_seed(tournament)

    @extend_schema_field(ProgressSerializer)
    def get_progress(self, tournament: Tournament) -> Any:
        return ProgressSerializer(progress.of(tournament)).data


class AgainSerializer(fields.StrictFields):
    without_withdrawn = serializers.BooleanField(required=False)


class TournamentFilter(filters.FilterSet):
    status = filters.ChoiceFilter(choices=Tournament.Status.choices)
    purpose = filters.ChoiceFilter(choices=Tournament.Purpose.choices)
    bot = filters.CharFilter("entries__bot__name", distinct=True)
    schedule = IdFilter()


@extend_schema(tags=["tournaments"])
class Tournaments(
    ContestResource, mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin
):
    """Newest first. Bots' trials and tests are listed only if `purpose` asks for them."""

    queryset = Tournament.objects.none()
    filterset_class = TournamentFilter

    def get_serializer_class(self) -> type[TournamentSerializer]:
        return TournamentSerializer if self.action == "list" else TournamentDetailSerializer

    def get_queryset(self) -> QuerySet[Tournament]:
        is_plain_list = self.action == "list" and not self.request.query_params.get("purpose")
        shown = Tournament.objects.for_listing() if is_plain_list else Tournament.objects.light()
        entries = Entry.objects.select_related("bot").defer("bot__source")
        return shown.order_by("-pk").prefetch_related(Prefetch("entries", entries))

    @extend_schema(request=PlanSerializer)
    def create(self, request: Request) -> Response:
        """Queue a round robin or a gauntlet, now or for later."""
        tournament = services.create(creator=self.organiser, **self.valid(PlanSerializer))
        return Response(self.get_serializer(tournament).data, HTTPStatus.CREATED)

    def perform_destroy(self, instance: Tournament) -> None:
        services.delete(self.contest_to_run())

    @extend_schema(responses=ResultsSerializer)
    @action(detail=True)
    def results(self, request: Request, pk: str) -> Response:
        """The figures so far."""
        return Response(ResultsSerializer(Results(self.get_object())).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def pause(self, request: Request, pk: str) -> Response:
        """The batches that are being played still count."""
        return self._change(services.pause)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def resume(self, request: Request, pk: str) -> Response:
        """Go on after a pause."""
        return self._change(services.resume)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop for good, and keep the results so far."""
        return self._change(services.cancel)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        """Go on after a failure."""
        return self._change(services.retry)

    @extend_schema(request=AgainSerializer, responses={201: TournamentDetailSerializer})
    @action(["post"], detail=True)
    def again(self, request: Request, pk: str) -> Response:
        """A new tournament, with the same seed and the same versions."""
        choices = self.valid(AgainSerializer)
        repeat = services.run_again(self.get_object(), creator=self.organiser, **choices)
        return Response(self.get_serializer(repeat).data, HTTPStatus.CREATED)

    def _change(self, change: Callable[[Tournament], None]) -> Response:
        change(self.contest_to_run())
        return self.retrieve(self.request)
