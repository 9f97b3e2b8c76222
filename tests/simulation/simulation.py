"""One seed, from wiring to verdict. `simulate(seed)` always does exactly the same."""

import asyncio
import json
import logging
import operator
import re
import traceback
from random import Random

from playground.telegram import Telegram
from tests.judges import judge_request
from tests.simulation.actors.cast import Cast
from tests.simulation.actors.circle import Circle
from tests.simulation.actors.seed_script import SeedScript
from tests.simulation.checks.router import Router
from tests.simulation.clock import VirtualLoop
from tests.simulation.faulty_world.cloud import PAGE_URL, Cloud
from tests.simulation.faulty_world.sockets import FaultySockets
from tests.simulation.faulty_world.store import FaultyStore
from tests.simulation.faulty_world.weather import Crash, Weather
from tests.simulation.faulty_world.wire import FaultyWire
from tests.simulation.inside_bot import arabic, shortcuts
from tests.simulation.inside_bot.erasure import Erasure
from tests.simulation.inside_bot.records import check_records
from tests.simulation.inside_bot.tables import TableReader
from tests.simulation.model.errand import running
from tests.simulation.model.promises import Violation
from tests.simulation.plan import draw_plan

TRACE_SHOWN = 80


class Failure(AssertionError):
    def __init__(self, simulation, cause):
        self.seed, self.reason = simulation.seed, str(cause)
        if not isinstance(cause, Violation):
            self.reason = "".join(traceback.format_exception(cause))
        super().__init__(
            f"Seed {self.seed}: {self.reason}\n{simulation.plan}\n\n"
            f"{simulation.trace(TRACE_SHOWN)}\n\nSeed {self.seed}: {self.reason}\n"
            f"For the whole trace: python -m tests.simulation.soak --trace {self.seed}"
        )


def simulate(seed):
    """Raises `Failure` if a promise is broken."""
    return Simulation(seed).run()


class Simulation:
    def __init__(self, seed):
        rng, self._loop = Random(seed), VirtualLoop()
        self.seed, self.plan = seed, draw_plan(seed)
        thorough, clock = self.plan.thorough, self._loop.wall_clock
        self.weather = weather = Weather(rng, clock, self.plan.faults, self.plan.clock_lead)
        judge = judge_request if thorough else None
        self.telegram = _Overheard(self._on_call, clock=clock, rate_limits=True, judge=judge)
        self.cast = Cast(self.plan, weather, self.telegram, _in_english)
        for table in self.plan.tables:
            self.cast.circles.append(Circle(self.cast, table))
        self._erasure = Erasure(weather, self.cast.shy)
        self.router = Router(weather, self.cast, self._erasure)
        self._tables = TableReader(self.cast, self.router)
        self.store = FaultyStore(weather, self._tables.on_read, self._watched(self._on_write))
        sockets = FaultySockets(weather, self._watched(self._on_push))
        self.cloud = Cloud(
            weather,
            self.store,
            FaultyWire(weather, self.telegram, thorough=thorough),
            sockets if self.plan.page_share else None,
            self.telegram,
            compute=operator.call if thorough else shortcuts.cheaply,
            on_reply=self._take_reply,
            on_error=self._fail,
        )
        self.cast.post, sockets.invoke = self.cloud.post, self.cloud.post_message
        self.cast.visitors.connect = sockets.connect
        self.cast.visitors.on_shown = self._watched(self._on_shown)
        self.telegram.account.main_app_url = PAGE_URL if self.plan.main_app else ""
        self.telegram.watchers.append(self._watched(self._on_message))
        self._failure = self._main = None
        weather.tally.update({("drawn", what): n for what, n in self.plan.counts().items()})

    @shortcuts.with_short_pauses()
    def run(self):
        errors, logger = _ErrorWatch(self._fail), logging.getLogger()
        logger.addHandler(errors)
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._play())
        finally:
            logger.removeHandler(errors)
        if self._failure:
            raise self._failure
        return self

    def trace(self, last=0):
        return "\n".join(
            f"{time:10.3f}  {handler:12} {text}"
            for time, handler, text in self.weather.trace[-last:]
        )

    async def _play(self):
        self._main = asyncio.current_task()
        audits = self.router.audits.values()
        try:
            await SeedScript(self.cast, self.cloud, self.router.audits).run()
            if self.telegram.objections:
                raise Violation(self.telegram.objections[0])
            for audit in audits:
                audit.check_told()
            check_records(self.cast, audits, self.store.items)
        except (Violation, asyncio.CancelledError) as cause:
            self._fail(cause)

    def _fail(self, cause):
        if self._failure is None:
            self._failure = Failure(self, cause)
            if self._main is not asyncio.current_task():
                self._main.cancel()

    def _watched(self, check):
        """The bot would take an exception from a check for a failed call, and carry on."""

        def watched(*arguments):
            try:
                check(*arguments)
            except Exception as cause:
                self._fail(cause)

        return watched

    def _on_write(self, item):
        self._tables.on_write(item)
        self._erasure.on_write(item)

    def _on_call(self, method, parameters, status, body):
        chat = int(parameters.get("chat_id", 0))
        if status != 200:
            error = re.sub(r"^.*?: | \d+$|[:,] .*| and .*", "", body["description"])
            self.weather.tally["Telegram error", error] += 1
            self.weather.note(f"{method} to {self._chat_name(chat)}: {body['description']}")
        if method == "getWebhookInfo":
            running.get().saw_backlog_at = self.weather.clock()
            self.weather.note(f"learns that {body['result']['pending_update_count']} updates wait")
        if chat < 0 and method.startswith(("send", "edit")):
            self._watched(self.router.on_group_call)(chat, self._topic_of(parameters), status)

    def _topic_of(self, call):
        if "message_id" not in call:
            return int(call.get("message_thread_id", 0)) or None
        messages = self.telegram.chats[int(call["chat_id"])].messages
        return next((m.topic for m in messages if m.id == int(call["message_id"])), None)

    def _take_reply(self, body):
        answer = json.loads(body)
        self.telegram.call(answer.pop("method"), answer)
        tapper, text = self.cast.tappers[answer["callback_query_id"]], answer.get("text", "")
        text = self._read(f"answers {self._chat_name(tapper)}", text)
        self._watched(self.router.on_text)(tapper, text)

    def _on_message(self, message):
        if message.from_bot and not message.deleted:
            verb = "sends" if message.edit_date is None else "edits for"
            topic = f", topic {message.topic}" if message.topic else ""
            text = self._read(f"{verb} {self._chat_name(message.chat.id)}{topic}", message.text)
            self.weather.tally["seen", "messages and edits"] += 1
            self.router.on_message(message, text)
            self.cast.on_message(message, text)

    def _on_push(self, socket, frame, encoded):
        self.weather.tally["frame", frame["kind"]] += 1
        self.weather.note(f"pushes to {socket.name}: {_gist(frame)}")
        self.router.on_push(socket, frame, encoded)

    def _on_shown(self, page, fresh_news):
        self.weather.note(f"{page.socket.name} shows version {page.view['version']}")
        self.router.on_shown(page, fresh_news)

    def _read(self, how, text):
        if arabic.is_arabic(text):
            self.weather.tally["seen", "Arabic texts read"] += 1
            how, text = f"{how} in Arabic", arabic.in_english(text)
        self.weather.note(f"{how}: {text!r}")
        return text

    def _chat_name(self, chat):
        return (
            self.telegram.people[chat].name if chat > 0 else f"group {chat}" if chat else "Telegram"
        )


def _in_english(text):
    return arabic.in_english(text) if arabic.is_arabic(text) else text


def _gist(frame):
    if frame["kind"] != "view":
        return frame
    news = [(each["number"], each["kind"], each["text"]) for each in frame["news"]]
    shown = ("version", "stage", "prompt", "status", "pick", "confirm")
    return {key: frame[key] for key in shown} | {"news": news}


class _Overheard(Telegram):
    """It also tells of the refusals that a held call sits out, which the bot never sees."""

    def __init__(self, on_call, **how):
        super().__init__(**how)
        self._on_call = on_call

    def call(self, method, parameters=None, files=None, **how):
        status, body = super().call(method, parameters, files, **how)
        self._on_call(method, parameters, status, body)
        return status, body


class _ErrorWatch(logging.Handler):
    """No fault of the outside world is an error of the bot's, so none may be logged as one."""

    def __init__(self, fail):
        super().__init__(logging.ERROR)
        self._fail = fail

    def emit(self, record):
        if record.exc_info and isinstance(record.exc_info[1], Crash):
            return  # A process that has died logs nothing.
        self._fail(Violation(f"The bot logged an error: {self.format(record)}"))
