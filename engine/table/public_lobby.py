"""A lobby with no host, where strangers gather. It deals itself, and is used for one game only."""

from msgspec.structs import replace

from engine.computer.position import Level
from engine.options import Options
from engine.players import PlayerId
from engine.table import seats
from engine.table.events import Closing, StillAlone
from engine.table.game import begin
from engine.table.refusals import Refusal, Why
from engine.table.state import Lobby, Moment, Table

TABLE_OF = 4
FILLED_AFTER = 60
# Once the minute is over, a second person waits only for others who came at the same time.
LAST_CALL = 15
# Whoever does not answer has probably gone, and must not be dealt in with strangers.
TIME_TO_ANSWER = 2 * 60
WAITS_ON_FOR = 10 * 60


def is_gathering(table: Table) -> bool:
    """Once false, it stays so for as long as the table is stored."""
    return isinstance(table.stage, Lobby) or not table.last_id


def gather(table: Table, player: PlayerId, options: Options, moment: Moment) -> Table:
    if not is_gathering(table):
        raise Refusal(Why.ALREADY_BEGUN)
    if table.stage is None:
        table = seats.open_lobby(table, None, options, moment, reachable=True)
    lobby = table.stage
    assert isinstance(lobby, Lobby)
    if player in lobby.players:
        closes_at = lobby.closes_at and moment.now + WAITS_ON_FOR
        return replace(table, stage=replace(lobby, closes_at=closes_at))
    deals_at = lobby.deals_at or moment.now + (LAST_CALL if lobby.players else FILLED_AFTER)
    lobby = replace(lobby, hostless=True, deals_at=deals_at)
    table = seats.join(replace(table, stage=lobby), player, moment)
    return deal(table, moment) if len(lobby.players) + 1 == TABLE_OF else table


def deal(table: Table, moment: Moment) -> Table:
    lobby = table.stage
    assert isinstance(lobby, Lobby)
    while len(lobby.players) < TABLE_OF:
        lobby = seats.add_computer(lobby, Level.NORMAL)
    return begin(table, lobby, moment)


def time_is_up(table: Table, lobby: Lobby, moment: Moment) -> Table:
    if lobby.deals_at is None:
        return seats.close(table, Closing.NOBODY_CAME, moment)
    if moment.now > lobby.deals_at + TIME_TO_ANSWER:  # The bot was down, and they have given up.
        return seats.close(table, Closing.EXPIRED, moment)
    if len(lobby.players) > 1:
        return deal(table, moment)
    closes_at = lobby.closes_at or 0
    if closes_at <= moment.now + TIME_TO_ANSWER:  # Or else someone came and went as they waited on.
        moment.tell(StillAlone(lobby.players[0]))
        closes_at = moment.now + TIME_TO_ANSWER
    return replace(table, stage=replace(lobby, deals_at=None, closes_at=closes_at))
