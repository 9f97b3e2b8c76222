"""Turning Telegram's messages and taps into requests."""

from dataclasses import replace

import telegram

from engine.table.actions import Precondition
from handlers.bot import Bot
from handlers.chat.parse import typed
from handlers.chat.parse.options import are_valid_options, sets_an_option
from handlers.chat.parse.typed import LONGEST_INPUT, Typed, button_named
from handlers.chat.request import Lookups, Request, Sender, Tap
from handlers.languages import ENGLISH, nearest_language
from handlers.messages.buttons import ButtonData
from handlers.messages.feedback import sender_in
from handlers.messages.speech.names import clean_name, handle_of
from handlers.stored.once import RequestId
from infra.telegram import Address, words_of

NOT_UNDERSTOOD = "?"
FORWARDED = "»"
TOO_LONG = "…"
ANSWER = "↩"

_CHATS = ("private", "group", "supergroup")


def id_of(update: telegram.Update, now: int) -> RequestId:
    user, chat = update.effective_user, None if update.callback_query else update.effective_chat
    stream = user and user.id, chat and chat.id, update.message is None
    return RequestId.of(update.update_id, stream, now)


def from_message(bot: Bot, request_id: RequestId, message: telegram.Message) -> Request | None:
    """None for whatever is not said to this bot."""
    request = bare_request(bot, request_id, message)
    if request is None:
        return None
    if message.forward_origin:  # The words are someone else's, or from another time.
        return None if request.in_group else replace(request, command=FORWARDED)
    text, read = message.text or message.caption or "", _read(message)
    if names_another_bot(bot, message):
        return None
    replied = message.reply_to_message
    # In a forum, every message counts as a reply to its topic's first.
    author = replied.from_user if replied and not replied.forum_topic_created else None
    to_us = author is not None and author.id == bot.telegram.id
    if request.in_group and not (
        read and (read.is_slashed or (to_us and _is_an_order(read, text)))
    ):
        return None
    if not text and message.effective_attachment is None:
        return None  # A service message.
    is_operators = to_us and request.address.chat == bot.settings.operator
    asker = sender_in(replied.text or "") if replied and is_operators else None
    if asker:
        return replace(request, command=ANSWER, answers=asker, words=words_of(message))
    command, argument = (read.command, read.argument) if read else (NOT_UNDERSTOOD, "")
    mentions = (e.user for e in (*message.entities, *message.caption_entities) if e.user)
    return replace(
        request,
        mentioned=next((sender_of(user) for user in mentions if not user.is_bot), None),
        words=words_of(message),
        command=command,
        argument=TOO_LONG if read and len(text) > LONGEST_INPUT else argument,
        replied_to=sender_of(author) if author and not author.is_bot else None,
    )


def _is_an_order(read: Typed, text: str) -> bool:
    """A reply may be talk among the group: "Ouch!", "Easy!" or "End: 3-1"."""
    if read.command == "set":
        return "=" in text or are_valid_options(text)
    is_a_level = read.command == "begin" and read.argument
    is_named = button_named(text) or typed.order_in(text)
    return read.command not in ("say", "yes") and not is_a_level and is_named is not None


def names_another_bot(bot: Bot, message: telegram.Message) -> bool:
    read = _read(message)
    return read is not None and read.to_bot not in (None, bot.telegram.username.casefold())


def _read(message: telegram.Message) -> Typed | None:
    # Only the start is read, so that a huge message costs nothing.
    start = (message.text or message.caption or "")[:LONGEST_INPUT]
    if read := typed.read(start):
        return read
    option = Typed("set", start) if sets_an_option(start) else None
    return button_named(start) or typed.order_in(start) or option


def bare_request(bot: Bot, request_id: RequestId, message: telegram.Message) -> Request | None:
    """Who wrote, where and when."""
    chat, user, sender_chat = message.chat, message.from_user, message.sender_chat
    if chat.type not in _CHATS or user is None or (user.is_bot and sender_chat is None):
        return None
    sender = sender_of(user)
    if sender_chat is not None:
        sender = sender._replace(is_real=False, is_anonymous_admin=sender_chat.id == chat.id)
    address = Address(chat.id, message.message_thread_id if message.is_topic_message else None)
    expects = Precondition(typed_at=int(message.date.timestamp()))
    return replace(
        request_from(bot, request_id, sender, address, title_of(chat)),
        expects=expects,
        message_id=message.message_id,
        in_forum=bool(chat.is_forum),
    )


def request_from(
    bot: Bot, request_id: RequestId, sender: Sender, address: Address, title: str
) -> Request:
    lookups = Lookups(bot, sender.id, address.chat)
    return Request(bot, request_id, sender, address, title, lookups, NOT_UNDERSTOOD)


def from_tap(bot: Bot, request_id: RequestId, query: telegram.CallbackQuery) -> Request:
    try:
        data = ButtonData.parse(query.data or "")
    except ValueError:
        data = ButtonData(NOT_UNDERSTOOD)
    # With no message to say where it was made, a tap has only the rights of a private one.
    address, title, message_id, html = Address(query.from_user.id), "", None, None
    in_forum = on_picture = False
    if (message := query.message) and message.chat.type in _CHATS:
        in_forum = bool(message.chat.is_forum)
        address = Address(message.chat.id, data.table.topic if data.table and in_forum else None)
        title, message_id = title_of(message.chat), message.message_id
        if isinstance(message, telegram.Message):
            on_picture = bool(message.photo)
            if data.command == "pick":
                html = message.caption_html if on_picture else message.text_html
            if message.is_topic_message:
                address = Address(message.chat.id, message.message_thread_id)
    return replace(
        request_from(bot, request_id, sender_of(query.from_user), address, title),
        in_forum=in_forum,
        command=data.command,
        argument=data.argument,
        expects=Precondition(data.game, data.prompt),
        tap=Tap(query.id, query.data or "", data.table, message_id, html, on_picture),
    )


def sender_of(user: telegram.User) -> Sender:
    name = clean_name(user.first_name) or clean_name(user.last_name or user.username or "")
    language = (nearest_language(user.language_code) or ENGLISH) if user.language_code else None
    surname = clean_name(user.last_name or "") if clean_name(user.first_name) else ""
    sender = Sender(user.id, name, language, first_name=user.first_name, surname=surname)
    return sender._replace(handle=handle_of(user.username))


def title_of(chat: telegram.Chat) -> str:
    return clean_name(chat.title or "", longest=32, most_bytes=56)
