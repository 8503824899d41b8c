"""Limits on how often one address may ask."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from ipaddress import IPv6Address, ip_network
from math import ceil
from time import monotonic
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
_A_BATCH = 10


def count_request(request: HttpRequest) -> int:
    """The seconds that it must wait, if it is one too many."""
    address = _address_of(request)
    # A hall of card tables makes a hundred moves a second.
    if request.method in ("GET", "HEAD") or request.path_info.endswith("/moves/"):
        return _count_read(address)
    return _count(WRITES, address)


def count_for(request: HttpRequest, limit: Limit, *, count: int = 1) -> int:
    """Likewise, for a limit that a feature keeps. With a count of nought, it only looks."""
    return _count(limit, _address_of(request), count=count)


def count_log_in(request: HttpRequest, username: str) -> int:
    """By name and address together, so that a stranger's guesses cannot lock an organiser out."""
    address = _address_of(request)
    return _count(LOG_INS_A_NAME, address, username) or _count(LOG_INS, address)


def forgive_log_ins(request: HttpRequest, username: str) -> None:
    counters.forget(_key(LOG_INS_A_NAME, _address_of(request), username))


@dataclass
class _Second:
    reads: int = 0
    wait: int = 0


@lru_cache(maxsize=1024)
def _second(address: str, second: int) -> _Second:
    return _Second()


def _count_read(address: str) -> int:
    """In a second with many, they are counted ahead in tens, to spare the rest a trip to Redis."""
    now = _second(address, int(monotonic()))
    earlier, now.reads = now.reads, now.reads + 1
    batch = 1 if earlier < _A_BATCH else _A_BATCH
    if earlier % batch == 0:
        now.wait = _count(READS, address, count=batch)
    return now.wait


def _count(limit: Limit, *who: str, count: int = 1) -> int:
    so_far, seconds_left = counters.add(_key(limit, *who), 60 * limit.minutes, count)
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
