"""Following the address that the router gives this computer."""

import logging
import os
import time
from contextlib import AbstractContextManager
from dataclasses import replace

from django.conf import settings

from getaway import network
from getaway.lan.mdns import LocalName
from getaway.lan.periodic_thread import repeating
from league.common import lan_address
from league.models import Night
from league.nights.changing import changing

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 10


class AddressWatcher:
    def __init__(self, port: int) -> None:
        self._port, self._name = port, LocalName()
        self._announced: str | None = None
        self._named = ""

    def review(self) -> None:
        number = network.lan_address()
        if number != self._announced:
            self._named = ""
            self.note(number)  # announcing takes a second or two
            self._name.withdraw()
            if number and (name := self._name.announce(number, self._port)):
                self._named = f"http://{name}:{self._port}"
            self._announced = number
        self.note(number)

    def note(self, number: str | None) -> None:
        """What was stored may be from the last run, so a change between runs is noticed too."""
        before = lan_address.stored()
        address = f"http://{number}:{self._port}" if number else before.address
        now = replace(before, address=address, is_connected=bool(number), named=self._named)
        if before.address and address != before.address:
            logger.warning("The address has changed from %s to %s/", before.address, address)
            is_back = before.has_just_moved and address == before.previous
            now = replace(now, previous="" if is_back else before.address, moved_at=time.time())
        if now != before:
            lan_address.store(now)
            _refresh_pages()

    def end(self) -> None:
        self._name.withdraw()


def open_to_home_network(port: int) -> AbstractContextManager[None]:
    """Links carry the computer's address from now on, and follow it inside the context."""
    follower = AddressWatcher(port)
    follower.note(network.lan_address())
    # The first for the processes that this one starts, and the others for itself.
    os.environ["GETAWAY_IS_AT_HOME"] = "1"
    settings.IS_AT_HOME, settings.ALLOWED_HOSTS = True, ["*"]
    return repeating(follower.review, seconds=SECONDS_BETWEEN_LOOKS, at_end=follower.end)


def _refresh_pages() -> None:
    """The host's page shows the notice, and the TV its new codes."""
    for night in Night.objects.filter(status=Night.Status.OPEN):
        with changing(night):
            pass
