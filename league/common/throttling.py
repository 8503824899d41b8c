"""Limits on how often one address may ask."""

from contextlib import suppress
from hashlib import sha256
from ipaddress import IPv6Address, ip_network
from math import ceil
from typing import NamedTuple

from django.http import HttpRequest

from league.common import counters


class Limit(NamedTuple):
    most: int
    minutes: int


# A thousand phones behind one router, if none can open a stream, poll 30,000 times a minute.
READS = Limit(60_000, minutes=1)
WRITES = Limit(3_000, minutes=1)
LOG_INS_A_NAME = Limit(10, minutes=15)
LOG_INS = Limit(100, minutes=15)


def count_request(request: HttpRequest) -> int:
    """The seconds that it must wait, if it is one too many."""
    return _count(READS if request.method in ("GET", "HEAD") else WRITES, _address_of(request))


def count_log_in(request: HttpRequest, username: str) -> int:
    """By name and address together, so that a stranger's guesses cannot lock an organiser out."""
    address = _address_of(request)
    return _count(LOG_INS_A_NAME, address, username) or _count(LOG_INS, address)


def forgive_log_ins(request: HttpRequest, username: str) -> None:
    counters.forget(_key(LOG_INS_A_NAME, _address_of(request), username))


def _count(limit: Limit, *who: str) -> int:
    so_far, seconds_left = counters.add(_key(limit, *who), 60 * limit.minutes)
    return 0 if so_far <= limit.most else max(ceil(seconds_left), 1)


def _key(limit: Limit, *who: str) -> str:
    return f"getaway-count-{sha256(repr((limit, who)).encode()).hexdigest()[:32]}"


def _address_of(request: HttpRequest) -> str:
    return household(request.META.get("REMOTE_ADDR", ""))


def household(address: str) -> str:
    with suppress(ValueError):
        # One household has a whole network of IPv6 addresses.
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address
