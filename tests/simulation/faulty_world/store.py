"""The store, failing in every way that DynamoDB can."""

import asyncio
from contextlib import suppress

from infra.aws import HURRIED
from infra.store import Conflict, StoreUnavailable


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
