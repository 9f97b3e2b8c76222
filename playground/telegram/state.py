"""What Telegram holds: the bot's account, users, chats, files and unanswered taps.

The Bot API methods and people's acts both work on a `State`, so neither imports the other.
"""

import itertools
import math
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from playground.telegram.chats import Chat, Group, GroupKind, Message, Tap
from playground.telegram.flood import FloodControl, too_many_requests
from playground.telegram.wire import Json, Parameters, Upload, bad_request


class Poll(NamedTuple):
    """A call of getUpdates, with the limit and timeout that the server applied to it."""

    offset: int = 0
    at: float = -math.inf
    limit: int = 100
    timeout: int = 0


@dataclass
class Account:
    """What the bot has registered. A language of "" is the default."""

    webhook_url: str = ""
    secret_token: str = ""
    max_connections: int = 40
    allowed_updates: list[str] = field(default_factory=list)
    webhook_error: tuple[int, str] | None = None
    """The date and description of a failed delivery, for getWebhookInfo to report."""
    pending: list[Json] = field(default_factory=list)
    last_poll: Poll = field(default_factory=Poll)
    commands: dict[tuple[str, str], list[Json]] = field(default_factory=dict)
    """By scope and language."""
    descriptions: dict[str, str] = field(default_factory=dict)
    short_descriptions: dict[str, str] = field(default_factory=dict)
    main_app_url: str = ""
    """The main Mini App, which only BotFather sets."""
    is_on_test_server: bool = False
    """There, a Mini App's address need not be HTTPS."""
    menu_writes_left: float = math.inf
    """Once this many menus and descriptions have been written, the next gets 429."""
    menu_wait: int = 480
    """The `retry_after` of that 429."""


class State:
    def __init__(
        self, *, token: str, username: str, clock: Callable[[], float], rate_limits: bool
    ) -> None:
        self.token, self.username, self.clock = token, username, clock
        self.bot: Json = {
            "id": int(token.partition(":")[0]),
            "is_bot": True,
            "first_name": "6 Takes",
            "username": username,
        }
        self.account = Account()
        self.users: dict[int, Json] = {}
        """Each person's own `user`, not a copy, so that a change of name shows everywhere."""
        self.chats: dict[int, Chat] = {}
        self.files: dict[str, Upload] = {}
        self.voice_notes: dict[str, Json] = {}
        self.open_taps: dict[str, Tap] = {}
        self.watchers: list[Callable[[Message], None]] = []
        """Told of each message that is posted, edited or deleted."""
        self._flood_control = FloodControl() if rate_limits else None
        self._throttled_until: dict[int, float] = {}
        self._message_ids = itertools.count(1)
        self._update_ids = itertools.count(500_000_001)
        self._tap_ids = itertools.count(4_000_000_000_000_000_001)
        # A test acts for the people in one thread while the HTTP server answers in another.
        self._lock = threading.RLock()

    def reachable_chat(self, given: Parameters) -> Chat:
        """The chat that a call names. Refuses the call if the bot has no access to it."""
        if not given.text("chat_id"):
            raise bad_request("chat_id is empty")
        chat = self.chats.get(given.number("chat_id"))
        if chat is None:
            raise bad_request("chat not found")
        chat.check_reachable()
        return chat

    def enqueue(self, updates: Iterable[Json]) -> None:
        """Hold updates for getUpdates."""
        with self._lock:
            self.account.pending.extend(updates)

    def throttle(self, chat: Chat, seconds: float) -> None:
        """Answer every send and edit in this chat with 429 for a while, whatever the rate."""
        self._throttled_until[chat.id] = self.clock() + seconds

    def admit(self, chat: Chat) -> None:
        """Count one send or edit against the rate limits, or refuse it with 429."""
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

    def new_group(self, title: str, kind: GroupKind, owner: int, members: Iterable[int]) -> Group:
        chat_id = -(4_000_000_000 if kind == "group" else 1_002_000_000_000) - len(self.chats)
        group = Group(id=chat_id, bot_id=self.bot["id"], title=title, kind=kind, owner=owner)
        group.members = set(members)
        self.chats[chat_id] = group
        return group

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
