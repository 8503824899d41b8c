"""A room's event stream, which carries the whole table as one seat sees it.

If each page fetched the table after each card, a move would cost five requests instead of one.
"""

import json
import logging
from collections import Counter
from typing import Any

from django.db import Error, connection
from django.http import Http404
from django.utils import translation

from games.rooms import delays, moves, room_cache, seat_cookie, table_json
from games.rooms.access import TableIsLocked
from games.rooms.room_state import RoomState
from getaway.serving.asgi import Scope, Send, cookie, language_of
from getaway.serving.executor import Executor
from getaway.serving.pubsub import Listener
from getaway.serving.streams import (
    SECONDS_A_HEARTBEAT,
    seconds_until,
    send_event,
    send_table,
    wait_for_updates,
)
from league.realtime.topics import Versions

logger = logging.getLogger(__name__)

# Streams for people without a seat, for each room and process. Further watchers poll instead.
MAX_WATCHERS = 25


class RoomStreams:
    """Runs each room's moves and streams on one thread, so that its seats share cached state."""

    def __init__(self, django: Any) -> None:
        # While one thread waits for PostgreSQL, another can work. SQLite has only one writer.
        threads = 4 if connection.vendor == "postgresql" else 1
        self._executors = [Executor(django, "rooms") for _ in range(threads)]
        self._watchers: Counter[str] = Counter()

    def executor_for(self, code: str) -> Executor:
        return self._executors[hash(code) % len(self._executors)]

    async def send_tables(self, scope: Scope, listener: Listener, send: Send) -> None:
        """Send the table whenever it changes. If this ends, the page polls, and so learns why."""
        code = room_code_in(scope)
        if room_cache.in_room(code) not in listener.wanted:
            return
        viewer, executor = _Viewer(code, scope), self.executor_for(code)
        is_counted = False
        try:
            # Send something at once, because the first read may have to wait for the engine.
            await send_event(send, "{}")
            # Any other topics are those of the page's live parts.
            own_topics = await executor.run(room_cache.topics_of, code)
            while True:
                updates = await wait_for_updates(listener, viewer.seconds_to_wait)
                if for_parts := {name: updates[name] for name in updates.keys() - own_topics}:
                    await send_event(send, json.dumps(for_parts))
                table = await executor.run(viewer.read_table, updates)
                if viewer.is_watcher and not is_counted:
                    is_counted = True
                    self._watchers[code] += 1
                    if self._watchers[code] > MAX_WATCHERS:
                        return
                await send_table(send, table)
        except (Http404, TableIsLocked):
            return
        except Error as error:
            logger.warning("A room cannot reach the database: %s", error)
            await executor.run(lambda: connection.close())
        finally:
            self._watchers -= Counter({code: is_counted})


def room_code_in(scope: Scope) -> str:
    return str(scope["path"].split("/")[2])


class _Viewer:
    """What one stream has been sent, and when it must next read the room."""

    def __init__(self, code: str, scope: Scope) -> None:
        self._code, self._language = code, language_of(scope)
        self._key = cookie(scope, seat_cookie.NAME)
        self._versions: Versions = {}
        self._last_sent: RoomState | None = None
        self.is_watcher = False
        self.seconds_to_wait: float = SECONDS_A_HEARTBEAT

    def read_table(self, updates: Versions) -> str:
        """The table as JSON, or "" if it is unchanged. Even with no updates, a move may be due."""
        self._versions |= updates
        state = moves.read_and_catch_up(self._code, self._versions if updates else None)
        if self._last_sent and state.is_before(self._last_sent):
            state = moves.read_and_catch_up(self._code)
        now, is_same = delays.now(), state is self._last_sent
        self._last_sent = state
        self.seconds_to_wait = seconds_until(moves.next_due(state, now).at, now)
        participant = state.snapshot.holder_of(self._key)
        self.is_watcher = participant is None
        if self.is_watcher and state.snapshot.room.is_locked:
            # A stream has no session to show who is one of the league's people. They poll instead.
            raise TableIsLocked
        if is_same:
            return ""
        with translation.override(self._language):
            return json.dumps(table_json.for_page(state, participant, now))
