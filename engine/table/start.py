"""A lobby with a host becomes a game: at their word, or at the time that they have set."""

from msgspec.structs import replace

from engine.cards import FEWEST_PLAYERS
from engine.players import is_person
from engine.table.events import HostChanged, NotStarted, StartsSoon
from engine.table.game import begin
from engine.table.refusals import Refusal, Why
from engine.table.split import split
from engine.table.state import Lobby, Moment, Table

REMINDED_BEFORE = 5 * 60
SHORTEST_REMINDED = 60
# If the bot was down for longer than this, people have stopped expecting their cards.
TOO_LATE = 10 * 60


def deal(table: Table, lobby: Lobby, moment: Moment) -> Table:
    if not _has_enough(lobby):
        raise Refusal(Why.TOO_FEW_PLAYERS)
    if lobby.host not in lobby.players:
        host = next(filter(is_person, lobby.players))
        moment.tell(HostChanged(host))
        lobby = replace(lobby, host=host)
    return (split if len(lobby.players) > lobby.options.table_size else begin)(table, lobby, moment)


def with_start(lobby: Lobby, delay: int | None, now: int) -> Lobby:
    if delay is None:
        return replace(lobby, deals_at=None, remind_at=None)
    remind_at = now + delay - min(REMINDED_BEFORE, delay // 3)
    return replace(
        lobby, deals_at=now + delay, remind_at=remind_at if delay >= SHORTEST_REMINDED else None
    )


def time_has_come(table: Table, lobby: Lobby, deals_at: int, moment: Moment) -> Table:
    if moment.now < deals_at:
        moment.tell(StartsSoon(lobby.id))
        return replace(table, stage=replace(lobby, remind_at=None))
    if _has_enough(lobby) and moment.now <= deals_at + TOO_LATE:
        return deal(table, lobby, moment)
    moment.tell(NotStarted(too_few=not _has_enough(lobby)))
    return replace(table, stage=with_start(lobby, None, moment.now))


def _has_enough(lobby: Lobby) -> bool:
    return len(lobby.players) >= FEWEST_PLAYERS and any(map(is_person, lobby.players))
