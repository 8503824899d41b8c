"""The parts of a page that `live.js` fetches again when their topics change."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from django.forms.utils import flatatt
from django.http import HttpRequest
from django.utils.safestring import SafeString

from league.realtime import subscriptions
from league.realtime.subscriptions import Priority
from league.realtime.topics import Versions


@dataclass(frozen=True)
class Part:
    """In a template, the attributes of its element. Others marked `data-part` are swapped too."""

    name: str
    versions: Versions
    urgency: Priority = Priority.USUAL
    # What its ticket covers, for a part with others inside it. Those then need none.
    hears: Collection[str] | None = None
    # Seconds between fetches: at least, so that a run of news is merged, and at most.
    rests: float = 0
    expires: float = 0
    # Where it is fetched, if not from its page's own address.
    source: str = ""

    def __str__(self) -> SafeString:
        topics = self.versions if self.hears is None else self.hears
        return flatatt(
            {
                "data-part": self.name,
                "data-versions": json.dumps(self.versions),
                "data-ticket": subscriptions.sign(topics, self.urgency) if topics else None,
                "data-rests": self.rests or None,
                "data-expires": self.expires or None,
                "data-source": self.source or None,
            }
        )


def requested_part(request: HttpRequest) -> str:
    """The name of the one part that is wanted, or nothing for the whole page."""
    return request.headers.get("Live-Part", "")


def heard_by(request: HttpRequest) -> str:
    """The latest versions of that part that the page knows of. It is the page's word alone."""
    return request.headers.get("Live-Heard", "")
