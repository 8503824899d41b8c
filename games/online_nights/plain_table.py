"""An online table as a list of its players, for a TV that is too old to draw the card table."""

from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from engine import Card
from games.online_nights import screen_json
from games.online_nights.screen_state import ScreenState
from games.rooms.table_json import Payload
from league.common.template_tags import badge_of


class Row(NamedTuple):
    name: str
    hue: int
    badge: SafeString
    cards_held: int
    played: Card | None
    is_their_turn: bool
    has_got_away: bool
    has_lost: bool


def context(screen: ScreenState, now: float) -> dict[str, Any]:
    """From what any watcher is sent, so it holds no hidden card."""
    data = screen_json.of(screen, now)
    rows = _rows(data) if data.get("deal") else []
    return {"screen": data["night"], "rows": rows, "news": data.get("news", "")}


def _rows(table: Payload) -> list[Row]:
    # A trick that has ended is shown until the next one begins.
    played = dict(table["trick"] or (table["last_trick"] or {}).get("plays", []))
    people = [table["people"][pk] for pk in table["lineup"]]
    return [
        Row(
            name=person["name"],
            hue=person["hue"],
            badge=badge_of(person["hue"], person["initials"], person["picture"]),
            cards_held=table["hand_sizes"][seat],
            played=Card.parse(played[seat]) if seat in played else None,
            is_their_turn=seat == table["turn"],
            has_got_away=seat in table["got_away"],
            has_lost=seat == table["counted_loser"] and table["turn"] is None,
        )
        for seat, person in enumerate(people)
    ]
