"""Helpers that many views share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.contrib.auth.decorators import user_passes_test
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render, resolve_url
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme

from league.common import lan_address, public_address
from league.common.confirmation import Confirmed, NeedsConfirmation
from league.common.errors import Refusal

if TYPE_CHECKING:
    from league.models import Account

Row = TypeVar("Row", bound=Model)


def confirm(
    request: HttpRequest,
    *,
    question: str,
    warning: str,
    action: str,
    back: str,
    lesser_action: str = "",
) -> HttpResponse:
    """A confirmation page. Its buttons post `confirmed` to the same URL, as "all" or "less"."""
    texts = {"question": question, "warning": warning, "action": action}
    return render(request, "confirm.html", texts | {"lesser_action": lesser_action, "back": back})


def ask_first(
    request: HttpRequest, needed: NeedsConfirmation, *, question: str, action: str, back: str
) -> HttpResponse:
    """A page of a service's reasons. It posts to the same URL, for `confirmed_on_page` to read."""
    context = {"question": question, "reasons": needed.reasons, "action": action, "back": back}
    return render(request, "confirm.html", context)


def confirmed_on_page(request: HttpRequest) -> Confirmed:
    return request.POST.getlist("reason")


def download(content: bytes | str, *, name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, name)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def absolute(request: HttpRequest, path: str) -> str:
    """An address that works from other devices, even if this page was opened as localhost."""
    if request.is_secure() and public_address.status():
        return request.build_absolute_uri(path)  # it came through the tunnel, so that works
    address = (
        public_address.for_links()
        or settings.SITE_URL
        or lan_address.address_for(request.get_host())
    )
    return f"{address}{path}" if address else request.build_absolute_uri(path)


def go_back(request: HttpRequest, *, otherwise: Any, to_element: str = "") -> HttpResponse:
    url = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(url, allowed_hosts=request.get_host()):
        url = resolve_url(otherwise)
    return redirect(f"{url}#{to_element}" if to_element else url)


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """A refusal becomes the form's error, so that what was typed is kept."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))


def posted_to(request: HttpRequest, form: str) -> QueryDict | None:
    """The data for one of a page's several forms, if the hidden field `form` names it."""
    return request.POST if request.POST.get("form") == form else None


def chosen(rows: QuerySet[Row], pk: str | None) -> Row | None:
    """The row that a query parameter names, if one was given."""
    if not pk:
        return None
    if not (pk.isdecimal() and len(pk) < 19):
        raise Http404
    return get_object_or_404(rows, pk=int(pk))


def organiser(request: HttpRequest) -> "Account":
    """The logged-in account, for views behind `login_required`."""
    assert request.user.is_authenticated
    return request.user


def _is_the_operator(user: Any) -> bool:
    """Someone who has not logged in is sent to do that."""
    if user.is_authenticated and not user.is_superuser:
        raise PermissionDenied
    return bool(user.is_superuser)


operator_required = user_passes_test(_is_the_operator)


def number_in(fields: QueryDict, name: str) -> int | None:
    text = fields.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None
