"""Passes topics' new versions to the event streams that subscribe to them."""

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


# Each page that is notified makes a request. So a topic with more listeners than this notifies
# them in small groups, and the pages of one group share one cached response.
MOST_AT_ONCE = 40
DELIVERY_RATES = {Priority.USUAL: DeliveryRate(5, 0.05), Priority.CALM: DeliveryRate(10, 1)}


class Listener:
    def __init__(self, wanted: Mapping[str, Priority]) -> None:
        self.wanted = dict(wanted)
        self.updates: Versions = {}
        self.has_updates = asyncio.Event()


class Hub:
    def __init__(self) -> None:
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._versions: Versions = {}
        # The listeners that wait to be notified, oldest first, with their changed topics.
        self._queues: dict[Priority, dict[Listener, set[str]]] = {
            each: {} for each in DELIVERY_RATES
        }
        self._tasks: dict[Priority, asyncio.Task[None]] = {}
        self._reader = ThreadPoolExecutor(1, "versions")
        self._watcher: Watcher | None = None

    @property
    def is_stalled(self) -> bool:
        return self._watcher is not None and self._watcher.is_stalled

    @asynccontextmanager
    async def listening(self, wanted: Mapping[str, Priority]) -> AsyncIterator[Listener]:
        """The first update has every topic's version, so a page that was offline catches up."""
        listener, watcher = Listener({}), self._started_watcher()
        try:
            await self.follow(listener, wanted)
            yield listener
        finally:
            self._unsubscribe(listener, set(listener.wanted))
            if not self._listeners:
                watcher.has_listeners.clear()

    async def follow(self, listener: Listener, wanted: Mapping[str, Priority]) -> None:
        """Replace the listener's topics. Its next update has the version of each new one."""
        new, dropped = wanted.keys() - listener.wanted, listener.wanted.keys() - wanted
        listener.wanted |= wanted
        for name in new:
            self._listeners[name].add(listener)
        self._unsubscribe(listener, dropped)
        self._started_watcher().has_listeners.set()
        if unknown := new - self._versions.keys():
            read = await asyncio.get_running_loop().run_in_executor(self._reader, _read, unknown)
            # A version that the watcher published meanwhile may be newer.
            self._versions = read | self._versions
        if new:
            self._notify(listener, new)

    def publish(self, versions: Versions) -> None:
        for name, version in versions.items():
            if name not in self._listeners or self._versions.get(name) == version:
                continue
            self._versions[name], listeners = version, self._listeners[name]
            for listener in listeners:
                if len(listeners) <= MOST_AT_ONCE or listener.wanted[name] == Priority.FIRST:
                    self._notify(listener, [name])
                else:
                    self._queues[listener.wanted[name]].setdefault(listener, set()).add(name)
        for priority, queue in self._queues.items():
            task = self._tasks.get(priority)
            if queue and (task is None or task.done()):
                self._tasks[priority] = asyncio.create_task(self._notify_gradually(priority))

    async def _notify_gradually(self, priority: Priority) -> None:
        queue, rate = self._queues[priority], DELIVERY_RATES[priority]
        while queue:
            for listener in list(islice(queue, rate.listeners)):
                self._notify(listener, queue.pop(listener))
            await asyncio.sleep(rate.seconds)

    def _notify(self, listener: Listener, names: Collection[str]) -> None:
        listener.updates |= {name: self._versions[name] for name in names}
        listener.has_updates.set()

    def _unsubscribe(self, listener: Listener, names: set[str]) -> None:
        for queue in self._queues.values():
            if waiting := queue.get(listener):
                waiting -= names
                if not waiting:
                    del queue[listener]
        for name in names:
            del listener.wanted[name]
            listener.updates.pop(name, None)
            self._listeners[name].remove(listener)
            if not self._listeners[name]:
                del self._listeners[name]
                self._versions.pop(name, None)

    def _started_watcher(self) -> Watcher:
        if self._watcher is None:
            loop = asyncio.get_running_loop()

            def publish_from_thread(versions: Versions) -> None:
                if not loop.is_closed():  # it is closed while the site stops
                    loop.call_soon_threadsafe(self.publish, versions)

            watcher = Watcher(self._listeners.copy, publish_from_thread)
            watcher.start()  # if this fails, the next listener tries again
            self._watcher = watcher
        return self._watcher


def _read(names: Collection[str]) -> Versions:
    close_old_connections()
    return topics.versions(names)
