from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from league.common.errors import Refusal
from league.common.responses import go_back


class RefusalMiddleware(MiddlewareMixin):
    """Show a refused button press as a message on the page that it came from."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal) or request.method != "POST":
            return None
        messages.error(request, str(exception))
        return go_back(request, otherwise="home")
