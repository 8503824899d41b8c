from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from games.competitions import entrants, entries, exports, permissions, runner, services, standings
from games.competitions import serializers as shapes
from games.models import Bot, Competition, Entrant
from league.common.api.resource import Resource
from league.common.responses import download
from league.common.spreadsheets import CONTENT_TYPES
from league.models import Account

_ZIP = "application/zip"


def _run_by(account: Account, competition: Competition) -> Competition:
    if not permissions.may_run(account, competition):
        raise PermissionDenied("Only the competition’s organiser can do this.")
    return competition


@extend_schema(tags=["competitions"])
class Competitions(
    Resource, mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin
):
    """Newest first. Deleting one deletes its entries, and the accounts that were made for it."""

    queryset = Competition.objects.all()

    def get_serializer_class(self) -> type[shapes.CompetitionSerializer]:
        is_list = self.action == "list"
        return shapes.CompetitionSerializer if is_list else shapes.CompetitionDetailSerializer

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A file is not rendered, so a client may ask for its type. Errors are still JSON.
        is_a_file = self.action in ("csv", "archive")
        return super().perform_content_negotiation(request, force or is_a_file)

    @extend_schema(request=shapes.CompetitionSettingsSerializer)
    def create(self, request: Request) -> Response:
        """For those who may upload bots."""
        if not permissions.may_create(self.organiser):
            raise PermissionDenied(services.WHO_MAY_CREATE)
        details = services.Details(**self.valid(shapes.CompetitionSettingsSerializer))
        competition = services.create(details, organiser=self.organiser)
        return Response(self.get_serializer(competition).data, HTTPStatus.CREATED)

    @extend_schema(request=shapes.CompetitionSettingsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """The rules and table size are fixed by the first upload, and all else by the deadline."""
        competition = self._to_run()
        given = shapes.CompetitionSettingsSerializer(competition, request.data, partial=True)
        given.is_valid(raise_exception=True)
        details = replace(services.Details.of(competition), **given.validated_data)
        services.edit(competition, details)
        return self.retrieve(request)

    def perform_destroy(self, instance: Competition) -> None:
        services.delete(self._to_run())

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def close(self, request: Request, pk: str) -> Response:
        """Freeze the entries now, and play the final."""
        services.close_now(self._to_run())
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        """Go on with a round that has stopped, because workers kept failing to play it."""
        runner.retry_stopped_round(self._to_run())
        return self.retrieve(request)

    @extend_schema(request=shapes.CompetitionLinkSerializer)
    @action(["post"], detail=True)
    def link(self, request: Request, pk: str) -> Response:
        """Replace, close or open the joining link."""
        competition, given = self._to_run(), self.valid(shapes.CompetitionLinkSerializer)
        if given["replace"]:
            services.replace_joining_link(competition)
        services.set_joining_open(competition, is_open=given["is_open"])
        return self.retrieve(request)

    @extend_schema(responses=shapes.PracticeHistorySerializer)
    @action(detail=True)
    def history(self, request: Request, pk: str) -> Response:
        """The figures of every practice round."""
        lines = standings.history(self.get_object())
        return Response(shapes.PracticeHistorySerializer({"lines": lines}).data)

    @extend_schema(responses={(200, "text/csv"): OpenApiTypes.BINARY})
    @action(detail=True)
    def csv(self, request: Request, pk: str) -> HttpResponse:
        """The standings, for a spreadsheet."""
        content = exports.standings_as_csv(self.get_object())
        return download(content, name=f"competition-{pk}.csv", content_type=CONTENT_TYPES["csv"])

    @extend_schema(responses={(200, _ZIP): OpenApiTypes.BINARY})
    @action(detail=True)
    def archive(self, request: Request, pk: str) -> HttpResponse:
        """Every entry's code, for the organiser."""
        content = exports.entries_as_zip(self._to_run())
        return download(content, name=f"competition-{pk}-entries.zip", content_type=_ZIP)

    def _to_run(self) -> Competition:
        return _run_by(self.organiser, self.get_object())


class InCompetition(Resource):
    @cached_property
    def competition(self) -> Competition:
        return get_object_or_404(Competition, pk=self.kwargs["competition_id"])


@extend_schema(tags=["competitions"])
class Entrants(InCompetition, mixins.ListModelMixin, mixins.DestroyModelMixin):
    """For the organiser. Deleting one removes them and their entry from the competition."""

    queryset = Entrant.objects.none()
    serializer_class = shapes.EntrantSerializer

    def get_queryset(self) -> QuerySet[Entrant]:
        competition = _run_by(self.organiser, self.competition)
        return competition.entrants.current().select_related("account")

    @extend_schema(
        request=shapes.EntrantNameSerializer, responses={201: shapes.EntrantTokenSerializer}
    )
    def create(self, request: Request, **path: str) -> Response:
        """Add an entrant, with an API token that can only enter this competition."""
        competition = _run_by(self.organiser, self.competition)
        entrant, token = entrants.add(competition, **self.valid(shapes.EntrantNameSerializer))
        added = shapes.EntrantTokenSerializer(entrant, context={"token": token})
        return Response(added.data, HTTPStatus.CREATED)

    @extend_schema(request=shapes.EntrantNameSerializer)
    def partial_update(self, request: Request, **path: str) -> Response:
        """Rename them."""
        entrants.rename(entrant := self.get_object(), **self.valid(shapes.EntrantNameSerializer))
        return Response(self.get_serializer(entrant).data)

    def perform_destroy(self, instance: Entrant) -> None:
        entrants.remove(instance)

    @extend_schema(request=None, responses=shapes.EntrantPasswordSerializer)
    @action(["post"], detail=True)
    def password(self, request: Request, **path: str) -> Response:
        """Give them a new password, which also revokes their tokens."""
        password = entrants.reset_password(entrant := self.get_object())
        return Response({"username": entrant.account.username, "password": password})

    @extend_schema(request=None, responses=shapes.EntrantTokenSerializer)
    @action(["post"], detail=True)
    def token(self, request: Request, **path: str) -> Response:
        """Replace the token that you gave them."""
        token = entrants.replace_token(entrant := self.get_object())
        return Response(shapes.EntrantTokenSerializer(entrant, context={"token": token}).data)


@extend_schema(tags=["competitions"])
class Entries(InCompetition, mixins.ListModelMixin, mixins.RetrieveModelMixin):
    """An entrant's own uploads, newest first. The organiser gets everyone's."""

    queryset = Bot.objects.none()

    def get_serializer_class(self) -> type[shapes.EntrySerializer]:
        return shapes.EntryDetailSerializer if self.action == "retrieve" else shapes.EntrySerializer

    def get_queryset(self) -> Any:
        if getattr(self, "swagger_fake_view", False):
            return self.queryset
        if permissions.may_run(self.organiser, self.competition):
            return entries.versions_of(*self.competition.entrants.current())
        return entries.versions_of(self._entrant())

    def get_object(self) -> entries.Version:
        for version in self.get_queryset():
            if version.bot.pk == int(self.kwargs["pk"]):
                return version  # type: ignore[no-any-return]
        raise Http404

    @extend_schema(request=shapes.EntrySourceSerializer)
    def create(self, request: Request, **path: str) -> Response:
        """Upload a new version, with an entrant's token. 409 past the deadline or the limit."""
        entrant = self._entrant()
        bot = entries.upload(entrant, **self.valid(shapes.EntrySourceSerializer))
        version = next(each for each in entries.versions_of(entrant) if each.bot == bot)
        return Response(self.get_serializer(version).data, HTTPStatus.CREATED)

    def _entrant(self) -> Entrant:
        if entrant := permissions.entrant_of(self.organiser, self.competition):
            return entrant
        raise PermissionDenied("This needs the token of one of this competition’s entrants.")
