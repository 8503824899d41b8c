"""Limits on how often one address may ask. They are counted in the site's memory."""

import time
from contextlib import suppress
from hashlib import sha256
from ipaddress import IPv6Address, ip_network
from math import ceil
from threading import Lock
from typing import NamedTuple

from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest


class Limit(NamedTuple):
    most: int
    minutes: int


# 200 phones behind one router poll 6,000 times a minute.
READS = Limit(15_000, minutes=1)
WRITES = Limit(3_000, minutes=1)
LOG_INS_A_NAME = Limit(10, minutes=15)
LOG_INS = Limit(100, minutes=15)

# Apart from the pages' cache, whose comings and goings would push counts out.
counts = LocMemCache("counts", {"OPTIONS": {"MAX_ENTRIES": 100_000}})
_counting = Lock()


def count_request(request: HttpRequest) -> int:
    """The seconds that it must wait, if it is one too many."""
    return _count(READS if request.method in ("GET", "HEAD") else WRITES, _address_of(request))


def count_log_in(request: HttpRequest, username: str) -> int:
    """By name and address together, so that a stranger's guesses cannot lock an organiser out."""
    address = _address_of(request)
    return _count(LOG_INS_A_NAME, address, username) or _count(LOG_INS, address)


def forgive_log_ins(request: HttpRequest, username: str) -> None:
    counts.delete(_key(LOG_INS_A_NAME, _address_of(request), username))


def _count(limit: Limit, *who: str) -> int:
    key, now = _key(limit, *who), time.time()
    with _counting:
        so_far, ends_at = counts.get(key, (0, now + 60 * limit.minutes))
        counts.set(key, (so_far + 1, ends_at), ends_at - now)
    return 0 if so_far < limit.most else max(ceil(ends_at - now), 1)


def _key(limit: Limit, *who: str) -> str:
    return sha256(repr((limit, who)).encode()).hexdigest()


def _address_of(request: HttpRequest) -> str:
    address: str = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        # One household has a whole network of IPv6 addresses.
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address
