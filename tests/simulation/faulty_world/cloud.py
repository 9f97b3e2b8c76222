"""Lambda, SQS and Telegram's webhook: what starts the handlers, again and again if need be."""

import asyncio
import itertools
from collections import Counter, defaultdict
from contextvars import Context
from random import Random

from handlers import webhook
from handlers.bot import build_bot
from handlers.live.requests import handle_message
from handlers.purposes import wake
from handlers.stored.retry import TryLater
from infra.clock import Clock
from infra.settings import Settings
from infra.wakeups import LONGEST_DELAY, QueueUnavailable
from tests.simulation.faulty_world.weather import Crash
from tests.simulation.model.errand import Errand, Invocation, running
from tests.world import function_url_event

VISIBILITY_TIMEOUT = 90
TAP_RETRIED_FOR = 150
LATEST_REPEAT = 600
PAGE_URL = "https://games.example.org/"


class Cloud:
    def __init__(self, weather, store, wire, sockets, telegram, *, compute, on_reply, on_error):
        self.weather, self.store, self._wire = weather, store, wire
        self._sockets, self._on_reply, self._on_error = sockets, on_reply, on_error
        self._settings = Settings(telegram.token, page_url=PAGE_URL if sockets else "")
        self._account = telegram.account
        self._compute = compute
        self._warm = []
        self._numbers = itertools.count(1)
        self._migrations = {}
        self.updates, self.wakeups = set(), defaultdict(set)
        """The deliveries that have not yet succeeded. Wake-ups are listed by table."""
        self.woken = Counter()

    def post(self, updates, what, **meaning):
        weather = self.weather
        for update in updates:
            errand = Errand(f"update {next(self._numbers)}", weather.clock(), what, **meaning)
            weather.note(f"{errand.name}: {what}")
            weather.tally["seen", "updates"] += 1
            delayed = weather.strikes("update delayed", errand.name)
            delays = [weather.lasting(1, 30) if delayed else weather.rng.uniform(0.01, 0.05)]
            if weather.strikes("update repeated", errand.name):
                delays.append(delays[0] + weather.lasting(0, weather.rng.choice((0, 2, 30))))
            if weather.strikes("update repeated much later", errand.name):
                delays.append(delays[0] + weather.lasting(60, LATEST_REPEAT))
            # Telegram's own order is kept in one case: a supergroup's first message comes first.
            message = update.get("message", {})
            chat = message.get("chat", {}).get("id")
            after = self._migrations.get(chat)
            for delay in delays:
                task = self._start(self.updates, self._deliver(update, errand, delay, after))
            if "migrate_from_chat_id" in message:
                self._migrations[chat] = task

    def post_message(self, socket, text, errand, delay, on_crash):
        """From a page. Each is an invocation of its own, and is never repeated."""

        async def handle(bot):
            await handle_message(bot, socket, text)
            return True

        async def deliver():
            await asyncio.sleep(delay)
            if not await self._invoke(errand, handle):
                on_crash()

        self._start(self.updates, deliver())

    async def send(self, wakeup, delay):
        """The bot's queue."""
        weather = self.weather
        assert 0 <= delay <= LONGEST_DELAY
        await weather.before("queueing", 0.02)
        if weather.strikes("queue refused"):
            raise QueueUnavailable
        name = f"wake-up {next(self._numbers)}"
        weather.note(f"queues {name} for {delay} s from now")
        delays = [delay + weather.rng.uniform(0, 0.05)]
        if weather.strikes("wake-up early", name):
            delays[0] *= weather.rng.random()
        elif weather.strikes("wake-up late", name):
            delays[0] = weather.lasting(delay, delay + 120)
        if weather.strikes("wake-up repeated", name):
            delays.append(delays[0] + weather.rng.choice((0, 1, VISIBILITY_TIMEOUT)))
        for seconds in delays:
            self._start(self.wakeups[wakeup.table], self._ring(wakeup, name, seconds))
        await weather.after("queueing")
        if weather.strikes("wake-up queued but timed out", name):
            raise QueueUnavailable

    def _start(self, pending, delivery):
        def finish(task):
            pending.discard(task)
            if not task.cancelled() and task.exception():
                self._on_error(task.exception())

        task = asyncio.create_task(delivery, context=Context())
        pending.add(task)
        task.add_done_callback(finish)
        return task

    async def _deliver(self, update, errand, delay, after):
        async def respond(bot):
            event = function_url_event(update, bot.settings.webhook_secret)
            response = await webhook.respond(bot, event)
            if "body" in response:
                self._on_reply(response["body"])
            return response["statusCode"] == 200

        weather, account = self.weather, self._account
        account.pending.append(update)
        await asyncio.sleep(delay)
        if after:
            await asyncio.wait([after])
        for failures in itertools.count():
            if await self._invoke(errand, respond):
                break
            account.webhook_error = int(weather.clock()), "Wrong response from the webhook"
            weather.undelivered.setdefault(errand, weather.clock())
            if "callback_query" in update and weather.clock() > errand.since + TAP_RETRIED_FOR:
                break
            await asyncio.sleep(weather.lasting(0.5, min(2**failures, 60)))
        account.pending.remove(update)
        weather.undelivered.pop(errand, None)

    async def _ring(self, wakeup, name, delay):
        async def handle(bot):
            await wake(bot, wakeup)
            return True

        await asyncio.sleep(delay)
        self.weather.tally["seen", "wake-ups"] += 1
        self.woken[wakeup.table] += 1
        while not await self._invoke(Errand(name, self.weather.clock()), handle):
            self.weather.trouble_for(VISIBILITY_TIMEOUT)
            await asyncio.sleep(VISIBILITY_TIMEOUT)

    async def _invoke(self, errand, handle):
        """Whether it succeeded. A process handles one event at a time, and a crash ends it."""
        bot = self._warm.pop() if self._warm else self._cold_start()
        running.set(Invocation(errand, self.weather.clock()))
        try:
            succeeded = await handle(bot)
        except TryLater:
            succeeded = False
        except Crash:
            return False
        self.weather.tally["seen", "handlers short of allowance"] += bot.allowance.is_short
        self._warm.append(bot)
        return succeeded

    async def _offload(self, work):
        await self.weather.before("computing", 0.1)
        return self._compute(work)

    def _cold_start(self):
        return build_bot(
            self._settings,
            self.store,
            self,
            clock=Clock(self.weather.host_clock, self.weather.clock),
            rng=Random(self.weather.rng.getrandbits(64)),
            request=self._wire,
            offload=self._offload,
            sockets=self._sockets,
        )
