"""The store, Telegram's API and the processor, each failing in every way that it can."""

import asyncio
import io
import json
from contextlib import suppress
from dataclasses import replace
from functools import cache

from PIL import Image
from telegram.error import TimedOut

from engine.computer.position import Level
from infra.aws import HURRIED
from infra.connection import CALL_TIMEOUT, DatedRequest
from infra.store import Conflict, StoreUnavailable
from tests.simulation.model.errand import running


class FaultyStore:
    def __init__(self, weather, on_read, on_write):
        self.weather, self._on_read, self._on_write = weather, on_read, on_write
        self.items = {}

    async def read(self, key):
        call = f"reading {key.sk}"
        await self.weather.before(call, 0.01)
        await self._fail_at_times(call)
        item = self.items.get(key)
        self._on_read(key)
        await self.weather.after(call)
        return item

    async def write(self, *items):
        weather, call = self.weather, f"writing {items[0].key.sk}"
        await weather.before(call, 0.015)
        await self._fail_at_times(call)
        if weather.strikes("store conflict", call):
            raise Conflict
        if weather.strikes("write landed after its time-out", call):
            asyncio.get_running_loop().call_later(weather.lasting(0, 3), self._land, items)
            raise StoreUnavailable
        self._put(items)
        await weather.after(call)
        if weather.strikes("write saved but timed out", call):
            raise StoreUnavailable
        # The AWS client repeats a write that timed out, and the repeat then fails its condition.
        if weather.strikes("write saved but reported a conflict", call):
            raise Conflict

    async def _fail_at_times(self, call):
        if self.weather.strikes("store throttled", call):
            raise StoreUnavailable
        if self.weather.strikes("store timed out", call):
            await asyncio.sleep(self.weather.lasting(1, HURRIED.attempts * HURRIED.read_timeout))
            await self.weather.after(call)
            raise StoreUnavailable

    def follows_stored(self, item):
        stored = self.items.get(item.key)
        return item.version == (stored.version if stored else 0) + 1

    def _put(self, items):
        if not all(map(self.follows_stored, items)):
            self.weather.tally["seen", "lost races for a write"] += 1
            raise Conflict
        for item in items:
            self.items[item.key] = item
            self._on_write(item)

    def _land(self, items):
        with suppress(Conflict):
            self._put(items)


class FaultyWire(DatedRequest):
    """Carries the real client's requests to the stand-in."""

    read_timeout = None

    def __init__(self, weather, telegram, *, thorough):
        self.weather, self._telegram, self._thorough = weather, telegram, thorough

    async def initialize(self):
        pass

    async def shutdown(self):
        pass

    async def do_request(self, url, method, request_data=None, **timeouts):
        weather, name = self.weather, url.rpartition("/")[2]
        await weather.before(name, 0.1)
        if weather.strikes("Telegram 5xx", name):
            return 502, b'{"ok": false, "error_code": 502, "description": "Bad Gateway"}'
        if weather.strikes("Telegram timed out", name):
            await self._time_out(name)
        request = name, request_data.json_parameters, request_data.multipart_data
        is_message = name.startswith(("send", "edit"))
        if is_message and weather.strikes("unknown 400", name):
            return 400, b'{"ok": false, "description": "Bad Request: PEER_FLOOD"}'
        status, body = (
            await self._holding(*request) if is_message else self._telegram.call(*request)
        )
        date = int(weather.clock())
        if weather.strikes("sent but timed out", name):
            await self._time_out(name)
        await weather.after(name)
        self.date = date
        if not self._thorough and status == 200 and is_message:
            # The bot reads only a sent message's id, and parsing the rest takes a millisecond.
            body["result"] = {key: body["result"][key] for key in ("message_id", "date", "chat")}
        return status, json.dumps(body).encode()

    async def _holding(self, name, *request):
        """Telegram makes a held call in the end, even if its caller has given up."""
        weather, began = self.weather, self.weather.clock()

        async def call():
            # By then its handler may have gone on to another table.
            running.set(replace(running.get(), has_read=running.get().has_read[:]))
            if weather.strikes("send held", name):
                await asyncio.sleep(weather.lasting(1, CALL_TIMEOUT + 1))
            return await self._telegram.call_holding(name, *request)

        task = asyncio.create_task(call())
        await asyncio.wait([task], timeout=CALL_TIMEOUT)
        weather.tally["seen", "sends held"] += weather.clock() - began >= 1
        if task.done():
            return task.result()
        weather.tally["seen", "sends held past their time-out"] += 1
        weather.note(f"gives up on a held {name}")
        await weather.after(name)
        raise TimedOut

    async def _time_out(self, name):
        await asyncio.sleep(CALL_TIMEOUT)
        await self.weather.after(name)
        raise TimedOut


def faulty_offload(weather, *, thorough):
    async def offload(work):
        await weather.before("computing", 0.1)
        if thorough:
            return work()
        if work.func.__name__ == "draw_table":
            return _blank_picture()
        return work.func(*(Level.NORMAL if given is Level.HARD else given for given in work.args))

    return offload


@cache
def _blank_picture():
    picture = io.BytesIO()
    Image.new("1", (1, 1)).save(picture, "PNG")
    return picture.getvalue()
