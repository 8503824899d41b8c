"""Limits on how often one address may ask. They are counted in the site's memory."""

import time
from contextlib import suppress
from ipaddress import IPv6Address, ip_network
from math import ceil

from django.http import HttpRequest
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

# 200 phones behind one router poll 6,000 times a minute.
READS = parse("15000/minute")
WRITES = parse("3000/minute")
LOG_INS_A_NAME = parse("10/15 minutes")
LOG_INS = parse("100/15 minutes")

storage = MemoryStorage()
_limiter = FixedWindowRateLimiter(storage)


def count_request(request: HttpRequest) -> int:
    """The seconds that it must wait, if it is one too many."""
    return _count(READS if request.method in ("GET", "HEAD") else WRITES, _address_of(request))


def count_log_in(request: HttpRequest, username: str) -> int:
    """By name and address together, so that a stranger's guesses cannot lock an organiser out."""
    address = _address_of(request)
    return _count(LOG_INS_A_NAME, address, username) or _count(LOG_INS, address)


def forgive_log_ins(request: HttpRequest, username: str) -> None:
    _limiter.clear(LOG_INS_A_NAME, _address_of(request), username)


def _count(limit: RateLimitItem, *who: str) -> int:
    if _limiter.hit(limit, *who):
        return 0
    return max(ceil(_limiter.get_window_stats(limit, *who).reset_time - time.time()), 1)


def _address_of(request: HttpRequest) -> str:
    address: str = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        # One household has a whole network of IPv6 addresses.
        return str(IPv6Address(address).ipv4_mapped or ip_network(f"{address}/64", strict=False))
    return address
