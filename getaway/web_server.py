import gc
import socket
import sys
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.channel import HTTPChannel
from waitress.server import create_server

from getaway.guards import MAX_IMPORT_BYTES

SHORTEST_KEY = 50


class PatientChannel(HTTPChannel):
    def handle_write(self) -> None:
        """Wait for a thread that is sending. Waitress would spin, and slow that very thread."""
        with self.outbuf_lock:
            super().handle_write()


def create(listener: socket.socket) -> Any:
    if settings.IS_HTTPS:
        _check_is_fit_for_the_internet()
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=8,
        # Every phone keeps a few idle connections open.
        connection_limit=900,
        asyncore_use_poll=True,
        max_request_body_size=MAX_IMPORT_BYTES,
        **_behind_a_proxy(),
    )
    server.channel_class = PatientChannel
    # Load every view now, and spare the collector from going through all that again and again.
    reverse("home")
    gc.freeze()
    # The commands' rarer collections would each stop every request for a tenth of a second.
    gc.set_threshold(3_000)
    # A thread waits this long for its turn after every query, and recording a deal makes dozens.
    sys.setswitchinterval(0.001)
    return server


def _check_is_fit_for_the_internet() -> None:
    if not settings.PROXY:
        raise CommandError(
            "Getaway has no HTTPS of its own. With an https:// GETAWAY_URL, "
            "set GETAWAY_PROXY to the address of the proxy in front of it."
        )
    if len(settings.SECRET_KEY) < SHORTEST_KEY:
        raise CommandError(f"GETAWAY_SECRET_KEY needs {SHORTEST_KEY} random characters or more.")


def _behind_a_proxy() -> dict[str, Any]:
    if not settings.PROXY:
        return {}
    return {
        "trusted_proxy": settings.PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
        # For what does not say, such as a health check, which would otherwise be redirected.
        "url_scheme": "https" if settings.IS_HTTPS else "http",
    }
