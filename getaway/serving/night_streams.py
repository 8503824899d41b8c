"""An online night's event stream, which follows its viewer from table to table."""

import json
import logging

from django.db import Error, connection
from django.http import Http404, QueryDict
from django.utils import translation

from games.online_nights import screen_json, screen_state
from games.online_nights.screen_state import ScreenState, Viewer
from games.rooms import delays, moves, seat_cookie
from getaway.serving.asgi import Scope, Send, cookie, language_of
from getaway.serving.pubsub import Hub, Listener
from getaway.serving.room_streams import RoomStreams
from getaway.serving.streams import (
    SECONDS_A_HEARTBEAT,
    seconds_until,
    send_event,
    send_table,
    wait_for_updates,
)
from league.common.responses import number_in
from league.realtime import topics
from league.realtime.subscriptions import Priority
from league.realtime.topics import Versions

logger = logging.getLogger(__name__)

# A stream has no session to show who may see the league. So it only tells a viewer with no key
# when to fetch the screen, which goes through the usual permissions.
_FETCH_AGAIN = "null"


class NightStreams:
    def __init__(self, hub: Hub, rooms: RoomStreams) -> None:
        self._hub, self._rooms = hub, rooms

    async def send_screens(self, scope: Scope, listener: Listener, send: Send) -> None:
        """Send the screen whenever it changes. If this ends, the page polls, and so learns why."""
        # The signed ticket names the night. Nothing in the path is believed.
        page_topics = dict(listener.wanted)
        if (night := topics.night_among(page_topics)) is None:
            return
        stream = _StreamState(night, scope)
        try:
            # Send something at once, because the first read may have to wait for the engine.
            await send_event(send, "{}")
            while True:
                updates = await wait_for_updates(listener, stream.seconds_to_wait)
                if for_parts := {name: updates[name] for name in updates.keys() & page_topics}:
                    await send_event(send, json.dumps(for_parts))
                data = await self._rooms.executor_for(stream.room_code).run(stream.read, updates)
                await send_table(send, data)
                await self._hub.follow(listener, page_topics | stream.topics)
        except Http404:
            return
        except Error as error:
            logger.warning("An online night cannot reach the database: %s", error)
            await self._rooms.executor_for(stream.room_code).run(lambda: connection.close())


class _StreamState:
    """What one stream has been sent, and when it must next look."""

    def __init__(self, night: int, scope: Scope) -> None:
        query = QueryDict(scope["query_string"])
        key = cookie(scope, seat_cookie.NIGHT_NAME)
        self._night, self._viewer = night, Viewer(key, watches=number_in(query, "watch"))
        self._language = language_of(scope)
        self._versions: Versions = {}
        self._last_sent: ScreenState | None = None
        self.topics: dict[str, Priority] = {}
        self.room_code = ""
        self.seconds_to_wait: float = SECONDS_A_HEARTBEAT

    def read(self, updates: Versions) -> str:
        """The screen as JSON, or "" if it is unchanged. Even with no updates, a move may be due."""
        self._versions |= updates
        screen = screen_state.read(self._night, self._viewer, self._versions if updates else {})
        if self._last_sent and screen.is_before(self._last_sent):
            screen = screen_state.read(self._night, self._viewer, {})
        is_same, self._last_sent = screen == self._last_sent, screen
        self.topics, self.room_code = screen.topics, screen.room.code if screen.room else ""
        self._versions = {
            name: each for name, each in self._versions.items() if name in self.topics
        }
        now = delays.now()
        due = moves.next_due(screen.state, now).at if screen.state else now + SECONDS_A_HEARTBEAT
        self.seconds_to_wait = seconds_until(min(due, screen.moves_on_at(now)), now)
        if is_same:
            return ""
        if screen.key is None:
            return _FETCH_AGAIN
        with translation.override(self._language):
            return json.dumps(screen_json.of(screen, now))
