"""Who listens to which topic, and when each is told."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from itertools import islice
from typing import NamedTuple

from django.db import close_old_connections

from getaway.serving.watcher import Watcher
from league.realtime import topics
from league.realtime.subscriptions import Priority
from league.realtime.topics import Versions


class DeliveryRate(NamedTuple):
    listeners: int
    seconds: float


# Everyone who is told fetches, so a topic with more listeners than this tells them in turn. Those
# told together find the same version, and share the work for it.
MOST_AT_ONCE = 40
PACE = {Priority.USUAL: DeliveryRate(5, 0.05), Priority.CALM: DeliveryRate(10, 1)}


class Listener:
    def __init__(self, wanted: Mapping[str, Priority]) -> None:
        self.wanted = wanted
        self.news: Versions = {}
        self.has_news = asyncio.Event()


class Hub:
    def __init__(self) -> None:
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._versions: Versions = {}
        # In order of waiting, with the topics that each has yet to hear of.
        self._queues: dict[Priority, dict[Listener, set[str]]] = {each: {} for each in PACE}
        self._pacers: dict[Priority, asyncio.Task[None]] = {}
        self._reader = ThreadPoolExecutor(1, "versions")
        self._watcher: Watcher | None = None

    @property
    def is_stalled(self) -> bool:
        return self._watcher is not None and self._watcher.is_stalled

    @asynccontextmanager
    async def listening(self, wanted: Mapping[str, Priority]) -> AsyncIterator[Listener]:
        """Its first news is every topic's version, by which a page that was away catches up."""
        listener, watcher = Listener(wanted), self._started_watcher()
        for name in wanted:
            self._listeners[name].add(listener)
        watcher.has_listeners.set()
        try:
            if unknown := wanted.keys() - self._versions.keys():
                loop = asyncio.get_running_loop()
                read = await loop.run_in_executor(self._reader, _read, unknown)
                # Whatever the watcher has said meanwhile may be newer.
                self._versions = read | self._versions
            self._tell(listener, wanted)
            yield listener
        finally:
            self._forget(listener)
            if not self._listeners:
                watcher.has_listeners.clear()

    def publish(self, versions: Versions) -> None:
        for name, version in versions.items():
            if name not in self._listeners or self._versions.get(name) == version:
                continue
            self._versions[name], listeners = version, self._listeners[name]
            for listener in listeners:
                if len(listeners) <= MOST_AT_ONCE or listener.wanted[name] == Priority.FIRST:
                    self._tell(listener, [name])
                else:
                    self._queues[listener.wanted[name]].setdefault(listener, set()).add(name)
        for urgency, queue in self._queues.items():
            if queue and (urgency not in self._pacers or self._pacers[urgency].done()):
                self._pacers[urgency] = asyncio.create_task(self._tell_in_turn(urgency))

    async def _tell_in_turn(self, urgency: Priority) -> None:
        queue, pace = self._queues[urgency], PACE[urgency]
        while queue:
            for listener in list(islice(queue, pace.listeners)):
                self._tell(listener, queue.pop(listener))
            await asyncio.sleep(pace.seconds)

    def _tell(self, listener: Listener, names: Collection[str]) -> None:
        listener.news |= {name: self._versions[name] for name in names}
        listener.has_news.set()

    def _forget(self, listener: Listener) -> None:
        for queue in self._queues.values():
            queue.pop(listener, None)
        for name in listener.wanted:
            self._listeners[name].remove(listener)
            if not self._listeners[name]:
                del self._listeners[name]
                self._versions.pop(name, None)

    def _started_watcher(self) -> Watcher:
        if self._watcher is None:
            loop = asyncio.get_running_loop()

            def hand_over(news: Versions) -> None:
                if not loop.is_closed():  # as it is while the site stops
                    loop.call_soon_threadsafe(self.publish, news)

            watcher = Watcher(self._listeners.copy, hand_over)
            watcher.start()  # if this fails, the next listener tries again
            self._watcher = watcher
        return self._watcher


def _read(names: Collection[str]) -> Versions:
    close_old_connections()
    return topics.versions(names)
