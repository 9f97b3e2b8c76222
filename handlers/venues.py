"""Where a table is played (its venue), and the rules that depend on that.

A table's key says which venue it has, so the venue is known without reading the store.
"""

import re
from enum import Enum, auto
from typing import NamedTuple, Self

from msgspec.structs import replace

from engine import daily
from engine.options import Helpers, Options


class Door(Enum):
    """How anyone but its opener comes by a seat."""

    GROUP = auto()
    LINK = auto()
    SEARCH = auto()
    NONE = auto()


class Venue(NamedTuple):
    name: str
    """For the operator. It is stored, in the counts of games."""
    door: Door
    first_options: Options = Options()
    has_group: bool = False
    """Whether a group gets the reports, keeps the options, and lends its admins as hosts."""
    keeps_league: bool = False
    """Whether a result counts in the group's league, as well as for each player."""
    free_hints: bool = False
    among_strangers: bool = False
    """Whether people are shown by a bare first name."""
    finished_kept: int | None = None
    """How many such tables go on knowing a person, where each game may have a table of its own."""

    is_daily: bool = False
    """Whether it plays the day's deal, which is the same for everyone."""

    @property
    def seats_others(self) -> bool:
        """If not, computer players fill the table."""
        return self.door is not Door.NONE

    @property
    def has_host(self) -> bool:
        return self.door is not Door.SEARCH

    @property
    def has_rematches(self) -> bool:
        """Whether a game's players are asked to the next."""
        return self.has_group or self.door is Door.LINK

    @property
    def anyone_pauses(self) -> bool:
        """Friends with no group have no admin to turn to while their host is at the door."""
        return self.door is Door.LINK

    @property
    def has_talk(self) -> bool:
        """A group has a chat of its own, and strangers keep to the fixed phrases."""
        return self.door is Door.LINK

    def allows_hints(self, options: Options) -> bool:
        return self.as_played(options).helpers is Helpers.ALL

    def as_played(self, options: Options) -> Options:
        is_free = self.free_hints and options.helpers is Helpers.CARDS
        return replace(options, helpers=Helpers.ALL) if is_free else options


IN_A_GROUP = Venue("group", Door.GROUP, has_group=True, keeps_league=True)
ALONE = Venue("alone", Door.NONE, Options(timer=None), free_hints=True)  # Nobody is kept waiting.
DAILY = Venue("daily", Door.NONE, daily.OPTIONS, is_daily=True)
BY_INVITATION = Venue("invitation", Door.LINK, finished_kept=2)
PUBLIC = Venue(
    "public", Door.SEARCH, Options(rounds=1, timer=60), among_strangers=True, finished_kept=0
)
ONE_OF_SEVERAL = Venue("split", Door.GROUP, keeps_league=True)

_LETTERS = {"i": BY_INVITATION, "p": PUBLIC}
_DAILY_TOPIC = 1


class TableKey(NamedTuple):
    """A table's name for ever. Keys stand in buttons, links, wake-ups and the store."""

    home: int
    """The id of the person who plays alone, the first id that the group had, or else 0."""
    topic: int | None = None
    code: str = ""
    """For a table with no chat of its own: its venue's letter, and a number in hexadecimal."""
    part: int = 0
    """From 1, for one of the tables that a group's lobby is split into."""

    def __str__(self) -> str:
        topic, part = f"_{self.topic}" if self.topic else "", f"t{self.part}" if self.part else ""
        return self.code or f"{self.home}{topic}{part}"

    @property
    def whole(self) -> Self:
        """The table that has the lobby and the host."""
        return self._replace(part=0)

    def parts(self, count: int) -> list[Self]:
        return [self._replace(part=number) for number in range(1, count + 1)]

    @classmethod
    def daily(cls, person: int) -> Self:
        """It is beside their own table, so that the deal ends no game against the computer."""
        return cls(person, _DAILY_TOPIC)

    @classmethod
    def numbered(cls, venue: Venue, number: int) -> Self:
        letter = next(letter for letter, its in _LETTERS.items() if its is venue)
        return cls(0, code=f"{letter}{number:x}")

    @classmethod
    def parse(cls, text: str) -> Self:
        if text[:1] in _LETTERS and re.fullmatch("[0-9a-f]{1,16}", text[1:]):
            return cls(0, code=text)
        match = re.fullmatch(r"(-?[0-9]{1,18})(?:_([0-9]{1,10}))?(?:t([1-9]))?", text)
        if match is None:
            raise ValueError("not a table's key")
        return cls(int(match[1]), int(match[2]) if match[2] else None, part=int(match[3] or 0))

    @property
    def venue(self) -> Venue:
        if self.code:
            return _LETTERS[self.code[0]]
        if self.part:
            return ONE_OF_SEVERAL
        if self.home <= 0:
            return IN_A_GROUP
        return DAILY if self.topic == _DAILY_TOPIC else ALONE
