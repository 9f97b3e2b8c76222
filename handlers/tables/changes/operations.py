"""Everything that `act` can do: the engine's actions, and those that concern the table's chats."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from engine.players import PlayerId
from engine.table.actions import (
    Action,
    Actor,
    Join,
    Open,
    Precondition,
    SetOptions,
    Tick,
)
from handlers.stored.league import Members
from handlers.stored.stored_table import (
    Chat,
    DailyResult,
    Maintenance,
    Panel,
    SeasonWait,
)


class Visit(Struct, frozen=True):
    """Nothing but the sign of life that every call is."""


class OpenLobby(Struct, frozen=True):
    """`open_table` makes it, from what it has read of the group."""

    opening: Open
    """With the group's options, for which a table's own last ones may stand in."""
    chat: Chat
    secret: int
    announce_at: int | None
    season_is_full: bool


class Alarm(Struct, frozen=True):
    """The wake-up that the table names has come."""

    token: int
    moves: Sequence[tuple["Action | TellResult", Precondition]] = ()
    """Worked out beforehand: hard computers' moves, a split's news, or a daily result."""
    then: Tick = Tick()
    announce_at: int | None = None
    """If it goes on to tell the /notify list: when another is to take over, should it die."""


class ShowLobby(Struct, frozen=True):
    """Post the lobby anew at the bottom of its chat, along with a change to it."""

    after: Join | SetOptions | None = None
    asker: PlayerId | None = None
    """Where each person has a lobby of their own, only theirs is posted anew."""


class ShowOptions(Struct, frozen=True):
    by: Actor
    panel: Panel


class ConfirmLater(Struct, frozen=True):
    """Tell this player that their pick stands, as soon as their chat allows."""

    player: PlayerId


class FollowLink(Struct, frozen=True):
    """Become a guest, and take a seat if there is one."""

    player: PlayerId
    secret: int


class ReplaceLink(Struct, frozen=True):
    by: Actor


class Watch(Struct, frozen=True):
    player: PlayerId


class StopWatching(Struct, frozen=True):
    player: PlayerId


class Decline(Struct, frozen=True):
    """Give up whatever they have here: a seat, an invitation or the reports."""

    player: PlayerId
    banned_by: Actor | None = None


class StopLooking(Struct, frozen=True):
    """A searcher gives up their seat, unless the cards have been dealt meanwhile."""

    player: PlayerId
    is_dealt_elsewhere: bool = False


class Interrupt(Struct, frozen=True):
    """After a ban or a block: a seat that was allowed before it, and is not yet saved, fails."""


class SetLanguage(Struct, frozen=True):
    language: str


class Relabel(Struct, frozen=True):
    """The group has lost a member, whose namesakes may now be called otherwise."""

    league: Members


class ChangeSeason(Struct, frozen=True):
    """The season has ended, so it is full no more. It may wait for this table's game."""

    waits: tuple[SeasonWait, ...] = ()


class MoveGroup(Struct, frozen=True):
    new_chat: int


class LoseGroup(Struct, frozen=True):
    """The bot is no longer in this chat."""

    chat: int


class OpenPage(Struct, frozen=True):
    """Their news goes to this socket from now on, in place of any other that they have here."""

    player: PlayerId
    socket: str


class ClosePage(Struct, frozen=True):
    player: PlayerId
    socket: str


class Speak(Struct, frozen=True):
    """Claim a turn to talk. The words themselves never come to the table."""

    player: PlayerId
    message: int


class Spoken(Struct, frozen=True):
    """The others have been sent it, so a repeat is to send nothing."""

    player: PlayerId
    message: int


class TellLobby(Struct, frozen=True):
    news: Maintenance


class TellResult(Struct, frozen=True):
    """Of a try at the daily deal."""

    game: int
    result: DailyResult | None
    """None if their record is gone."""


class Erase(Struct, frozen=True):
    player: PlayerId


Operation: TypeAlias = (
    Action
    | Visit
    | OpenLobby
    | Alarm
    | ShowLobby
    | ShowOptions
    | ConfirmLater
    | SetLanguage
    | Relabel
    | ChangeSeason
    | MoveGroup
    | LoseGroup
    | FollowLink
    | ReplaceLink
    | Watch
    | StopWatching
    | Decline
    | StopLooking
    | Interrupt
    | OpenPage
    | ClosePage
    | Speak
    | Spoken
    | TellLobby
    | TellResult
    | Erase
)
