"""People who play by themselves, without knowing a rule.

They start the bot, join when the group shows a Join button, follow a link that is shared
there, and send /find when someone else is looking. In their private chat they accept a rematch, and
tap any button with a digit on it when a new keyboard comes. Menus have digits too, so they ignore
whatever the bot says in answer to something they were made to do by hand.
"""

import asyncio
import contextlib
import logging
import random
import re
from collections.abc import Collection, Coroutine, Iterator
from typing import Any, NamedTuple

from playground.room import Room
from playground.telegram import Chat, Json, Message, Person

log = logging.getLogger(__name__)

THINKING = (0.5, 1.6)
TYPING = 0.3
FOUND_AT_MOST = 3
ONE_TABLE = 10

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u2068\u2069]")


class Cues(NamedTuple):
    """The labels, in every language, of the buttons that show that others are wanted."""

    join: Collection[str]
    stop_looking: Collection[str] = ()


class Autoplay:
    def __init__(self, room: Room, cues: Cues, pace: float = 1) -> None:
        """`pace` scales every pause."""
        self.players = {person.id for person in room.people[1:]}
        self._room = room
        self._cues = cues
        self._pace = pace
        self._prompts: dict[int, Message] = {}
        """Each person's latest keyboard, until they answer it."""
        self._menus: set[Message] = set()
        self._in_menus: list[int] = []
        self._joined: set[tuple[int, Message]] = set()
        self._joining = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def set_playing(self, person: Person, playing: bool) -> None:
        if playing:
            self.players.add(person.id)
            self.resume(person)
        else:
            self.players.discard(person.id)

    def resume(self, person: Person) -> None:
        """Catch up with a lobby or a keyboard that came while someone was not playing."""
        if self._plays(person):
            self._spawn(self._join_lobby())
            self._spawn(self._answer_prompt(person))

    async def start_game(self, host: Person) -> Chat:
        """Open a lobby unless one is open, let the others join, and deal.

        Gives the chat to look at next: the one with the host's hand, or with the bot's refusal.
        """
        await self._room.start(host)
        if self._lobby() is None:
            await self._pause(TYPING)
            options = ["tables=auto"] if len(self.players | {host.id}) > ONE_TABLE else []
            await self._room.command(host, "new", *options)
            if (lobby := self._lobby()) is None:
                return self._room.group  # The bot has said why.
            self._joined.add((host.id, lobby))
        await self._join_lobby()
        await self._pause(TYPING)
        with self._room.answers_to(host) as answered:
            await self._room.command(host, "begin")
        return host.chat if host.chat in answered else self._room.group

    def notice(self, message: Message) -> None:
        """Look at a message that was posted, edited or deleted."""
        if message.edit_date is not None or message.deleted:
            return
        if not message.from_bot:
            link = re.search(
                rf"https://t\.me/{self._room.telegram.username}\?start=\S+", message.text
            )
            if link and message.chat is self._room.group:
                self._spawn(self._follow(link[0], but=message.sender))
        elif message.chat is self._room.group:
            if self._invites(message):
                self._spawn(self._join_lobby())
        elif any(label in self._cues.stop_looking for label in message.labels):
            if message.chat.id in self._in_menus:
                self._spawn(self._be_found(by=message.chat.id))
        elif self._invites(message):
            self._spawn(self._accept(self._room.person(message.chat.id), message))
        elif message.chat.id in self._in_menus:
            self._menus.add(message)
        elif _numbered_buttons(message):
            self._prompts[message.chat.id] = message
            self._spawn(self._answer_prompt(self._room.person(message.chat.id)))

    @contextlib.contextmanager
    def by_hand(self, person: Person, text: str, tapped: Message | None = None) -> Iterator[None]:
        """Wraps a private act. A move may bring the next hand; anything else brings a menu."""
        if _has_digit(text) and not text.startswith("/") and tapped not in self._menus:
            if tapped is self._prompts.get(person.id):
                self._prompts.pop(person.id, None)
            yield
            return
        self._in_menus.append(person.id)
        try:
            yield
        finally:
            self._in_menus.remove(person.id)

    async def stop(self) -> None:
        self.players.clear()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _plays(self, person: Person) -> bool:
        """A tap would tell the bot that someone who has blocked it is back."""
        return person.id in self.players and not person.chat.blocked

    def _invites(self, message: Message) -> bool:
        return self._join_button(message) is not None

    def _join_button(self, message: Message) -> Json | None:
        return next((b for b in message.buttons if b["text"] in self._cues.join), None)

    def _lobby(self) -> Message | None:
        return next(filter(self._invites, reversed(self._room.group.messages)), None)

    async def _join_lobby(self) -> None:
        async with self._joining:
            for person in list(self._room.people):
                if not self._plays(person):
                    continue
                await self._room.start(person)
                if (lobby := self._lobby()) and not self._has_joined(person, lobby):
                    self._joined.add((person.id, lobby))
                    await self._take_turns()
                    await self._join(person, lobby)

    async def _join(self, person: Person, lobby: Message) -> None:
        # A crowd taps, since dozens of /join would push the lobby out of sight.
        if len(self._room.people) > ONE_TABLE and (button := self._join_button(lobby)):
            await self._room.tap(person, lobby, button)
        else:
            await self._room.command(person, "join")

    async def _follow(self, link: str, but: Json) -> None:
        for person in list(self._room.people):
            if self._plays(person) and person.id != but["id"]:
                await self._take_turns()
                await self._room.follow(person, link)

    async def _be_found(self, by: int) -> None:
        others = [person for person in self._room.people if self._plays(person) and person.id != by]
        for person in others[:FOUND_AT_MOST]:
            await self._pause(random.uniform(*THINKING))
            await self._room.say(person, "/find", person.chat)

    async def _accept(self, person: Person, message: Message) -> None:
        await self._pause(TYPING)
        if self._plays(person) and (button := self._join_button(message)):
            await self._room.tap(person, message, button)

    def _has_joined(self, person: Person, lobby: Message) -> bool:
        """The host, and those in a reposted lobby, are listed without having asked it."""
        lines = _DIRECTION_MARKS.sub("", lobby.text).splitlines()
        listed = sum(line == person.name or line.startswith(f"{person.name} (") for line in lines)
        namesakes = sum(other.name == person.name for other in self._room.people)
        return (person.id, lobby) in self._joined or listed >= namesakes

    async def _answer_prompt(self, person: Person) -> None:
        await self._pause(random.uniform(*THINKING))
        if not self._plays(person) or person.id not in self._prompts:
            return
        prompt = self._prompts.pop(person.id)
        if buttons := _numbered_buttons(prompt):
            await self._room.tap(person, prompt, random.choice(buttons))

    async def _take_turns(self) -> None:
        """A crowd is quicker, so that it takes no longer to seat than one table does."""
        await self._pause(TYPING * min(1, ONE_TABLE / len(self._room.people)))

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds * self._pace)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A self-playing person's move failed", exc_info=error)


def _has_digit(text: str) -> bool:
    return any(character.isdecimal() for character in text)


def _numbered_buttons(message: Message) -> list[Json]:
    return [b for b in message.buttons if "callback_data" in b and _has_digit(b["text"])]
