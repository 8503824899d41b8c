"""Keeps the tunnel open for as long as `serve` runs and the operator wants it."""

import logging
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings
from filelock import Timeout

from getaway import data_folder, network
from getaway.lan.address import refresh_pages
from getaway.lan.periodic_thread import repeating
from getaway.tunnel import probe, tailscale
from getaway.tunnel.problems import ADVICE, Problem, TunnelError
from league.common import public_address
from league.common.public_address import TunnelStatus

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_POLLS = 0.5
SECONDS_BETWEEN_RETRIES = 10
SECONDS_BETWEEN_CHECKS = 60


class TunnelManager:
    def __init__(self, port: int) -> None:
        self._port = port
        self._funnel: tailscale.Funnel | None = None
        self._computer_name = ""
        self._asked_at: float | None = None
        self._next_check = 0.0
        # From before a restart, so that links keep their address while the tunnel opens again.
        self._status = public_address.stored_status()

    def poll(self) -> None:
        choices = public_address.choices()
        if not choices.wants_tunnel:
            self.close()
            self._publish(TunnelStatus())
        elif choices.asked_at != self._asked_at or self._is_check_due():
            self._asked_at = choices.asked_at
            self._publish(replace(self._check(), asked_at=choices.asked_at))
            wait = SECONDS_BETWEEN_RETRIES if self._status.problem else SECONDS_BETWEEN_CHECKS
            self._next_check = time.monotonic() + wait

    def close(self) -> None:
        if self._funnel:
            self._funnel.stop()
            self._funnel = None

    def _is_check_due(self) -> bool:
        has_dropped = self._status.is_reachable and self._funnel and self._funnel.has_ended
        return bool(has_dropped) or time.monotonic() >= self._next_check

    def _check(self) -> TunnelStatus:
        # Kept if Tailscale only fails to report, so that visitors are not refused meanwhile.
        address = self._status.address
        try:
            address = self._open()
            if address != self._status.address:
                self._publish(TunnelStatus(address))  # or the site would refuse the probe
            probe.check(address)
        except TunnelError as error:
            is_reachable = error.problem == Problem.NO_LIVE_UPDATES
            return TunnelStatus(address, is_reachable, error.problem, error.detail)
        except OSError as error:
            return TunnelStatus(address, problem=Problem.UNKNOWN, detail=str(error))
        return TunnelStatus(address, is_reachable=True)

    def _open(self) -> str:
        name = tailscale.computer_name()
        if self._funnel is None or self._funnel.has_ended or name != self._computer_name:
            self.close()
            self._funnel, self._computer_name = tailscale.Funnel(self._port), name
        return self._funnel.address()

    def _publish(self, status: TunnelStatus) -> None:
        before = self._status
        if status == before:
            return
        public_address.store_status(status)
        self._status = status
        if status.problem and status.problem != before.problem:
            logger.warning("Family abroad: %s.", ADVICE[Problem(status.problem)].title)
        if status.is_reachable != before.is_reachable:
            refresh_pages()


@contextmanager
def running() -> Iterator[socket.socket | None]:
    """Inside the context, the operator can open the tunnel. Gives the socket that it leads to.

    The socket is the tunnel's own, so that no header is needed to tell its visitors from others.
    There is none if the site has HTTPS already, or another `serve` of this site has the tunnel.
    """
    lock = data_folder.lock("tunnel")
    try:
        is_available = not settings.IS_HTTPS and lock.acquire(blocking=False)
    except Timeout:
        is_available = False
    if not is_available:
        yield None
        return
    tailscale.end_leftover_funnel()
    listener = network.listen(0, lan=False)
    # Child processes read the variable. This process has already loaded its settings.
    settings.TUNNEL_PORT = listener.getsockname()[1]
    os.environ["GETAWAY_TUNNEL_PORT"] = str(settings.TUNNEL_PORT)
    manager = TunnelManager(settings.TUNNEL_PORT)
    try:
        with repeating(manager.poll, seconds=SECONDS_BETWEEN_POLLS, at_end=manager.close):
            yield listener
    finally:
        lock.release()
