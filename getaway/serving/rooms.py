"""A room's stream, which carries the table itself, as its seat sees it.

A page's own fetch after each card would cost five requests a move instead of one.
"""

import json
import logging
import re
from collections import Counter
from typing import Any

from django.db import Error, connection
from django.http import Http404
from django.http.cookie import parse_cookie
from django.utils import translation

from games.play import moves, pace, seat_cookie, telling
from games.play import scene as scenes
from games.play.access import TableIsLocked
from games.play.scene import Scene
from getaway.language import preferred
from getaway.serving.asgi import Scope, Send, header
from getaway.serving.hub import Listener
from getaway.serving.lane import Lane
from getaway.serving.streams import SECONDS_A_HEARTBEAT, news_for, send_event
from league.news.topics import Versions

logger = logging.getLogger(__name__)

# Of one room, in each process. Any more poll.
MOST_WATCHERS = 25

_STREAM = re.compile(r"/play/(\w+)/news/")
_MOVES = re.compile(r"/play/\w+/moves/")


class Rooms:
    """A room's cards are played and told on one thread, so its seats share one reading."""

    def __init__(self, django: Any) -> None:
        # While one waits for PostgreSQL, another can work. SQLite's one writer would only queue.
        lanes = 4 if connection.vendor == "postgresql" else 1
        self._lanes = [Lane(django, "rooms") for _ in range(lanes)]
        self._watchers: Counter[str] = Counter()

    @staticmethod
    def is_a_move(scope: Scope) -> bool:
        return bool(_MOVES.fullmatch(scope["path"]))

    @staticmethod
    def is_a_stream(scope: Scope) -> bool:
        return bool(_STREAM.fullmatch(scope["path"]))

    def lane_for(self, scope: Scope) -> Lane:
        return self._lanes[hash(_code_in(scope)) % len(self._lanes)]

    async def tell(self, scope: Scope, listener: Listener, send: Send) -> None:
        """When it ends, the page asks for itself, and so learns why."""
        code, lane = _code_in(scope), self.lane_for(scope)
        if scenes.in_room(code) not in listener.wanted:
            return
        cookies = parse_cookie(header(scope, b"cookie"))
        language = preferred(cookies, header(scope, b"accept-language"))
        viewer = _Viewer(code, cookies.get(seat_cookie.NAME, ""), language)
        is_counted = False
        try:
            # At once, since the first look may have to wait for the engine.
            await send_event(send, "{}")
            while True:
                news = await news_for(listener, viewer.seconds_to_wait)
                table = await lane.run(viewer.look, news)
                if viewer.is_watcher and not is_counted:
                    is_counted = True
                    self._watchers[code] += 1
                    if self._watchers[code] > MOST_WATCHERS:
                        return
                await send_event(send, table or "{}", "table" if table else "")
        except (Http404, TableIsLocked):
            return
        except Error as error:
            logger.warning("A room cannot reach the database: %s", error)
            await lane.run(lambda: connection.close())
        finally:
            self._watchers -= Counter({code: is_counted})


def _code_in(scope: Scope) -> str:
    return str(scope["path"].split("/")[2])


class _Viewer:
    def __init__(self, code: str, key: str, language: str) -> None:
        self._code, self._key, self._language = code, key, language
        self._heard: Versions = {}
        self._shown: Scene | None = None
        self.is_watcher = False
        self.seconds_to_wait: float = SECONDS_A_HEARTBEAT

    def look(self, news: Versions) -> str:
        """The table as JSON, if it has changed. With no news, a move may have fallen due."""
        self._heard |= news
        scene = moves.look(self._code, self._heard if news else None)
        if self._shown and scene.is_before(self._shown):
            scene = moves.look(self._code)
        now, is_same, self._shown = pace.now(), scene is self._shown, scene
        # A timer may fire a moment early.
        self.seconds_to_wait = min(moves.next_due(scene, now).at - now + 0.005, SECONDS_A_HEARTBEAT)
        sitter = scene.setting.holder_of(self._key)
        self.is_watcher = sitter is None
        if self.is_watcher and scene.setting.room.is_locked:
            # A stream has no session to show who is one of the league's people. They poll instead.
            raise TableIsLocked
        if is_same:
            return ""
        with translation.override(self._language):
            return json.dumps(telling.to_page(scene, sitter, now))
