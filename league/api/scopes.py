"""Who may use an address under a league: the same checks as for its pages."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.exceptions import NotAuthenticated
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.viewsets import GenericViewSet

from league.errors import Refusal
from league.models import Account, League, Night, Table
from league.views import access

ID = r"[0-9]{1,18}"
UUID = r"[-0-9a-fA-F]{32,36}"


class Resource(GenericViewSet[Any]):
    """Anyone may read, and any organiser write, unless a subclass asks for more."""

    lookup_value_regex = ID
    filterset_class: Any = None
    http_method_names = ["get", "post", "patch", "delete", "head"]

    @property
    def organiser(self) -> Account:
        if not isinstance(self.request.user, Account):
            raise NotAuthenticated
        return self.request.user

    def valid(self, serializer: Any = None) -> dict[str, Any]:
        """The request's body, checked."""
        made = (serializer or self.get_serializer_class())(
            data=self.request.data, context=self.get_serializer_context()
        )
        made.is_valid(raise_exception=True)
        return dict(made.validated_data)


class InLeague(Resource):
    league: League
    # The actions that viewers may not even read.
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
