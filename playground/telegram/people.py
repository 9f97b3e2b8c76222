"""What people do in Telegram. Each act returns the updates that the bot would get for it.

An act that no Telegram app would allow raises ValueError.
"""

from playground.telegram.chats import Chat, Group, Message, PrivateChat, Tap
from playground.telegram.html import utf16_length
from playground.telegram.keyboards import read_bot_link
from playground.telegram.mini_apps import launch_address
from playground.telegram.state import State
from playground.telegram.text import LONGEST_TEXT, Text, read_text
from playground.telegram.wire import Json

ANONYMOUS_ADMIN = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}


class Person:
    def __init__(self, state: State, user: Json) -> None:
        self._state = state
        self.user = user
        self.id: int = user["id"]
        self.name: str = user["first_name"]
        self.chat = PrivateChat(id=self.id, bot_id=state.bot["id"], user=user)
        """The private chat with the bot."""
        self.last_tap: Tap | None = None

    def __repr__(self) -> str:
        return f"Person({self.name!r})"

    def say(
        self,
        text: str,
        chat: Chat | None = None,
        *,
        reply_to: Message | None = None,
        topic: int | None = None,
        anonymously: bool = False,
    ) -> list[Json]:
        """Send a message, privately unless a group is given."""
        chat = chat or (reply_to.chat if reply_to else self.chat)
        self._check_may_write(chat)
        topic = reply_to.topic if reply_to else topic
        message = Message(chat, self.user, *_typed(text), reply_to=reply_to, topic=topic)
        if topic and not (isinstance(chat, Group | PrivateChat) and topic in chat.topics):
            raise ValueError(f"There is no topic {topic} in this chat.")
        if anonymously:
            if not (isinstance(chat, Group) and chat.is_admin(self.id)):
                raise ValueError("Only a group's admin can be anonymous.")
            message.sender = ANONYMOUS_ADMIN
            message.extra = {"sender_chat": chat.to_json()}
        if chat is self.chat:
            self.chat.started = True
        return self._if_bot_hears("message", self._state.post(message))

    def record(self, seconds: int) -> list[Json]:
        """Send the bot a voice note."""
        self._check_may_write(self.chat)
        name = f"voice{len(self._state.voice_notes)}"
        voice = {"file_id": name, "file_unique_id": name, "duration": seconds}
        self._state.voice_notes[name] = voice
        message = self._state.post(Message(self.chat, self.user, extra={"voice": voice}))
        return self._state.updates("message", message.to_json())

    def edit(self, message: Message, text: str) -> list[Json]:
        if message.sender["id"] != self.id:
            raise ValueError("Only its sender can edit a message.")
        message.text, message.entities = _typed(text)
        self._state.mark_edited(message)
        return self._if_bot_hears("edited_message", message)

    def delete(self, message: Message) -> list[Json]:
        """Bots are never told of a deletion."""
        self._state.remove(message)
        return []

    def tap(self, message: Message, button: str | Json, *, accessible: bool = True) -> list[Json]:
        """Tap the button with this label. The bot's answer appears in `last_tap`.

        A button may also be given whole: one that an edit has since removed, or a made-up one.
        """
        if isinstance(button, str):
            if button not in message.labels:
                raise ValueError(f"No button {button!r} among {message.labels}.")
            button = message.buttons[message.labels.index(button)]
        if "web_app" in button:
            return []  # The bot is not told. `open_app` gives the address.
        if "url" in button:
            return self.follow(button["url"])
        self.last_tap = self._state.new_tap()
        stub = {"chat": message.chat.to_json(), "message_id": message.id, "date": 0}
        query = {
            "id": self.last_tap.id,
            "from": self.user,
            "message": message.to_json() if accessible and not message.deleted else stub,
            "chat_instance": str(message.chat.id),
            "data": button["callback_data"],
        }
        return self._state.updates("callback_query", query)

    def follow(self, url: str, group: Group | None = None) -> list[Json]:
        """Open a t.me link to the bot. A `startgroup` link needs the group to add it to."""
        username = self._state.username
        link = read_bot_link(url, username)
        if link is None:
            raise ValueError(f"{url} is no working link to @{username}.")
        if link.kind == "startapp":
            return []
        if link.kind == "startgroup":
            if group is None:
                raise ValueError("Choose a group to add the bot to.")
            added = [] if group.has_bot else self.add_bot(group)
            return added + self.say(f"/start@{username} {link.payload}", group)
        if link.kind is None and self.chat.started and not self.chat.blocked:
            return []
        unblocked = self.unblock() if self.chat.blocked else []
        return unblocked + self.say(f"/start {link.payload}")

    def open_app(self, button: Json, *, theme: str = "light") -> str:
        """The address at which a `web_app` button, or a `startapp` link, opens its Mini App."""
        state = self._state
        if "web_app" in button:
            return launch_address(state, self.user, button["web_app"]["url"], "", theme)
        link = read_bot_link(button.get("url", ""), state.username)
        if not (link and link.kind == "startapp" and state.account.main_app_url):
            raise ValueError("That button opens no Mini App.")
        return launch_address(state, self.user, state.account.main_app_url, link.payload, theme)

    def block(self) -> list[Json]:
        self.chat.blocked = True
        return self._bot_status_changed(self.chat, "member", "kicked")

    def unblock(self) -> list[Json]:
        self.chat.blocked = False
        return self._bot_status_changed(self.chat, "kicked", "member")

    def deactivate(self) -> list[Json]:
        """Delete the account. The bot finds out when it next writes."""
        self.chat.deactivated = True
        return []

    def join(self, group: Group) -> list[Json]:
        group.members.add(self.id)
        return self._announce(group, {"new_chat_members": [self.user]})

    def leave(self, group: Group) -> list[Json]:
        self._check_may_write(group)
        group.members.remove(self.id)
        return self._announce(group, {"left_chat_member": self.user})

    def remove(self, member: "Person", group: Group) -> list[Json]:
        """The same message as when they leave, but from the admin."""
        group.members.remove(member.id)
        return self._announce(group, {"left_chat_member": member.user})

    def add_bot(self, group: Group) -> list[Json]:
        self._check_may_write(group)
        before, group.bot_status = group.bot_status or "left", "member"
        changed = self._bot_status_changed(group, before, "member")
        return changed + self._announce(group, {"new_chat_members": [self._state.bot]})

    def remove_bot(self, group: Group) -> list[Json]:
        changed = self._bot_status_changed(group, "member", "kicked")
        announced = self._announce(group, {"left_chat_member": self._state.bot})
        group.bot_status = "kicked"
        return changed + announced

    def open_topic(self, forum: Group, name: str) -> list[Json]:
        """The new topic's id is the last key of `forum.topics`."""
        if forum.kind != "forum":
            raise ValueError("Only a forum has topics.")
        news = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        message = self._state.post(Message(forum, self.user, extra=news))
        message.topic = message.id
        forum.topics[message.id] = "open"
        return self._state.updates("message", message.to_json()) if forum.has_bot else []

    def migrate(self, group: Group) -> list[Json]:
        """Make a basic group a supergroup, which is then `group.migrated_to`."""
        if group.kind != "group" or group.migrated_to:
            raise ValueError("Only a basic group can become a supergroup.")
        new = self._state.new_group(group.title, "supergroup", group.owner, group.members)
        new.admins, new.bot_status = set(group.admins), group.bot_status
        group.migrated_to = new
        moved = self._announce(group, {"migrate_to_chat_id": new.id})
        arrived = self._announce(new, {"migrate_from_chat_id": group.id})
        # To the bot, the supergroup is a new chat that it has just been added to.
        added = self._bot_status_changed(new, "left", "member") if new.has_bot else []
        return added + moved + arrived

    def _check_may_write(self, chat: Chat) -> None:
        if isinstance(chat, Group):
            if self.id not in chat.members or chat.migrated_to:
                raise ValueError(f"{self.name} is not in {chat.title}, or it has migrated.")
        elif chat is not self.chat or self.chat.blocked:
            raise ValueError(f"{self.name} has blocked the bot, or this is another's chat.")

    def _if_bot_hears(self, kind: str, message: Message) -> list[Json]:
        chat = message.chat
        if isinstance(chat, Group) and not _passes_privacy(message, chat, self._state.username):
            return []
        return self._state.updates(kind, message.to_json())

    def _announce(self, group: Group, news: Json) -> list[Json]:
        message = self._state.post(Message(group, self.user, extra=news))
        return self._state.updates("message", message.to_json()) if group.has_bot else []

    def _bot_status_changed(self, chat: Chat, before: str, after: str) -> list[Json]:
        def member(status: str) -> Json:
            ban = {"until_date": 0} if status == "kicked" else {}
            return {"user": self._state.bot, "status": status, **ban}

        change = {
            "chat": chat.to_json(),
            "from": self.user,
            "date": int(self._state.clock()),
            "old_chat_member": member(before),
            "new_chat_member": member(after),
        }
        return self._state.updates("my_chat_member", change)


def _typed(text: str) -> Text:
    typed = read_text(text)
    if not 0 < utf16_length(typed.plain) <= LONGEST_TEXT:
        raise ValueError(f"A message holds 1 to {LONGEST_TEXT} characters.")
    return typed


def _passes_privacy(message: Message, group: Group, username: str) -> bool:
    if not group.has_bot:
        return False
    if group.bot_status == "administrator" or (message.reply_to and message.reply_to.from_bot):
        return True
    match message.entities:
        case [{"type": "bot_command", "offset": 0, "length": length}, *_]:
            addressee = message.text[:length].partition("@")[2]
            return addressee.lower() == username.lower() if addressee else group.bot_posted_last
    return False
