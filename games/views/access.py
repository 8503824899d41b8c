from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from games.models import Contest
from games.services import tournaments

Kind = TypeVar("Kind", bound=Contest)


def contest_to_run(request: HttpRequest, kind: type[Kind], pk: int) -> Kind:
    contest = get_object_or_404(kind, pk=pk)
    if not tournaments.may_run(request.user, contest):
        raise PermissionDenied
    return contest
