"""Telling those who found nobody with /find, once, that someone is looking now."""

import asyncio
from collections.abc import Collection
from functools import partial, reduce
from itertools import compress

from msgspec.structs import replace

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.messages.announcements import find_keyboard, someone_looks
from handlers.messages.speech.voice import Voice
from handlers.stored.profile import PROFILES
from handlers.stored.repository import DAY
from handlers.stored.search import SEARCHES, THE_SEARCH, Search
from infra.faults import CallFailed, Fault
from infra.telegram import Address, Message

MOST_TOLD = 20
ASKING_LASTS = DAY
TELLING_LASTS = 30


async def tell_later(bot: Bot, player: PlayerId, language: str) -> None:
    """On a full list, whoever asked first makes way."""

    def add(search: Search) -> Search:
        now, others = bot.now(), search.without(player).to_tell.items()
        waiting = [(other, its) for other, its in others if its[0] > now][1 - MOST_TOLD :]
        return replace(search, to_tell=dict([*waiting, (player, (now + ASKING_LASTS, language))]))

    await SEARCHES.update(bot, THE_SEARCH, add)


async def tell_no_more(bot: Bot, player: PlayerId) -> bool:
    """Whether they were still to be told."""
    until, _ = (await SEARCHES.get(bot, THE_SEARCH)).to_tell.get(player, (0, ""))
    if until:
        await SEARCHES.update(bot, THE_SEARCH, partial(Search.without, player=player))
    return until > bot.now()


async def tell_of_a_search(bot: Bot, seated: Collection[PlayerId], update: int) -> None:
    """Whoever cannot be told just now stays on the list, for the next search."""

    def claim(search: Search) -> Search:
        is_free = search.to_tell and search.teller[1] <= bot.now()
        return replace(search, teller=(update, bot.now() + TELLING_LASTS)) if is_free else search

    search = await SEARCHES.update(bot, THE_SEARCH, claim)
    if search.teller[0] != update:
        return

    async def is_settled(player: PlayerId, until: int, language: str) -> bool:
        if player in seated or until <= bot.now():
            return True
        profile = await PROFILES.get(bot, player)
        if not profile.reachable or bot.allowance.is_short:
            return not profile.reachable
        voice = Voice(bot.telegram.username, profile.language or language, reader=profile.reader)
        message = Message(voice.finish(someone_looks(voice)), find_keyboard(voice))
        try:
            await bot.telegram.send(Address(player, profile.thread), message)
        except CallFailed as failure:
            return failure.fault not in (Fault.FLOOD, Fault.UNKNOWN)
        return True

    results = await asyncio.gather(*(is_settled(p, *its) for p, its in search.to_tell.items()))
    settled = list(compress(search.to_tell, results))
    await SEARCHES.update(
        bot, THE_SEARCH, lambda old: replace(reduce(Search.without, settled, old), teller=(0, 0))
    )
