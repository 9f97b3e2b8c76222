"""The `Telegram` class, which makes people and groups and routes each call to its API method."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from playground.telegram import account_methods, message_methods
from playground.telegram.chats import Group, GroupKind
from playground.telegram.flood import LONGEST_HOLD
from playground.telegram.people import Person
from playground.telegram.state import Poll, State
from playground.telegram.wire import Json, Parameters, Refusal, Upload

TOKEN = "600600600:stand-in-token-that-opens-nothing-at-all"

Judge = Callable[[str, Mapping[str, Any]], None]
"""Checks a call's method and parameters, and raises AssertionError if they are malformed."""

# The Bot API ignores the case of a method's name, so `send_message` is filed as "sendmessage".
_METHODS: dict[str, Callable[[State, Parameters], Any]] = {
    method.__name__.replace("_", ""): method
    for method in (
        message_methods.send_message,
        message_methods.send_photo,
        message_methods.send_document,
        message_methods.send_voice,
        message_methods.edit_message_text,
        message_methods.edit_message_caption,
        message_methods.edit_message_reply_markup,
        message_methods.delete_message,
        message_methods.delete_messages,
        message_methods.answer_callback_query,
        account_methods.get_me,
        account_methods.get_chat,
        account_methods.get_chat_administrators,
        account_methods.get_chat_member,
        account_methods.set_webhook,
        account_methods.delete_webhook,
        account_methods.get_webhook_info,
        account_methods.get_updates,
        account_methods.set_my_commands,
        account_methods.get_my_commands,
        account_methods.set_my_description,
        account_methods.get_my_description,
        account_methods.set_my_short_description,
        account_methods.get_my_short_description,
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


class Telegram(State):
    """The bot acts on it through `call`, and each user through a `Person`."""

    def __init__(
        self,
        *,
        token: str = TOKEN,
        username: str = "SixTakesBot",
        clock: Callable[[], float] = time.time,
        rate_limits: bool = False,
        judge: Judge | None = None,
    ) -> None:
        super().__init__(token=token, username=username, clock=clock, rate_limits=rate_limits)
        self.people: dict[int, Person] = {}
        self.calls: list[Call] = []
        self.objections: list[AssertionError] = []
        """What `judge` raised. Kept, since the bot's client would take it for a network error."""
        self._judge = judge

    def person(self, name: str, language_code: str | None = "en", **fields: Any) -> Person:
        """Someone who has not yet started the bot. `fields` are the Bot API's, as `last_name`."""
        user = {"id": 7_000_000_001 + len(self.people), "is_bot": False, "first_name": name}
        if language_code:
            user["language_code"] = language_code
        person = Person(self, user | fields)
        self.people[person.id] = person
        self.users[person.id] = person.user
        self.chats[person.id] = person.chat
        return person

    def group(
        self, title: str, owner: Person, *members: Person, kind: GroupKind = "supergroup"
    ) -> Group:
        """A group that the bot is not yet in."""
        return self.new_group(title, kind, owner.id, (person.id for person in (owner, *members)))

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
        """Answer a long poll that has finished waiting, without slowing it as a repeated poll."""
        with self._lock:
            poll, self.account.last_poll = self.account.last_poll, Poll()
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
