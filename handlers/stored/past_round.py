"""A game's earlier rounds, for /review. Each is an item that names nobody, and is written once.

In the table's item they would make every pick dearer. It holds only a link to the latest of them.
"""

from collections.abc import AsyncIterator

from msgspec import Struct
from msgspec.structs import replace

from engine.computer.position import Stakes, Terms
from engine.computer.review import OwnRound
from engine.players import PlayerId, level_of
from engine.round import Round
from engine.table.state import FinishedRound
from handlers.bot import Bot
from handlers.stored.repository import DAY, Repository
from handlers.stored.stored_table import (
    StoredTable,
)
from infra.store import Item


class PastRound(Struct, frozen=True, array_like=True):
    round: Round | None = None
    number: int = 0
    seats: tuple[int, ...] = ()
    """Each hand's, in its game."""
    stakes: Stakes | None = None
    earlier: int = 0
    """The link to the round before, if it had one."""
    terms: tuple[Terms, ...] = ()


PAST_ROUNDS = Repository("round", "round", PastRound, lasts=lambda _: 30 * DAY)


def with_past_round(
    bot: Bot, before: StoredTable, stored: StoredTable
) -> tuple[StoredTable, list[Item]]:
    """When a round ends, the one before it in its game moves out to an item of its own."""
    old, new = before.table.last_round, stored.table.last_round
    if new is None or (old and old.round == new.round):
        return stored, []
    if old is None or not 0 < old.number < new.number:
        return replace(stored, earlier_round=0), []
    link = bot.rng.getrandbits(62) + 1
    item = PAST_ROUNDS.pack(_name(link), _as_past(old, before.earlier_round), 0, bot.now())
    return replace(stored, earlier_round=link), [item]


async def rounds_of(bot: Bot, stored: StoredTable, player: PlayerId) -> AsyncIterator[OwnRound]:
    """Those of the table's latest game that they played in, latest first."""
    if (last := stored.table.last_round) is None or player not in last.seated:
        return
    seated, past = last.seated, _as_past(last, stored.earlier_round)
    while past.round:
        if player in (players := [seated[seat] for seat in past.seats]):
            rivals = tuple(level_of(other) for other in players if other != player)
            yield OwnRound(
                past.number, past.round, players.index(player), rivals, past.stakes, past.terms
            )
        past = await PAST_ROUNDS.get(bot, _name(past.earlier)) if past.earlier else PastRound()


def _as_past(finished: FinishedRound, earlier: int) -> PastRound:
    seats = tuple(map(finished.seated.index, finished.players))
    return PastRound(
        finished.round, finished.number, seats, finished.stakes, earlier, finished.terms
    )


def _name(link: int) -> str:
    return f"r{link:x}"
