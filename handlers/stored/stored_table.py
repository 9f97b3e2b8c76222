"""The stored item of one table: the game, and what is needed to send its messages.

They share an item so that one conditional write saves a move, its messages and its wake-up.
"""

from enum import StrEnum
from typing import Final, TypeAlias

from msgspec import Struct

from engine.players import PlayerId
from engine.table.events import Event, Fact, GameEnded, Unfinished
from engine.table.state import Game, Lobby, Table
from handlers.stored.once import Applied
from handlers.stored.repository import DAY, Repository
from handlers.stored.table_formats import to_format_2, to_format_3
from infra.telegram import Address

MOST_WATCHERS = 20


class Place(StrEnum):
    CHAT = "chat"


TABLE_CHAT: Final = Place.CHAT
"""Where the lobby stands: the group, or the private chat of someone who plays alone."""
Recipient: TypeAlias = PlayerId | Place


class Chat(Struct, frozen=True, array_like=True):
    id: int = 0
    """0 for a table with no chat of its own. Each person there has the lobby in theirs."""
    topic: int | None = None
    title: str = ""
    language: str = "en"
    owner: PlayerId = 0
    """Whom a table by invitation is named after."""

    @property
    def address(self) -> Address:
        return Address(self.id, self.topic)


class Page(Struct, frozen=True, array_like=True):
    """Someone's open live table."""

    socket: str
    due: int = 0
    """When their unconfirmed news goes to their chat instead. 0 while there is none."""
    opened_after: int = 0
    """The last event before it opened. Their chat is not kept waiting for those."""
    probe_at: int = 0
    """When to ask whether it is still there, while it alone holds their question."""


class Person(Struct, frozen=True, array_like=True):
    """A copy of someone's preferences, so that a tap needs no second read."""

    name: str = ""
    language: str = "en"
    chose_language: bool = False
    reader: bool = False
    novice: bool = False
    blocked: bool = False
    thread: int | None = None
    """Where they last wrote, in a private chat that has threads."""
    brief: bool = False
    pictures: bool = True
    at_several: bool = False
    """Whether they sit at another table too. Kept only in brief mode, which needs to know."""
    surname: str = ""
    """Kept only among friends by invitation. A group has it in its league."""
    label: str = ""
    """What their group calls them, if that is not their name, since it has a namesake."""
    handle: int = 0
    """A checksum of their @username."""
    asked_in: int = 0
    """The message that first put the table's present question to them."""
    page: Page | None = None
    hears_talk: bool = True

    @property
    def can_be_told(self) -> bool:
        return self.page is not None or not self.blocked


class Missed(Fact, frozen=True, tag=100):
    """Stands for the turns that a chat fell too far behind to be told."""


class Unconfirmed(Fact, frozen=True, tag=101):
    """Stands for the confirmation of a typed pick, which could not be sent as a reply."""


class Watching(Fact, frozen=True, tag=102):
    """Stands for a new watcher's welcome."""


class SeasonOver(Fact, frozen=True, tag=103):
    """Its last game has been counted. The champion is read from the season, when this is told."""

    season: int


class CannotPost(Fact, frozen=True, tag=104):
    """For a host, whose group refuses the lobby."""


class Declined(Fact, frozen=True, tag=105):
    """For a host, of a guest who does not want the rematch."""

    player: PlayerId


class SeatKept(Fact, frozen=True, tag=106):
    """For a latecomer with no group to follow: the game is over, and their seat waits."""


class DealtElsewhere(Fact, frozen=True, tag=107):
    """For a searcher: why the search has stopped."""


class PageClosed(Fact, frozen=True, tag=108):
    """Brings a player's hand to their chat in mid-turn, unless their page confirms it first."""


class DailyResult(Fact, frozen=True, tag=109):
    """How a first try at a daily deal compares."""

    day: int
    ducks: int
    par: int
    place: int
    """0 for one that is not ranked."""
    players: int
    streak: int
    is_fresh: bool = True
    """False if it is told after a later try."""


class Maintenance(Fact, frozen=True, tag=110):
    """For a lobby, which cannot be dealt while it is on."""

    is_on: bool
    notice: str = ""


TableNews: TypeAlias = (
    SeasonOver
    | CannotPost
    | Declined
    | SeatKept
    | DealtElsewhere
    | PageClosed
    | DailyResult
    | Maintenance
)
News: TypeAlias = Event | Missed | Unconfirmed | Watching | TableNews


class PendingEvent(Struct, frozen=True, array_like=True):
    """An event, and those who have yet to be told it."""

    number: int
    event: News
    to: tuple[Recipient, ...]


class Lease(Struct, frozen=True, array_like=True):
    token: int
    until: int


class Wait(Struct, frozen=True, array_like=True):
    until: int = 0
    failures: int = 0


class Posted(Struct, frozen=True, array_like=True):
    """The lobby message that stands in a chat."""

    id: int
    posting: int
    checksum: int


class Litter(Struct, frozen=True, array_like=True):
    """The reports in a group that are to be swept away. See `delivery/sweep.py`."""

    place: int = 0
    """A checksum of the bot and the chat, since anywhere else these ids are other messages."""
    current: tuple[int, ...] = ()
    """Of the round that is being played."""
    since: int = 0
    finished: tuple[int, ...] = ()
    due: int = 0
    """When `finished` goes. 0 while it waits for the next round's first turn."""


class Outbox(Struct, frozen=True, array_like=True):
    pending: tuple[PendingEvent, ...] = ()
    last_number: int = 0
    lease: Lease | None = None
    waits: dict[Recipient, Wait] = {}
    group_sends: tuple[int, ...] = ()
    """When the group was last sent to, for its budget."""
    posted: dict[Recipient, Posted] = {}
    litter: Litter | None = None


class NextWakeup(Struct, frozen=True, array_like=True):
    """The one wake-up that counts."""

    token: int
    due: int


class LastTap(Struct, frozen=True, array_like=True):
    checksum: int
    at: int
    marked: int | None = None
    """The message on which their pick is marked."""


class SeasonWait(Struct, frozen=True, array_like=True):
    """A season has been ended during this table's game, and looks for its champion afterwards."""

    season: int
    game: int
    not_before: int = 0


class Report(Struct, frozen=True, array_like=True):
    """A try at the daily deal has ended, and its player is to hear how it compares."""

    player: PlayerId
    game: int
    told: DailyResult | None = None
    awaits_count: bool = False
    """Its alarm has found the try uncounted, so the next need not come at once."""


class Said(Struct, frozen=True, array_like=True):
    """That someone has talked, and never what they said."""

    player: PlayerId
    at: int
    message: int = 0
    """Its id in their chat, once it has been passed on."""


class Panel(StrEnum):
    """Which of the options' screens a lobby shows. Buttons carry these."""

    CLOSED = "off"
    FIRST = "on"
    LENGTH = "length"
    TIMER = "timer"
    VARIANTS = "variants"
    OTHERS = "others"


class StoredTable(Struct, frozen=True, array_like=True):
    chat: Chat = Chat()
    table: Table = Table()
    people: dict[PlayerId, Person] = {}
    outbox: Outbox = Outbox()
    wakeup: NextWakeup | None = None
    updates: Applied = ()
    taps: dict[PlayerId, LastTap] = {}
    """Each person's last tap that took effect, to tell a double tap from a stale one."""
    invited: tuple[PlayerId, ...] = ()
    """They hear of a new lobby, and may join it from outside: the last game's players,
    or all who have followed the link."""
    posting: int = 0
    """Goes up whenever the lobby is wanted as a new message at the bottom of the chat."""
    panel: Panel = Panel.CLOSED
    uncounted: tuple[GameEnded | Unfinished, ...] = ()
    """Results that are not yet in the players' statistics."""
    watchers: tuple[PlayerId, ...] = ()
    """They hear every turn of this game, though they hold no hand."""
    secret: int = 0
    """What the link to a table by invitation must know."""
    announce_at: int | None = None
    """When to tell the next few of the group's subscribers about this game."""
    last_order: int = 0
    """In a part of a split game: the last order that it has carried out."""
    past_the_season: int = 0
    """The game whose lobby says that the season is full, and so that it will not count."""
    barred: tuple[int, ...] = ()
    """By `barred_mark`: those who were kicked from this game, and have since been forgotten."""
    interruptions: int = 0
    """Goes up only to make a write that is on its way fail, and be judged again."""
    season_waits: tuple[SeasonWait, ...] = ()
    muted: tuple[PlayerId, ...] = ()
    """They are out of this game, and want no more news of it."""
    talk: tuple[Said, ...] = ()
    earlier_round: int = 0
    """The link to the round before `table.last_round`, in its game. See `past_round.py`."""
    report: Report | None = None

    @property
    def company(self) -> tuple[PlayerId, ...]:
        """Those who would hear a word said at the table, and may say one."""
        table = self.table
        match table.stage:
            case Game(seats=seats):
                present = [seat.player for seat in seats if not seat.has_left]
            case Lobby(players=players):
                last = table.result.standings if table.result else ()
                present = [*players, *(s.player for s in last if s.player in self.invited)]
            case _:
                present = list(self.invited)
        absent = (*self.muted, *(table.stage.barred if table.stage else ()))
        here = dict.fromkeys((*present, *table.next_up, *self.watchers))
        return tuple(player for player in here if player in self.people and player not in absent)

    @property
    def pages(self) -> dict[PlayerId, Page]:
        return {player: person.page for player, person in self.people.items() if person.page}

    def names(self, token: int) -> bool:
        """Whether this is the alarm that counts."""
        return self.wakeup is not None and self.wakeup.token == token

    @property
    def due_season_waits(self) -> list[SeasonWait]:
        playing = self.table.stage and self.table.stage.id
        return [wait for wait in self.season_waits if wait.game != playing and not self.uncounted]


# A live table is written at every wake-up, so only a dead one gets this old.
TABLES = Repository(
    "table", "table", StoredTable, lasts=lambda _: 30 * DAY, upgrades=[to_format_2, to_format_3]
)
