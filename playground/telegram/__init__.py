"""A strict stand-in for Telegram: plain synchronous Python, in memory, on a clock you supply.

The bot's side is `Telegram.call`. The people's side is `Person`, whose every act returns the
updates that the bot would get. Nothing delivers them, so a test may repeat, delay or reorder them.

    telegram = Telegram()
    alice = telegram.person("Alice")
    group = telegram.group("Friday Games", alice)
    updates = alice.add_bot(group) + alice.say("/new@SixTakesBot", group)
    status, body = telegram.call("sendMessage", {"chat_id": group.id, "text": "Hello"})

To read the code, start at `state.py`, which holds what exists. `people.py`, `message_methods.py`
and `account_methods.py` change it, `service.py` joins them as `Telegram`, and `http.py` serves it.
"""

from playground.telegram.chats import Chat, Group, Message, PrivateChat, Tap
from playground.telegram.people import Person
from playground.telegram.service import Call, Telegram
from playground.telegram.wire import Json, Upload

__all__ = [
    "Call",
    "Chat",
    "Group",
    "Json",
    "Message",
    "Person",
    "PrivateChat",
    "Tap",
    "Telegram",
    "Upload",
]
