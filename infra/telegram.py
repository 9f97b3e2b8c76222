"""The Bot API calls that a game makes."""

import logging
import math
import warnings
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple, TypeAlias

import telegram
from telegram import error
from telegram.warnings import PTBDeprecationWarning

from infra.clock import Clock
from infra.connection import CALL_TIMEOUT, Connection, DatedRequest
from infra.faults import CallFailed, classified
from infra.settings import Settings

log = logging.getLogger(__name__)

# An edited message is left out on purpose: it must play nothing.
ALLOWED_UPDATES = ("message", "callback_query", "my_chat_member")
LONGEST_TEXT = 4096
LONGEST_CAPTION = 1024
LONGEST_ALERT = 200
MOST_SWEPT = 100
# For how long the bot's username is trusted, and for how long once a command has named another.
NAME_LASTS, DOUBT_LASTS = 3600, 10
MOST_READINGS = 3
# A busy bot always has a few updates on their way. This many are a backlog.
BACKLOG = 20

warnings.filterwarnings("ignore", message=".*duration", category=PTBDeprecationWarning)
warnings.filterwarnings("ignore", message="Please use 'Bot.(getUpdates|getChat)'")


class Address(NamedTuple):
    chat: int
    topic: int | None = None


class Button(NamedTuple):
    label: str
    data: str | None = None
    url: str | None = None
    style: str | None = None
    app: str | None = None
    """The address of a Mini App. Only a private chat may have such a button."""


Keyboard: TypeAlias = Sequence[Sequence[Button]]


class Message(NamedTuple):
    html: str
    keyboard: Keyboard = ()
    silent: bool = False


class Sent(NamedTuple):
    id: int
    file_id: str | None = None
    """Sends its picture again, with no upload."""


class Words(NamedTuple):
    """What a person has written or recorded, as they gave it."""

    text: str = ""
    voice: str | None = None
    """A voice note's `file_id`."""
    seconds: int = 0


class Backlog(NamedTuple):
    """Of updates that the webhook has yet to accept."""

    waiting: int
    last_failed_at: int


_NO_PREVIEW = telegram.LinkPreviewOptions(is_disabled=True)


class Telegram:
    """A call that fails raises `CallFailed`."""

    def __init__(
        self, settings: Settings, request: DatedRequest | None = None, clock: Clock | None = None
    ) -> None:
        self.clock = clock or Clock()
        # One pool for both uses, because building a second costs a cold start 20 ms or more.
        self._request = request = request or Connection()
        self.client = telegram.Bot(
            settings.token,
            base_url=f"{settings.api_url}/bot",
            request=request,
            get_updates_request=request,
        )
        self.id = int(settings.token.partition(":")[0])
        self.username = ""
        self.has_main_app = False
        """Whether the operator has set one in BotFather. A link can then open it."""
        self._identified_at = self._doubted_at = -math.inf

    async def identify(self, *, in_doubt: bool = False) -> None:
        """Learn the bot's username and the time, and now and then whether either has changed."""
        now, in_doubt = self.clock.steady(), in_doubt or self.clock.is_in_doubt
        due = self._doubted_at + DOUBT_LASTS if in_doubt else self._identified_at + NAME_LASTS
        if self.username and now < due:
            return
        self._identified_at = now
        if in_doubt and self.username:
            self._doubted_at = now
        try:
            for _ in range(MOST_READINGS):
                asked_at = self.clock.steady()
                with classified():
                    me = await self.client.get_me()
                self.clock.note(self._request.date, asked_at)
                if not self.clock.is_rough:
                    break
            self.username, self.has_main_app = me.username or "", bool(me.has_main_web_app)
        except CallFailed:
            if not self.username:
                raise

    async def send(self, to: Address, message: Message, picture: bytes | str | None = None) -> Sent:
        """Send the message, as the picture's caption if there is one."""
        asked_at = self.clock.steady()
        with classified():
            if picture is None:
                sent = await self.client.send_message(
                    to.chat,
                    message.html,
                    message_thread_id=to.topic,
                    parse_mode="HTML",
                    link_preview_options=_NO_PREVIEW,
                    reply_markup=_markup(message.keyboard),
                    disable_notification=message.silent,
                )
            else:
                sent = await self.client.send_photo(
                    to.chat,
                    picture,
                    message.html,
                    filename="table.png",
                    message_thread_id=to.topic,
                    parse_mode="HTML",
                    reply_markup=_markup(message.keyboard),
                    disable_notification=message.silent,
                )
        self.clock.note(int(sent.date.timestamp()), asked_at)
        return Sent(sent.message_id, sent.photo[-1].file_id if sent.photo else None)

    async def send_file(self, to: Address, message: Message, name: str, content: bytes) -> None:
        with classified():
            await self.client.send_document(
                to.chat,
                content,
                message.html,
                reply_markup=_markup(message.keyboard),
                filename=name,
                message_thread_id=to.topic,
                parse_mode="HTML",
            )

    async def send_voice(self, to: Address, message: Message, note: bytes | str) -> None:
        with classified():
            await self.client.send_voice(
                to.chat,
                note,
                caption=message.html,
                message_thread_id=to.topic,
                parse_mode="HTML",
                reply_markup=_markup(message.keyboard),
                disable_notification=message.silent,
            )

    async def read_by_replying(self, to: Address, message_id: int, reply: Message) -> Words:
        """What a person wrote earlier in their private chat. A bot sees that only in a reply."""
        with classified():
            sent = await self.client.send_message(
                to.chat,
                reply.html,
                message_thread_id=to.topic,
                parse_mode="HTML",
                reply_parameters=telegram.ReplyParameters(message_id),
                disable_notification=True,
            )
        earlier = sent.reply_to_message
        is_theirs = earlier and earlier.from_user and earlier.from_user.id == to.chat
        return words_of(earlier) if earlier and is_theirs else Words()

    async def edit(self, chat: int, message_id: int, message: Message) -> None:
        with classified():
            await self.client.edit_message_text(
                message.html,
                chat,
                message_id,
                parse_mode="HTML",
                link_preview_options=_NO_PREVIEW,
                reply_markup=_markup(message.keyboard),
            )

    async def edit_caption(self, chat: int, message_id: int, message: Message) -> None:
        with classified():
            await self.client.edit_message_caption(
                chat,
                message_id,
                caption=message.html,
                parse_mode="HTML",
                reply_markup=_markup(message.keyboard),
            )

    async def delete(self, chat: int, message_id: int) -> None:
        with classified():
            await self.client.delete_message(chat, message_id)

    async def sweep(self, chat: int, message_ids: Sequence[int]) -> None:
        """Telegram passes over those that are gone already."""
        with classified():
            await self.client.delete_messages(chat, message_ids)

    async def answer(self, tap: str, text: str | None, *, alert: bool, url: str | None) -> None:
        with classified():
            await self.client.answer_callback_query(tap, text, show_alert=alert, url=url)

    async def updates(self, offset: int | None, wait: int) -> list[dict[str, Any]]:
        """Long polling. Unparsed, because one update that will not parse must not block the rest.

        A wrong token or a second poller raises the library's own error, for the operator to see.
        """
        asked = {"offset": offset, "timeout": wait, "allowed_updates": ALLOWED_UPDATES}
        with classified(except_for=(error.InvalidToken, error.Conflict)):
            try:
                updates: list[dict[str, Any]] = await self.client.do_api_request(
                    "getUpdates", asked, read_timeout=wait + CALL_TIMEOUT
                )
            except error.EndPointNotFound:
                # The library's word for a 401, once the token has worked before.
                raise error.InvalidToken from None
        return updates

    async def backlog(self) -> Backlog:
        with classified():
            info = await self.client.get_webhook_info()
        failed = info.last_error_date
        return Backlog(info.pending_update_count, int(failed.timestamp()) if failed else 0)

    async def is_forum(self, chat: int) -> bool:
        with classified():
            # Unparsed, because the library insists on fields that the bot has no use for.
            found = await self.client.do_api_request("getChat", {"chat_id": chat})
        return bool(found.get("is_forum"))

    async def has_left(self, chat: int, person: int) -> bool:
        """False if Telegram will not say, as it need not to a bot that is no admin."""
        try:
            with classified():
                member = await self.client.get_chat_member(chat, person)
        except CallFailed:
            return False
        return member.status in ("left", "kicked") or not getattr(member, "is_member", True)

    async def admins(self, chat: int) -> set[int]:
        with classified():
            members = await self.client.get_chat_administrators(chat)
        return {member.user.id for member in members}


def words_of(message: telegram.Message) -> Words:
    """Empty for any other kind of message, and for a forwarded one."""
    if message.forward_origin:
        return Words()
    if voice := message.voice:
        length = voice.duration
        seconds = int(length.total_seconds()) if isinstance(length, timedelta) else length
        return Words(voice=voice.file_id, seconds=seconds)
    return Words(message.text or "")


def _markup(keyboard: Keyboard) -> telegram.InlineKeyboardMarkup | None:
    def button(
        label: str, data: str | None, url: str | None, style: str | None, app: str | None
    ) -> telegram.InlineKeyboardButton:
        opens = telegram.WebAppInfo(app) if app else None
        return telegram.InlineKeyboardButton(label, url, data, web_app=opens, style=style)

    rows = [[button(*each) for each in row] for row in keyboard if row]
    return telegram.InlineKeyboardMarkup(rows) if rows else None
