"""Keeping those who have been erased out of what an import leaves in a store."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.privacy.erase import unnamed_in_bans
from handlers.stored.daily import Ranking
from handlers.stored.erasures import Erasure, erasure_name
from handlers.stored.group import Group, ban_mark
from handlers.stored.kinds import KINDS
from handlers.stored.league import League
from handlers.stored.search import Search
from handlers.stored.season import Season
from handlers.stored.stored_table import StoredTable
from handlers.tables.changes.operations import Erase
from handlers.tables.changes.perform import perform
from handlers.venues import TableKey
from infra.store import Item


class ErasureList:
    """One store's, or one file's."""

    def __init__(self) -> None:
        self._by_key: dict[str, dict[str, Erasure]] = defaultdict(dict)

    def add(self, name: str, erasure: Erasure) -> None:
        self._by_key[erasure.key][name] = erasure

    def entries(self) -> list[tuple[str, Erasure]]:
        return [entry for entries in self._by_key.values() for entry in entries.items()]

    def of(self, person: PlayerId) -> list[Erasure]:
        found = (entries.get(erasure_name(key, person)) for key, entries in self._by_key.items())
        return [erasure for erasure in found if erasure]


class Scrubber:
    """For the items that came with one list. They have yet to obey whatever it had not finished.

    Someone who was erased and has played since therefore keeps what is new.
    """

    def __init__(self, bot: Bot, own: ErasureList, other: ErasureList) -> None:
        self._bot, self._own, self._other = bot, own, other
        self._met: set[PlayerId] = set()

    def scrubbed(self, item: Item, value: Any) -> Any:
        """A ban holds only a hash, so people's own items must come before their groups'."""
        if item.key.pk.startswith("person#"):
            return KINDS[item.key.sk].type() if self._erased([int(item.name)]) else value
        match value:
            case StoredTable():
                key = TableKey.parse(item.name)
                for person in self._erased({*value.people, *[key.home] * (key.home > 0)}):
                    value = perform(self._bot, key, value, Erase(person), None)
            case League():
                return reduce(League.without, self._erased(value.members), value)
            case Ranking():
                return reduce(Ranking.without, self._erased(value.ducks), value)
            case Season():
                named = (*value.entrants, *(c for title in value.titles for c in title.champions))
                return reduce(Season.without, self._erased({each.player for each in named}), value)
            case Search():
                return reduce(Search.without, self._erased(value.to_tell), value)
            case Group():
                group = value.without_notifying(self._erased(value.subscribers))
                marks = (ban_mark(int(item.name), p) for p in self._met if group.banned)
                return reduce(lambda group, mark: unnamed_in_bans(mark, group), marks, group)
        return value

    def _erased(self, people: Iterable[PlayerId]) -> list[PlayerId]:
        erased = [person for person in people if self.is_erased(person)]
        self._met.update(erased)
        return erased

    def is_of_someone_erased(self, item: Item) -> bool:
        """Whether its very key is their id."""
        owner = item.name.partition("_")[0]
        return owner.isdecimal() and bool(self._erased([int(owner)]))

    def is_erased(self, person: PlayerId) -> bool:
        own = self._own.of(person)
        obeyed = max((erasure.at for erasure in own if erasure.is_done), default=-1)
        return any(erasure.at > obeyed for erasure in (*own, *self._other.of(person)))
