"""The real bot, behind its real webhook handler, among people who speak as people do.

    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    alice.says("/new", group)
    bob.taps("Join", group)
    assert "Bob" in group.last_text

Telegram is the strict stand-in with its rate limits on, and the clock moves only when told to.
"""

import asyncio
import heapq
import itertools
import json
import re
import unicodedata
import zlib
from random import Random

from msgspec import msgpack

from handlers import webhook
from handlers.bot import build_bot
from handlers.purposes import wake
from handlers.stored.stored_table import TABLES
from handlers.venues import TableKey
from infra.clock import Clock
from infra.connection import DatedRequest
from infra.settings import Settings
from infra.sqlite import SqliteStore
from playground.telegram import Telegram
from tests.judges import judge_request
from tests.pages import Page, Sockets
from tests.simulation.clock import HeldLoop

START = 1_800_000_000


def visible(text):
    """Without the marks that only guide how it is shown. Persian's half space is spelling."""
    return "".join(char for char in text if unicodedata.category(char) != "Cf" or char == "\u200c")


def first_number(label):
    match = re.search(r"[0-9]+", label)
    return int(match[0]) if match else None


def function_url_event(update, secret):
    return {"headers": {"x-telegram-bot-api-secret-token": secret}, "body": json.dumps(update)}


class Wire(DatedRequest):
    """Carries the real client's requests to the stand-in, with no socket between."""

    read_timeout = None

    def __init__(self, telegram):
        self.telegram = telegram
        self.intercept = None
        """If set, sees (method, parameters) first, and may raise or give (status, body)."""

    async def initialize(self):
        pass

    async def shutdown(self):
        pass

    async def do_request(self, url, method, request_data=None, **timeouts):
        name, parameters = url.rpartition("/")[2], request_data.json_parameters
        outcome = self.intercept and self.intercept(name, parameters)
        status, body = outcome or self.telegram.call(name, parameters, request_data.multipart_data)
        self.date = int(self.telegram.clock())
        return status, json.dumps(body).encode()


class Wakeups:
    def __init__(self, clock):
        self.clock, self.queued, self._order = clock, [], itertools.count()

    async def send(self, wakeup, delay):
        assert 0 <= delay <= 900
        heapq.heappush(self.queued, (self.clock() + delay, next(self._order), wakeup))


async def inline(work):
    return work()


class World:
    def __init__(self, seed=1, *, judge=judge_request, store=None, rate_limits=True, **settings):
        self.now = float(START)
        self.pace = 2
        """Seconds that pass before each thing that a person does."""
        self.expects_errors = False
        self.clock_lead = 0
        """How far the host's clock is ahead of Telegram's."""
        self.before_each_update = lambda: None
        self.telegram = Telegram(clock=self.clock, rate_limits=rate_limits, judge=judge)
        self.wire, self.wakeups = Wire(self.telegram), Wakeups(self.clock)
        self.swept = []
        self.telegram.watchers.append(lambda told: told.deleted and self.swept.append(told))
        self.sockets = Sockets()
        self.store = store or SqliteStore(":memory:", self.clock)
        self.bot = build_bot(
            Settings(self.telegram.token, **settings),
            self.store,
            self.wakeups,
            clock=Clock(lambda: self.now + self.clock_lead, self.clock),
            rng=Random(seed),
            request=self.wire,
            offload=inline,
            sockets=self.sockets,
        )
        self._runner = asyncio.Runner(loop_factory=lambda: HeldLoop(lambda: self.now))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._runner.close()

    def clock(self):
        return self.now

    def run(self, coroutine):
        return self._runner.run(coroutine)

    def person(self, name, language="en", *, started=True):
        person = Person(self, self.telegram.person(name, language))
        if started:
            person.says("/start")
        return person

    def people(self, *names, language="en"):
        return [self.person(name, language) for name in names]

    def group(self, owner, *members, title="Friday Games", kind="supergroup"):
        accounts = [member.account for member in members]
        chat = self.telegram.group(title, owner.account, *accounts, kind=kind)
        self.post(owner.account.add_bot(chat))
        return Chat(self, chat)

    def lobby(self, *people, options="", **group):
        """A group owned by the first, with all of them seated."""
        chat = self.group(*people, **group)
        people[0].says(f"/new {options}", chat)
        for person in people[1:]:
            person.says("/join", chat)
        return chat

    def game(self, *people, options="", **group):
        chat = self.lobby(*people, options=options, **group)
        people[0].says("/begin", chat)
        return chat

    def invited(self, host, *guests, options=""):
        """A table by invitation, with all of them seated. Returns its link."""
        host.says(f"/invite {options}")
        link = re.search(r"https://\S+", host.last_text)[0]
        for guest in guests:
            guest.does("follow", link)
        return link

    async def respond(self, update):
        self.before_each_update()
        event = function_url_event(update, self.bot.settings.webhook_secret)
        response = await webhook.respond(self.bot, event)
        self.telegram.take_webhook_reply(response.get("body"))
        return response["statusCode"]

    def post(self, updates):
        for update in updates:
            assert self.run(self.respond(update)) == 200
        self.wait(0)
        return updates

    def wait(self, seconds):
        """Let time pass, and the wake-ups in it arrive."""
        until, queued = self.now + seconds, self.wakeups.queued
        self._let_pages_keep_up()
        while queued and queued[0][0] <= until:
            due, _, wakeup = heapq.heappop(queued)
            self.now = max(self.now, due)
            self.run(wake(self.bot, wakeup))
            self._let_pages_keep_up()
        self.now = max(self.now, until)

    def _let_pages_keep_up(self):
        for page in list(self.sockets.pages.values()):
            page.keeps_up()

    def stored(self, chat, topic=None):
        """The stored truth, for a test to compare with what was said."""
        return self.run(TABLES.get(self.bot, str(TableKey(chat.home, topic))))

    def all_stored(self):
        """Every item, decoded, as text to search."""
        with self.store.connection(AssertionError) as db:
            rows = db.execute("SELECT data FROM items").fetchall()
        return repr([msgpack.decode(zlib.decompress(data)) for (data,) in rows])

    def play(self, *people, until=lambda: False, typed=False, most_moves=3000):
        """Have these people move until `until` holds, or none of them has a move to make."""
        for _ in range(most_moves):
            mover = next((person for person in people if person.is_asked), None)
            if until() or mover is None:
                return
            mover.moves(typed=typed)
        raise AssertionError("The game does not end")


class Chat:
    def __init__(self, world, chat):
        self.world, self._chat, self.home = world, chat, chat.id

    @property
    def chat(self):
        """The stand-in's chat, which follows a group when it becomes a supergroup."""
        return getattr(self._chat, "migrated_to", None) or self._chat

    @property
    def stage(self):
        """The lobby or game that is stored for this chat."""
        return self.world.stored(self).table.stage

    @property
    def turns_told(self):
        """Which of the first round's turns have been reported here, in the order that they were."""
        reports = re.findall(r"Round 1, turn (\d+)\n\d+, \w+.*:", self.transcript)
        return list(map(int, reports))

    @property
    def messages(self):
        return self.chat.bot_messages

    @property
    def last_message(self):
        return self.messages[-1]

    @property
    def last_text(self):
        return visible(self.last_message.text)

    @property
    def all_told(self):
        """The transcript, with what has been swept away."""
        swept = [m for m in self.world.swept if m.chat is self.chat]
        told = sorted(self.messages + swept, key=lambda message: message.id)
        return visible("\n\n".join(message.text for message in told))

    @property
    def transcript(self):
        return visible("\n\n".join(message.text for message in self.messages))


class Person(Chat):
    """A person, and their private chat with the bot."""

    def __init__(self, world, account):
        super().__init__(world, account.chat)
        self.account, self.id, self.name = account, account.id, account.name
        self._answered = set()

    def does(self, act, *arguments, **how):
        """Any act of the stand-in's people, such as `does("block")` or `does("leave", group)`."""
        self.world.wait(self.world.pace)
        arguments = [given.chat if isinstance(given, Chat) else given for given in arguments]
        return self.world.post(getattr(self.account, act)(*arguments, **how))

    def says(self, text, group=None, **how):
        """In a group, a command gets the bot's name, as it would from Telegram's menu."""
        if group:
            text = re.sub(r"^/\w+(?![\w@])", rf"\g<0>@{self.world.telegram.username}", text)
        return self.does("say", text.strip() or text, group, **how)

    def taps(self, label, chat=None, *, on=None):
        """Tap the newest button with this label, or this first number. Returns the answer."""
        for message in [on] if on else reversed((chat or self).messages):
            for button in message.buttons:
                if label in (visible(button["text"]), first_number(button["text"])):
                    self.does("tap", message, button)
                    return self.account.last_tap
        raise AssertionError(f"{self.name} sees no button {label!r}")

    def opens_page(self, chat=None):
        """By the newest button that opens the live table."""
        buttons = (b for message in reversed((chat or self).messages) for b in message.buttons)
        button = next(b for b in buttons if "web_app" in b or "?startapp" in b.get("url", ""))
        return Page(self.world, self.account.open_app(button))

    @property
    def prompt(self):
        """The newest message with cards or rows to tap."""
        return next((m for m in reversed(self.messages) if _moves_on(m)), None)

    @property
    def choices(self):
        """The cards on the newest prompt, or its rows."""
        return [first_number(button["text"]) for button in _moves_on(self.prompt)]

    @property
    def must_take_row(self):
        return _moves_on(self.prompt)[0]["callback_data"].startswith("take")

    @property
    def is_asked(self):
        return self.prompt is not None and self.prompt not in self._answered

    def moves(self, choice=None, *, typed=False):
        """Answer the newest prompt, with its first choice unless given one."""
        prompt, choice = self.prompt, choice or self.choices[0]
        self._answered.add(prompt)
        if typed:
            return self.says(f"take {choice}" if self.must_take_row else str(choice))
        return self.taps(choice, on=prompt)


def _moves_on(message):
    buttons = message.buttons
    return [
        b for b in buttons if b.get("callback_data", "").startswith(("pick:", "take:", "draft:"))
    ]
