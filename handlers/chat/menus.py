"""The command menus and descriptions that Telegram shows, in every language.

Telegram flood-limits writing them, with waits of minutes. So only what differs is written, and a
try that is cut short says where the next is to begin, and when.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from datetime import timedelta
from functools import partial

import telegram
from msgspec.structs import replace
from telegram.error import BadRequest, NetworkError, RetryAfter, TelegramError

from handlers.bot import Bot
from handlers.chat.commands.directory import COMMANDS
from handlers.languages import ENGLISH, base, languages, nearest_language
from handlers.messages import guide
from handlers.messages.speech.voice import Voice
from handlers.stored.retry import persist
from infra.settings import Settings
from infra.wakeups import LONGEST_DELAY, MenusLeft, Wakeup, WakeupQueue

log = logging.getLogger(__name__)

FIRST_PAUSE = 5
# Seconds, which leave the wake-up function time to queue the next try.
WAKEUP_LIMIT = 45
# Wake-ups in a row that get nothing done. At the longest delay they last two days.
MOST_TRIES = 200

_ALL = MenusLeft()
_IN_ANY_GROUP = "new join begin leave scores finish stop top"
# At most ten each, so that a menu fits a screen. /help has the rest. An admin sees only the last.
_SCOPES = {
    telegram.BotCommandScopeAllPrivateChats(): (
        "new invite find daily learn hand reader options privacy help"
    ),
    telegram.BotCommandScopeAllGroupChats(): f"{_IN_ANY_GROUP} daily help",
    telegram.BotCommandScopeAllChatAdministrators(): f"{_IN_ANY_GROUP} settings help",
}


async def publish_menus(
    client: telegram.Bot, settings: Settings, left: MenusLeft = _ALL, *, limit: float | None = None
) -> MenusLeft | None:
    """One try. Returns what is left, if anything, and raises only what no later try would cure."""
    try:
        async with asyncio.timeout(limit):
            for step in list(_steps(client, settings))[left.done :]:
                await step()
                left = MenusLeft(left.done + 1)
    except RetryAfter as flood:
        asked = flood.retry_after
        wait = int(asked.total_seconds()) if isinstance(asked, timedelta) else asked
    except BadRequest:  # The library counts it as a network error.
        raise
    except (NetworkError, TimeoutError):
        wait = min(FIRST_PAUSE * 2**left.tries, LONGEST_DELAY)
    else:
        return None
    return MenusLeft(left.done, left.tries + 1, wait)


async def finish_menus(client: telegram.Bot, settings: Settings) -> None:
    """Try until they are done, in a process that can wait."""
    left: MenusLeft | None = _ALL
    while left:
        await asyncio.sleep(left.wait)
        left = await _try_unattended(client, settings, left)


async def queue_menus(wakeups: WakeupQueue, left: MenusLeft) -> None:
    """The wake-up carries whatever of the wait is too long for the queue."""
    delay = min(left.wait, LONGEST_DELAY)
    await wakeups.send(Wakeup(menus=replace(left, wait=left.wait - delay)), delay)


async def resume_menus(bot: Bot, left: MenusLeft) -> None:
    """One link in a chain of wake-ups."""
    rest = (
        replace(left, tries=left.tries + 1)
        if left.wait
        else await _try_unattended(bot.telegram.client, bot.settings, left, WAKEUP_LIMIT)
    )
    if rest and rest.tries >= MOST_TRIES:
        log.error("Gave up on the menus. Deploy again, or run `sixtakes setup` again")
    elif rest:
        await persist(bot.rng, partial(queue_menus, bot.wakeups, rest))


async def _try_unattended(
    client: telegram.Bot, settings: Settings, left: MenusLeft, limit: float | None = None
) -> MenusLeft | None:
    try:
        rest = await publish_menus(client, settings, left, limit=limit)
    except TelegramError as refusal:
        log.error("Telegram refused the menus: %s", refusal.message)
        return None
    if rest:
        log.info("Telegram has not taken all the menus. Trying again in %d seconds", rest.wait)
    elif left.tries:
        log.info("The menus are finished")
    return rest


def _steps(client: telegram.Bot, settings: Settings) -> Iterator[Callable[[], Awaitable[None]]]:
    async def menu(voice: Voice, code: str | None, scope: telegram.BotCommandScope) -> None:
        listed = ((name, COMMANDS[name]) for name in _SCOPES[scope].split())
        commands = [(n, c.summary(voice)) for n, c in listed if c.summary and c.is_on(settings)]
        shown = await client.get_my_commands(scope, code)
        if [(each.command, each.description) for each in shown] != commands:
            await client.set_my_commands(commands, scope, code)

    async def description(voice: Voice, code: str | None) -> None:
        text = voice.finish(guide.description(voice))
        if (await client.get_my_description(code)).description != text:
            await client.set_my_description(text, code)

    async def short_description(voice: Voice, code: str | None) -> None:
        text = voice.finish(guide.short_description(voice))
        if (await client.get_my_short_description(code)).short_description != text:
            await client.set_my_short_description(text, code)

    # Telegram files these under two letters, so a language's regions share those of the nearest.
    for letters in dict.fromkeys(map(base, languages())):
        voice = Voice("", nearest_language(letters) or ENGLISH)
        # English is filed under no language, so that it serves all that have no menu.
        code = None if letters == ENGLISH else letters
        for scope in _SCOPES:
            yield partial(menu, voice, code, scope)
        yield partial(description, voice, code)
        yield partial(short_description, voice, code)
