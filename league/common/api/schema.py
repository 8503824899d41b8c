from typing import Any

from drf_spectacular import openapi
from drf_spectacular.utils import OpenApiResponse

from league.common.api.errors import ErrorsSerializer


class AutoSchema(openapi.AutoSchema):
    """Adds the shape of errors to every operation."""

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        errors = self._get_response_for_code(  # type: ignore[no-untyped-call]
            OpenApiResponse(ErrorsSerializer, "What was wrong."), "4XX"
        )
        return super()._get_response_bodies(direction) | {"4XX": errors}
