"""Telegram itself: who and what exists, and the one door that a bot's calls come through."""

import asyncio
import itertools
import json
import math
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from playground.telegram import account, messaging
from playground.telegram.chats import Chat, Group, GroupKind, Message, Tap
from playground.telegram.flood import LONGEST_HOLD, FloodControl, too_many_requests
from playground.telegram.people import Person
from playground.telegram.wire import Json, Parameters, Refusal, Upload

TOKEN = "600600600:stand-in-token-that-opens-nothing-at-all"

Judge = Callable[[str, Mapping[str, Any]], None]

_METHODS: dict[str, Callable[["Telegram", Parameters], Any]] = {
    method.__name__.replace("_", ""): method
    for method in (
        messaging.send_message,
        messaging.send_photo,
        messaging.send_document,
        messaging.edit_message_text,
        messaging.edit_message_caption,
        messaging.edit_message_reply_markup,
        messaging.delete_message,
        messaging.answer_callback_query,
        account.get_me,
        account.get_chat,
        account.get_chat_administrators,
        account.get_chat_member,
        account.set_webhook,
        account.delete_webhook,
        account.get_webhook_info,
        account.get_updates,
        account.set_my_commands,
        account.get_my_commands,
        account.set_my_description,
        account.get_my_description,
        account.set_my_short_description,
        account.get_my_short_description,
    )
}


class Call(NamedTuple):
    at: float
    method: str
    parameters: Mapping[str, Any]
    status: int
    body: Json

    @property
    def chat_id(self) -> int | None:
        return Parameters(self.parameters).number("chat_id") or None


class Telegram:
    def __init__(
        self,
        *,
        token: str = TOKEN,
        username: str = "SixTakesBot",
        clock: Callable[[], float] = time.time,
        rate_limits: bool = False,
        judge: Judge | None = None,
    ) -> None:
        self.token, self.username, self.clock = token, username, clock
        self.bot: Json = {
            "id": int(token.partition(":")[0]),
            "is_bot": True,
            "first_name": "6 Takes",
            "username": username,
        }
        self.account = account.Account()
        self.people: dict[int, Person] = {}
        self.chats: dict[int, Chat] = {}
        self.files: dict[str, Upload] = {}
        self.open_taps: dict[str, Tap] = {}
        self.calls: list[Call] = []
        self.objections: list[AssertionError] = []
        """What the judge raised. Kept, since a bot's client takes it for a network error."""
        self.watchers: list[Callable[[Message], None]] = []
        """Told of each message that is posted, edited or deleted."""
        self._judge = judge
        self._flood_control = FloodControl() if rate_limits else None
        self._throttled_until: dict[int, float] = {}
        self._message_ids = itertools.count(1)
        self._update_ids = itertools.count(500_000_001)
        self._tap_ids = itertools.count(4_000_000_000_000_000_001)
        # A test acts for the people in one thread while the HTTP server answers in another.
        self._lock = threading.RLock()

    def person(self, name: str, language_code: str | None = "en", **fields: Any) -> Person:
        """Someone who has not yet started the bot. `fields` are the Bot API's, as `last_name`."""
        user = {"id": 7_000_000_001 + len(self.people), "is_bot": False, "first_name": name}
        if language_code:
            user["language_code"] = language_code
        person = Person(self, user | fields)
        self.people[person.id] = person
        self.chats[person.id] = person.chat
        return person

    def group(
        self, title: str, owner: Person, *members: Person, kind: GroupKind = "supergroup"
    ) -> Group:
        """A group that the bot is not yet in."""
        chat_id = -(4_000_000_000 if kind == "group" else 1_002_000_000_000) - len(self.chats)
        group = Group(id=chat_id, bot_id=self.bot["id"], title=title, kind=kind, owner=owner.id)
        group.members = {person.id for person in (owner, *members)}
        self.chats[chat_id] = group
        return group

    def call(
        self,
        method: str,
        parameters: Mapping[str, Any] | None = None,
        files: Mapping[str, tuple[str, Any, str]] | None = None,
        *,
        token: str | None = None,
    ) -> tuple[int, Json]:
        """Answer a bot's request with an HTTP status and a body.

        python-telegram-bot's `RequestData.json_parameters` and `.multipart_data` fit as they are.
        """
        given = {**(parameters or {}), **{key: Upload(*f) for key, f in (files or {}).items()}}
        if self._judge:
            try:
                self._judge(method, given)
            except AssertionError as objection:
                self.objections.append(objection)
                raise
        with self._lock:
            try:
                if token not in (None, self.token):
                    raise Refusal(401, "Unauthorized")
                if method.lower() not in _METHODS:
                    raise Refusal(404, "Not Found")
                result = _METHODS[method.lower()](self, Parameters(given))
                status, body = 200, {"ok": True, "result": result}
            except Refusal as refusal:
                status, body = refusal.status, refusal.body
            self.calls.append(Call(self.clock(), method, given, status, body))
        return status, body

    async def call_holding(
        self,
        method: str,
        parameters: Mapping[str, Any] | None = None,
        files: Mapping[str, tuple[str, Any, str]] | None = None,
        *,
        token: str | None = None,
    ) -> tuple[int, Json]:
        """As `call`, but a short wait for flood control is sat out, as Telegram's server does."""
        held = 0
        while True:
            with self._lock:
                status, body = self.call(method, parameters, files, token=token)
                if (
                    status != 429
                    or held + (wait := body["parameters"]["retry_after"]) > LONGEST_HOLD
                ):
                    return status, body
                self.calls.pop()  # The bot never sees this answer.
            held += wait
            await asyncio.sleep(wait)

    def resume_poll(
        self, parameters: Mapping[str, Any], *, token: str | None = None
    ) -> tuple[int, Json]:
        """Answer the getUpdates that has been kept waiting. It does not count as another."""
        with self._lock:
            poll, self.account.last_poll = self.account.last_poll, account.Poll()
            answer = self.call("getUpdates", {**parameters, "limit": poll.limit}, token=token)
            self.account.last_poll = poll
        return answer

    def take_webhook_reply(self, body: str | None) -> None:
        """Make the call that a webhook's response may carry. Only `calls` shows how it went."""
        try:
            parameters = json.loads(body or "")
        except ValueError:
            return
        if isinstance(parameters, dict) and "method" in parameters:
            self.call(parameters.pop("method"), parameters)

    def enqueue(self, updates: Iterable[Json]) -> None:
        """Hold updates for getUpdates."""
        with self._lock:
            self.account.pending.extend(updates)

    def throttle(self, chat: Chat, seconds: float) -> None:
        """Answer every send and edit in this chat with 429 for a while, whatever the rate."""
        self._throttled_until[chat.id] = self.clock() + seconds

    # The rest is for the stand-in's own modules.

    def admit(self, chat: Chat) -> None:
        now = self.clock()
        if (wait := self._throttled_until.get(chat.id, now) - now) > 0:
            raise too_many_requests(math.ceil(wait))
        if self._flood_control:
            self._flood_control.admit(chat.id, now)

    def post(self, message: Message) -> Message:
        chat = message.chat
        with self._lock:
            # A supergroup numbers its own messages. All other chats share the bot's numbering.
            if isinstance(chat, Group) and chat.kind != "group":
                message.id = chat.last_message_id = chat.last_message_id + 1
            else:
                message.id = next(self._message_ids)
            message.date = int(self.clock())
            chat.messages.append(message)
        self._tell_watchers(message)
        return message

    def mark_edited(self, message: Message) -> None:
        message.edit_date = int(self.clock())
        self._tell_watchers(message)

    def remove(self, message: Message) -> None:
        with self._lock:
            message.chat.messages.remove(message)
            message.deleted = True
        self._tell_watchers(message)

    def new_tap(self) -> Tap:
        tap = Tap(str(next(self._tap_ids)), self.clock())
        self.open_taps[tap.id] = tap
        return tap

    def updates(self, kind: str, content: Json) -> list[Json]:
        """One update, or none if the bot has not asked for this kind."""
        if self.account.allowed_updates and kind not in self.account.allowed_updates:
            return []
        return [{"update_id": next(self._update_ids), kind: content}]

    def _tell_watchers(self, message: Message) -> None:
        for watcher in self.watchers:
            watcher(message)
