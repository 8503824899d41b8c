"""Announcing a .local name, by multicast DNS."""

import logging
import re

import zeroconf
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

logger = logging.getLogger(__name__)

MAX_NAME_NUMBER = 5
_SERVICE = "_http._tcp.local."


class LocalName:
    def __init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,39}", settings.LOCAL_NAME):
            raise ImproperlyConfigured(
                "GETAWAY_LOCAL_NAME must be up to 40 letters, digits and hyphens, or off."
            )
        self._responder: zeroconf.Zeroconf | None = None

    def announce(self, address: str, port: int) -> str:
        """Returns the name, if any. It gets a number if another Getaway has the plain one."""
        self.withdraw()
        wanted = settings.LOCAL_NAME
        if wanted == "off":
            return ""
        try:
            # Its sockets are tied to one address, so each new address needs a new responder.
            self._responder = zeroconf.Zeroconf(interfaces=[address])
            for name in (wanted, *(f"{wanted}-{n}" for n in range(2, MAX_NAME_NUMBER + 1))):
                if _claim(self._responder, name, address, port):
                    return f"{name}.local"
        except (OSError, zeroconf.Error) as error:
            logger.warning("Cannot announce the name %s.local: %r", wanted, error)
        return ""

    def withdraw(self) -> None:
        if self._responder:
            self._responder.close()
            self._responder = None


def _claim(responder: zeroconf.Zeroconf, name: str, address: str, port: int) -> bool:
    service = zeroconf.ServiceInfo(
        _SERVICE, f"{name}.{_SERVICE}", port, server=f"{name}.local.", parsed_addresses=[address]
    )
    try:
        responder.register_service(service)
    except zeroconf.NonUniqueNameException:
        return False
    return True
