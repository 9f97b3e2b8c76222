"""Answering whatever the table asks, without waiting: the computer makes any missing move."""

from engine.table import draft, turns
from engine.table.state import Ask, Game, Moment


def move_on(game: Game, moment: Moment) -> Game:
    if game.question.ask is Ask.DRAFT:
        return draft.next_take(game, moment)
    return turns.next_step(game, moment)
