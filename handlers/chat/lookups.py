"""The sender's profile and the chat's group, each read at most once for a request."""

from collections.abc import Callable

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.stored.group import GROUPS, Group, Home, find_home
from handlers.stored.profile import PROFILES, Profile
from handlers.tables.caller import Caller
from handlers.tables.outcome import Outcome
from handlers.tables.seats import visit_tables


class Lookups:
    def __init__(self, bot: Bot, person: PlayerId, chat: int) -> None:
        self._bot, self._person, self._chat = bot, person, chat
        self._profile: Profile | None = None
        self._home: Home | None = None

    @property
    def known_profile(self) -> Profile | None:
        return self._profile

    async def profile(self) -> Profile:
        self._profile = self._profile or await PROFILES.get(self._bot, self._person)
        return self._profile

    async def home(self) -> Home:
        self._home = self._home or await find_home(self._bot, self._chat)
        return self._home

    async def update_profile(self, edit: Callable[[Profile], Profile]) -> Profile:
        self._profile = await PROFILES.update(self._bot, self._person, edit)
        return self._profile

    async def update_group(self, edit: Callable[[Group], Group]) -> Home:
        home_id = (await self.home()).id
        self._home = Home(home_id, await GROUPS.update(self._bot, home_id, edit))
        return self._home

    async def visit_tables(self, caller: Caller) -> list[Outcome]:
        caller = caller._replace(profile=await self.profile())
        self._profile, visits = await visit_tables(self._bot, caller)
        return visits
