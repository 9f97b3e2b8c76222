"""What someone asks of the bot. A tap and a typed command become the same request.

So every command works both ways, and only the manner of the reply differs.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import structs

from engine.players import PlayerId
from engine.table.actions import Precondition
from handlers.bot import Bot
from handlers.stored.group import GROUPS, Group, Home, find_home
from handlers.stored.league import Member
from handlers.stored.once import RequestId, remembering
from handlers.stored.profile import PROFILES, Profile
from handlers.tables.caller import Caller, GroupChat, Purpose
from handlers.tables.outcome import Outcome
from handlers.tables.seats.visits import visit_tables
from handlers.venues import TableKey
from infra.telegram import Address, Words

NO_WORDS = Words()


class Sender(NamedTuple):
    id: PlayerId
    name: str
    language: str | None
    """The bot's language that is nearest to their app's, if the update says."""
    is_real: bool = True
    """False for a message sent in the name of a chat, which cannot take a seat."""
    is_anonymous_admin: bool = False
    first_name: str = ""
    surname: str = ""
    handle: int = 0

    @property
    def as_member(self) -> Member:
        return Member(self.name, surname=self.surname, handle=self.handle)


class Tap(NamedTuple):
    id: str
    data: str
    table: TableKey | None
    message_id: int | None
    message_html: str | None
    on_picture: bool = False


class Lookups:
    """The sender's profile and the chat's group, each read at most once for a request."""

    def __init__(self, bot: Bot, person: PlayerId, chat: int) -> None:
        self._bot, self._person, self._chat = bot, person, chat
        self.known_profile: Profile | None = None
        self._home: Home | None = None

    async def profile(self) -> Profile:
        self.known_profile = self.known_profile or await PROFILES.get(self._bot, self._person)
        return self.known_profile

    async def home(self) -> Home:
        self._home = self._home or await find_home(self._bot, self._chat)
        return self._home

    async def update_profile(self, edit: Callable[[Profile], Profile]) -> Profile:
        self.known_profile = await PROFILES.update(self._bot, self._person, edit)
        return self.known_profile

    async def note_update(self, update: RequestId) -> None:
        """In their profile, so that a repeat of it is known."""
        await self.update_profile(
            lambda old: structs.replace(old, updates=remembering(old.updates, update))
        )

    async def update_group(self, edit: Callable[[Group], Group]) -> Home:
        home_id = (await self.home()).id
        self._home = Home(home_id, await GROUPS.update(self._bot, home_id, edit))
        return self._home

    async def visit_tables(self, caller: Caller) -> list[Outcome]:
        caller = caller._replace(profile=await self.profile())
        self.known_profile, visits = await visit_tables(self._bot, caller)
        return visits


@dataclass(frozen=True)
class Request:
    bot: Bot
    id: RequestId
    sender: Sender
    address: Address
    title: str
    lookups: Lookups
    command: str
    argument: str = ""
    expects: Precondition = field(default_factory=Precondition)
    tap: Tap | None = None
    message_id: int | None = None
    words: Words = NO_WORDS
    """The message as it came, where `argument` has been made plain for matching."""
    socket: str = ""
    """That of the live table, if a button there was pressed."""
    replied_to: Sender | None = None
    mentioned: Sender | None = None
    """Chosen from Telegram's list of people, who need have no @username."""
    answers: tuple[PlayerId, str] | None = None
    """For the operator's reply to feedback: whose that was, and their language."""
    in_forum: bool = False
    purpose: Purpose = Purpose.PLAYING
    visits: Sequence[Outcome] = ()
    """Made before the command runs, if the request names no table."""

    @property
    def in_group(self) -> bool:
        return self.address.chat < 0

    @property
    def names_its_table(self) -> bool:
        """A group and a table's button do. What is typed privately may be about several."""
        return self.in_group or bool(self.tap and self.tap.table)

    @property
    def has_arrived(self) -> bool:
        """Whether this request's visits have brought its sender back to a table, or seated them."""
        return any(outcome.arrived for outcome in self.visits)

    @property
    def caller(self) -> Caller:
        return Caller(
            request_id=self.id,
            id=self.sender.id if self.sender.is_real else None,
            name=self.sender.name,
            first_name=self.sender.first_name,
            surname=self.sender.surname,
            handle=self.sender.handle,
            language=self.sender.language,
            profile=self.lookups.known_profile,
            group=GroupChat(self.address.chat, self.title) if self.in_group else None,
            purpose=self.purpose,
            button=zlib.crc32(self.tap.data.encode()) if self.tap else None,
            message=self.message_id,
            socket=self.socket,
            in_private_chat=not (self.in_group or self.socket),
            thread=None if self.in_group else self.address.topic,
        )
