"""The connection to Telegram's API: errors, time-outs, and sends that are held."""

import asyncio
import json
from dataclasses import replace

from telegram.error import TimedOut

from infra.connection import CALL_TIMEOUT, DatedRequest
from tests.simulation.model.errand import running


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
