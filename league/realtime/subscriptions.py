"""A page that may show something hands its reader a ticket to hear when that changes."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from enum import IntEnum

from django.core import signing

# Access that is taken away stops even the word that something has changed, after this long.
LASTS = timedelta(days=1)
MOST_A_PAGE = 8

_SALT = "getaway.news"


class Priority(IntEnum):
    """Who is told first, when a topic has more listeners than could be served at once."""

    # Other tables' results, on a phone.
    CALM = 0
    USUAL = 1
    # The host and the TV, who are few.
    FIRST = 2


def sign(topics: Iterable[str], urgency: Priority) -> str:
    return signing.dumps([urgency, *topics], salt=_SALT, compress=True)


def verify(tickets: list[str]) -> Mapping[str, Priority]:
    """Empty unless all are good."""
    wanted: dict[str, Priority] = {}
    try:
        for ticket in tickets[:MOST_A_PAGE]:
            urgency, *topics = signing.loads(ticket, salt=_SALT, max_age=LASTS)
            wanted |= {
                name: max(Priority(urgency), wanted.get(name, Priority.CALM)) for name in topics
            }
    except signing.BadSignature:
        return {}
    return wanted
