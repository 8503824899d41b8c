"""Every error of the API, in one shape."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.http import Http404, JsonResponse
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from league.common.confirmation import NeedsConfirmation
from league.common.errors import Refusal


class ErrorSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(allow_null=True, help_text="Such as `loser` or `players.2`.")
    code = serializers.CharField()
    message = serializers.CharField()


class ErrorsSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {"errors": ErrorSerializer(many=True)}  # a serializer has `errors` of its own


class Conflict(exceptions.APIException):
    status_code = HTTPStatus.CONFLICT
    default_code = "conflict"


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, NeedsConfirmation):
        hint = 'To go ahead anyway, send {"confirmed": true}.'
        error = Conflict(
            [exceptions.ErrorDetail(f"{each.message} {hint}", each.code) for each in error.reasons]
        )
    elif isinstance(error, Refusal):
        named = error.field and exceptions.ValidationError({error.field: str(error)})
        error = named or Conflict(str(error))
    elif isinstance(error, Http404):
        error = exceptions.NotFound()  # the same words for what is private and what is not there
    elif isinstance(error, exceptions.UnsupportedMediaType):
        wanted = context["request"].parsers[0].media_type
        error = exceptions.UnsupportedMediaType("", f"Send it as Content-Type: {wanted}.")
    response = exception_handler(error, context)
    if response:
        response.data = {"errors": list(_flatten(response.data, path=()))}
    return response


def plain(status: HTTPStatus, message: str) -> JsonResponse:
    """The same shape, for an error that happens outside the API's views."""
    error = {"field": None, "code": status.name.lower(), "message": message}
    return JsonResponse({"errors": [error]}, status=status)


def _flatten(detail: Any, path: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            is_field = key not in ("detail", "non_field_errors")
            yield from _flatten(inner, (*path, str(key)) if is_field else path)
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield {"field": ".".join(path) or None, "code": detail.code, "message": str(detail)}
