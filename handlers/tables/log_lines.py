"""What an operator reads of a table in the log. No line holds a name, a card or a person's id."""

import logging

from engine.table.events import CutOff, Stalled, Unfinished
from engine.table.state import Game
from handlers.stored.stored_table import Missed, StoredTable
from infra.logs import count

log = logging.getLogger(__name__)

_TROUBLES: dict[type, str] = {
    CutOff: "A player has long been out of reach, so the computer plays for them",
    Stalled: "Nobody can be reached, so the game is paused",
    Missed: "A chat has fallen so far behind that it gets a note of the gap",
}


def log_changes(before: StoredTable, after: StoredTable) -> None:
    """After a write."""
    was, game = before.table.stage, after.table.stage
    if isinstance(game, Game) and not isinstance(was, Game):
        log.info("A game has begun")
        count("GamesBegun")
    elif (
        isinstance(game, Game)
        and isinstance(was, Game)
        and game.prompt.reprieves > was.prompt.reprieves
    ):
        log.warning("A deadline is put off, since the bot was down or moves are waiting")
    for result in after.uncounted[len(before.uncounted) :]:
        log.info(
            "A game has been closed unfinished"
            if isinstance(result, Unfinished)
            else "A game has ended"
        )
    for entry in after.outbox.pending:
        if entry.number > before.outbox.last_number and type(entry.event) in _TROUBLES:
            log.warning(_TROUBLES[type(entry.event)])
