"""Base viewsets and fields for the API under a league, with the same permissions as its pages."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from league.accounts.access import permissions as access
from league.common.api.resource import Resource
from league.common.errors import Refusal
from league.models import League, Night, Table


class InLeague(Resource):
    league: League
    # The actions that only hosts may call, even with GET.
    for_hosts: tuple[str, ...] = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "slug" not in kwargs:
            return
        if request.method in SAFE_METHODS and self.action not in self.for_hosts:
            self.league = access.league_to_see(request, kwargs["slug"])
        else:
            self.league = get_object_or_404(
                League.objects.run_by(self.organiser), slug=kwargs["slug"]
            )

    @cached_property
    def is_host(self) -> bool:
        return access.host_of(self.request, self.league) is not None


class InNight(InLeague):
    night: Night

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.night = get_object_or_404(self.league.nights, pk=kwargs["night_id"])


def table_at(night: Night, number: int | None) -> Table | None:
    if number is None:
        return None
    if table := night.tables.filter(number=number).first():
        return table
    raise Refusal(f"This night has no table {number}.", field="table")


@extend_schema_field({"type": "integer"})
class RowField(serializers.SlugRelatedField[Any]):
    """A row of the league or night in the address, by its id or number."""

    default_error_messages = {
        "does_not_exist": "There is no such one here.",
        "invalid": "Give a whole number.",
    }

    def __init__(self, slug_field: str = "pk", **options: Any) -> None:
        super().__init__(slug_field, **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data) if type(data) is int else self.fail("invalid")


class PlayerField(RowField):
    def get_queryset(self) -> QuerySet[Any]:
        players: QuerySet[Any] = self.context["view"].league.players.people()
        return players


class NightField(RowField):
    def get_queryset(self) -> QuerySet[Any]:
        nights: QuerySet[Any] = self.context["view"].league.nights.all()
        return nights


class SeasonField(RowField):
    def get_queryset(self) -> QuerySet[Any]:
        seasons: QuerySet[Any] = self.context["view"].league.seasons.all()
        return seasons


def players_field(*, most: int, **options: Any) -> serializers.ListField:
    return _LengthCheckedFirstList(child=PlayerField(), max_length=most, **options)


class _LengthCheckedFirstList(serializers.ListField):
    def run_child_validation(self, data: Any) -> Any:
        # DRF checks the length only after it has made a query for each item.
        if self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().run_child_validation(data)
