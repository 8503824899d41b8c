import asyncio
from contextlib import AsyncExitStack
from threading import Event
from types import SimpleNamespace

import pytest

from getaway.serving import pubsub, streams
from league.realtime import subscriptions
from league.realtime.subscriptions import Priority


@pytest.fixture(autouse=True)
def no_database(monkeypatch):
    watcher = SimpleNamespace(start=lambda: None, has_listeners=Event(), is_stalled=False)
    monkeypatch.setattr(pubsub, "Watcher", lambda *callbacks: watcher)
    monkeypatch.setattr(pubsub, "_read", lambda names: dict.fromkeys(names, "old"))


def test_a_crowd_is_told_in_turn_and_only_of_the_latest_but_the_tv_at_once(monkeypatch):
    monkeypatch.setattr(pubsub, "MOST_AT_ONCE", 3)
    monkeypatch.setitem(pubsub.DELIVERY_RATES, Priority.CALM, pubsub.DeliveryRate(2, 0.001))

    async def night():
        running = pubsub.Hub()
        async with AsyncExitStack() as stack:
            tv, *phones = [
                await stack.enter_async_context(running.listening({"night": priority}))
                for priority in [Priority.FIRST] + [Priority.CALM] * 5
            ]
            for phone in phones:
                phone.has_updates.clear()
            running.publish({"night": "new"})
            running.publish({"night": "newer"})
            assert (tv.updates, phones[0].updates) == ({"night": "newer"}, {"night": "old"})
            await asyncio.sleep(0)
            assert sum(phone.has_updates.is_set() for phone in phones) == 2
            await asyncio.gather(*(phone.has_updates.wait() for phone in phones))
            assert [phone.updates for phone in phones] == [{"night": "newer"}] * 5

    asyncio.run(night())


def test_one_address_has_only_so_many_streams_and_each_has_a_heartbeat(monkeypatch):
    monkeypatch.setattr(streams, "MOST_FROM_AN_ADDRESS", 1)
    monkeypatch.setattr(streams, "SECONDS_A_HEARTBEAT", 0.01)
    query = f"ticket={subscriptions.sign(['night'], Priority.USUAL)}".encode()

    async def evening():
        served = streams.Streams()

        def connect(address):
            scope = {"method": "GET", "headers": [(b"host", b"localhost")], "client": (address, 1)}
            sent, received = asyncio.Queue(), asyncio.Queue()
            task = served.serve(
                scope | {"query_string": query}, received.get, sent.put, streams.send_versions
            )
            return SimpleNamespace(task=asyncio.create_task(task), sent=sent, received=received)

        async def status(phone):
            return (await phone.sent.get())["status"]

        first = connect("192.0.2.1")
        assert await status(first) == 200
        assert [await status(connect(each)) for each in ("192.0.2.1", "192.0.2.2")] == [429, 200]
        events = [(await first.sent.get())["body"] for _ in range(2)]
        assert events == [b'data: {"night": "old"}\n\n', b"data: {}\n\n"]
        first.received.put_nowait({"type": "http.disconnect"})
        await first.task
        assert await status(connect("192.0.2.1")) == 200

    asyncio.run(evening())
