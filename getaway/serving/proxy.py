"""Finding the client's address and scheme behind a reverse proxy."""

import asyncio
import logging
import socket
import time
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network

from django.conf import settings
from django.core.management import CommandError

from getaway.serving.asgi import Scope, header

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LOOK_UPS = 10


def networks() -> list[IPv4Network | IPv6Network]:
    """The trusted proxies, from the addresses, networks and host names in GETAWAY_PROXY."""
    found = []
    for entry in settings.PROXY.replace("*", "0.0.0.0/0 ::/0").replace(",", " ").split():
        try:
            found.append(ip_network(entry, strict=False))
        except ValueError:
            found += [ip_network(address) for address in _addresses_of(entry)]
    return found


def _addresses_of(name: str) -> set[str]:
    try:
        return {str(details[4][0]) for details in socket.getaddrinfo(name, None)}
    except (OSError, UnicodeError):
        raise CommandError(
            f"GETAWAY_PROXY names {name}, which is not an address, a network or a known host."
        ) from None


class Proxy:
    def __init__(self) -> None:
        self._networks, self._looked_up_at = networks(), time.monotonic()
        self._has_warned = False

    async def identify_visitor(self, scope: Scope) -> None:
        # The default for a request with no proxy headers, so that a health check is not redirected.
        scope["scheme"] = "https" if settings.IS_HTTPS else "http"
        # Anything before the last entry is only what the visitor claimed.
        visitor = header(scope, b"x-forwarded-for").rpartition(",")[2].strip()
        if visitor and scope["client"] and await self._is_trusted(scope["client"][0]):
            scope["client"] = (visitor, 0)
            if (scheme := header(scope, b"x-forwarded-proto")) in ("http", "https"):
                scope["scheme"] = scheme

    async def _is_trusted(self, peer: str) -> bool:
        may_look_up = time.monotonic() > self._looked_up_at + _SECONDS_BETWEEN_LOOK_UPS
        if may_look_up and not self._is_listed(peer):
            # A container that restarts has a new address.
            self._looked_up_at = time.monotonic()
            with suppress(CommandError):
                self._networks = await asyncio.to_thread(networks)
        if not (self._is_listed(peer) or self._has_warned):
            self._has_warned = True
            logger.warning(
                "%s forwards requests, but GETAWAY_PROXY does not name it. "
                "So all its visitors share one rate limit.",
                peer,
            )
        return self._is_listed(peer)

    def _is_listed(self, peer: str) -> bool:
        return any(ip_address(peer) in network for network in self._networks)
