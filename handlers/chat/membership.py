"""News of who is in a chat: the bot added, removed or blocked, a player gone, a group changed."""

from collections.abc import Iterable
from functools import partial

import telegram
from msgspec.structs import replace

from engine.table.actions import Actor, Block
from handlers.bot import Bot
from handlers.chat.commands.group_settings import greet
from handlers.chat.parse.requests import bare_request, request_from, sender_of, title_of
from handlers.chat.replies import say
from handlers.chat.request import Request
from handlers.stored.group import GROUPS, Group, find_home, leave_forwarding_address
from handlers.stored.once import RequestId
from handlers.stored.profile import PROFILES
from handlers.tables.caller import Caller, GroupChat
from handlers.tables.changes.operations import Decline, LoseGroup, MoveGroup, Operation, Visit
from handlers.tables.service import act
from handlers.venues import TableKey
from infra.telegram import Address

_GONE = ("left", "kicked")


async def bot_status_changed(
    bot: Bot, request_id: RequestId, news: telegram.ChatMemberUpdated
) -> None:
    chat, is_gone = news.chat, news.new_chat_member.status in _GONE
    if chat.type == "private" and is_gone:
        await _blocked(bot, request_id, chat.id)
    elif chat.type in ("group", "supergroup") and is_gone:
        await _removed(bot, request_id, chat.id)
    elif chat.type == "group" and news.old_chat_member.status in _GONE:
        # For a supergroup this also comes when a group has only been upgraded, so there the
        # greeting waits for the service message.
        adder, here = sender_of(news.from_user), Address(chat.id)
        await _added(request_from(bot, request_id, adder, here, title_of(chat)))


async def handle_service_message(
    bot: Bot, request_id: RequestId, message: telegram.Message
) -> bool:
    """Whether it was one that matters to a game."""
    chat, me = message.chat.id, bot.telegram.id
    if message.migrate_to_chat_id:
        await _moved(bot, request_id, chat, message.migrate_to_chat_id)
    elif message.migrate_from_chat_id:
        await _moved(bot, request_id, message.migrate_from_chat_id, chat)
    elif message.left_chat_member and message.left_chat_member.id == me:
        await _removed(bot, request_id, chat)
    elif message.left_chat_member:
        gone, by = message.left_chat_member.id, message.from_user.id if message.from_user else None
        remover = None if by in (None, gone) else Actor(by, is_admin=True)
        await _player_left(bot, request_id, chat, Decline(gone, remover))
    elif message.new_chat_title:
        await _renamed(bot, GroupChat(chat, title_of(message.chat)))
    elif message.group_chat_created or any(user.id == me for user in message.new_chat_members):
        if request := bare_request(bot, request_id, message):
            await _added(request)
    else:
        return False
    return True


async def _tell(
    bot: Bot, request_id: RequestId, tables: Iterable[TableKey], news: Operation
) -> None:
    for key in tables:
        await act(bot, key, Caller(request_id, is_bot=True), news)


async def _added(request: Request) -> None:
    await say(request, await greet(request, again_after=None))


async def _renamed(bot: Bot, group: GroupChat) -> None:
    for key in (await find_home(bot, group.id)).tables:
        await act(bot, key, Caller(group=group, is_bot=True), Visit())


async def _removed(bot: Bot, request_id: RequestId, chat: int) -> None:
    home = await find_home(bot, chat)
    await _tell(bot, request_id, home.tables, LoseGroup(chat))
    await GROUPS.update(bot, home.id, lambda group: replace(group, greeted_at=None))


async def _blocked(bot: Bot, request_id: RequestId, player: int) -> None:
    profile = await PROFILES.update(bot, player, lambda old: replace(old, reachable=False))
    await _tell(bot, request_id, map(TableKey.parse, profile.tables), Block(player))


async def _player_left(bot: Bot, request_id: RequestId, chat: int, going: Decline) -> None:
    """Removing a player from the group is a kick."""
    home, player = await find_home(bot, chat), going.player
    await _tell(bot, request_id, home.tables, going)
    if player in home.group.subscribers:
        await GROUPS.update(bot, home.id, partial(Group.without_notifying, players=[player]))


async def _moved(bot: Bot, request_id: RequestId, old_chat: int, new_chat: int) -> None:
    """Said twice, in either order, and a failed send may have found it out first."""
    await leave_forwarding_address(bot, old_chat, new_chat)
    await _tell(bot, request_id, [TableKey(old_chat)], MoveGroup(new_chat))
