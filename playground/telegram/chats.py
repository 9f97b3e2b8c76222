"""Chats and their messages, and what stops a bot from posting in one."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from playground.telegram.keyboards import Keyboard
from playground.telegram.wire import Json, Upload, bad_request, forbidden

GroupKind = Literal["group", "supergroup", "forum"]


@dataclass(eq=False)
class Message:
    """A message as it now stands: an edit changes it in place."""

    chat: Chat = field(repr=False)
    sender: Json = field(repr=False)
    text: str = ""
    """The caption, if there is a photo or a document."""
    entities: list[Json] = field(default_factory=list, repr=False)
    keyboard: Keyboard = field(default_factory=list, repr=False)
    photo: Upload | None = field(default=None, repr=False)
    document: Upload | None = field(default=None, repr=False)
    reply_to: Message | None = field(default=None, repr=False)
    topic: int | None = None
    silent: bool = False
    extra: Json = field(default_factory=dict, repr=False)
    """Further fields of the Bot API's Message: a service message's news, a file's description."""
    id: int = 0
    date: int = 0
    edit_date: int | None = None
    deleted: bool = False

    @property
    def from_bot(self) -> bool:
        return bool(self.sender["id"] == self.chat.bot_id)

    @property
    def buttons(self) -> list[Json]:
        return [button for row in self.keyboard for button in row]

    @property
    def labels(self) -> list[str]:
        return [button["text"] for button in self.buttons]

    def to_json(self, *, quoted: bool = False) -> Json:
        message = {
            "message_id": self.id,
            "from": self.sender,
            "chat": self.chat.to_json(),
            "date": self.date,
            **self.extra,
        }
        captioned = self.photo or self.document or "voice" in self.extra
        if self.text:
            message["caption" if captioned else "text"] = self.text
        if self.entities:
            message["caption_entities" if captioned else "entities"] = self.entities
        if self.keyboard:
            message["reply_markup"] = {"inline_keyboard": self.keyboard}
        if self.edit_date is not None:
            message["edit_date"] = self.edit_date
        if self.topic:
            message |= {"message_thread_id": self.topic, "is_topic_message": True}
        elif self.reply_to and message["chat"]["type"] == "supergroup":
            # A plain chain of replies has a thread id too, though it is no topic.
            message["message_thread_id"] = self._thread_start().id
        # Within a topic, what answers nothing else answers the topic's first message.
        answered = self.reply_to or (self.chat.find(self.topic) if self.topic else None)
        if answered and answered is not self and not quoted:
            message["reply_to_message"] = answered.to_json(quoted=True)
        return message

    def _thread_start(self) -> Message:
        return self.reply_to._thread_start() if self.reply_to else self


@dataclass(eq=False)
class Tap:
    """A callback query, and the bot's answer once there is one."""

    id: str
    at: float
    answered: bool = False
    text: str = ""
    alert: bool = False
    url: str = ""


@dataclass(eq=False, kw_only=True)
class Chat:
    id: int
    bot_id: int = field(repr=False)
    messages: list[Message] = field(default_factory=list, repr=False)
    """Oldest first, without those that were deleted."""

    @property
    def bot_messages(self) -> list[Message]:
        return [message for message in self.messages if message.from_bot]

    def find(self, message_id: int) -> Message | None:
        return next((m for m in reversed(self.messages) if m.id == message_id), None)

    def to_json(self) -> Json:
        raise NotImplementedError

    def check_reachable(self) -> None:
        """Refuse any call about this chat, if the bot has no access to it."""
        raise NotImplementedError


@dataclass(eq=False, kw_only=True)
class PrivateChat(Chat):
    user: Json = field(repr=False)
    started: bool = False
    blocked: bool = False
    deactivated: bool = False
    topics: dict[int, Literal["open", "closed"]] = field(default_factory=dict)
    """Its threads, for a bot that has them switched on."""

    def to_json(self) -> Json:
        names = ("first_name", "last_name", "username")
        return {"id": self.id, "type": "private"} | {
            name: self.user[name] for name in names if name in self.user
        }

    def check_reachable(self) -> None:
        if self.deactivated:
            raise forbidden("user is deactivated")
        if self.blocked:
            raise forbidden("bot was blocked by the user")
        if not self.started:
            raise forbidden("bot can't initiate conversation with a user")


@dataclass(eq=False, kw_only=True)
class Group(Chat):
    """Set the rights and the topics' states directly, as an admin would in the settings."""

    title: str
    kind: GroupKind
    owner: int
    members: set[int] = field(default_factory=set)
    admins: set[int] = field(default_factory=set)
    """Besides the owner."""
    bot_status: Literal["member", "administrator", "kicked"] | None = None
    bot_may_post: bool = True
    bot_may_post_photos: bool = True
    bot_may_post_documents: bool = True
    bot_posted_last: bool = False
    """Whether ours was the last bot to post. Clear it to have another bot speak."""
    topics: dict[int, Literal["open", "closed"]] = field(default_factory=dict)
    migrated_to: Group | None = None
    last_message_id: int = 0

    @property
    def has_bot(self) -> bool:
        return self.bot_status in ("member", "administrator")

    def is_admin(self, user_id: int) -> bool:
        return user_id in self.members and (user_id == self.owner or user_id in self.admins)

    def to_json(self) -> Json:
        if self.kind == "forum":
            return {"id": self.id, "type": "supergroup", "title": self.title, "is_forum": True}
        return {"id": self.id, "type": self.kind, "title": self.title}

    def check_reachable(self) -> None:
        if self.bot_status is None:
            raise bad_request("chat not found")
        if self.migrated_to:
            raise bad_request(
                "group chat was upgraded to a supergroup chat",
                migrate_to_chat_id=self.migrated_to.id,
            )
        if self.bot_status == "kicked":
            raise forbidden(f"bot was kicked from the {self.to_json()['type']} chat")

    def check_may_post(self, what: str, topic: int | None) -> None:
        if topic and topic not in self.topics:
            raise bad_request("message thread not found")
        rights = {"photos": self.bot_may_post_photos, "documents": self.bot_may_post_documents}
        if not self.bot_may_post or not rights.get(what, True):
            raise bad_request(f"not enough rights to send {what} to the chat")
        if topic and self.topics[topic] == "closed":
            raise bad_request("TOPIC_CLOSED")
