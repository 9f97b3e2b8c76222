"""Passing a friend's words straight to the others. They are in no outbox, and so never stored."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from itertools import compress

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.messages.page.frames import Talk, encode
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice
from handlers.messages.talk import talk_at_page, talk_message
from infra.faults import CallFailed
from infra.sockets import SocketGone
from infra.telegram import Address, Words


async def pass_on(
    bot: Bot,
    scene: Scene,
    speaker: PlayerId,
    company: Collection[PlayerId],
    words: Callable[[Voice], Words],
) -> list[PlayerId]:
    """Returns those who got it. `words` gives a fixed phrase in each one's language."""
    people = scene.voice.people

    async def tell(player: PlayerId) -> bool:
        voice, person = Voice.for_person(bot.telegram.username, people, player), people[player]
        said, is_shown = words(voice), False
        if person.page and bot.sockets:
            with suppress(SocketGone):
                frame = Talk(talk_at_page(voice, speaker, said.text))
                await bot.sockets.send(person.page.socket, encode(frame))
                is_shown = not said.voice
        if person.blocked:
            return is_shown
        # A page can die unnoticed, and keeps nothing. So the chat has it too, without a sound.
        message = talk_message(replace(scene, voice=voice), speaker, said.text)
        message, to = message._replace(silent=is_shown), Address(player, person.thread)
        try:
            if said.voice:
                await bot.telegram.send_voice(to, message, said.voice)
            else:
                await bot.telegram.send(to, message)
        except CallFailed:
            return is_shown
        return True

    hearers = [player for player in company if player != speaker and people[player].hears_talk]
    return list(compress(hearers, await asyncio.gather(*map(tell, hearers))))
