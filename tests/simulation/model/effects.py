"""What each update did at one table, so that none does it twice."""

from tests.simulation.model.promises import Violation
from tests.simulation.model.snapshot import Game, Lobby


class Effects:
    def __init__(self, table):
        self._table, self._effects = table, set()

    def count_once(self, errand, effect):
        if (errand, effect) in (errand.moved_at or self)._effects:
            raise Violation(f"{errand.name} took effect twice: {effect}")
        self._effects.add((errand, effect))
        if errand.move:
            errand.moved_at = self
            if " taps " in errand.what and errand.table != self._table:
                raise Violation(f"{errand.name} took effect at another table than its button's")


def of_commands(before, after, what):
    """What only a command can have done, and so no update may do twice."""
    if after and (not before or before.id != after.id):
        yield "opening a lobby"
    elif before and not after and "/stop" in what:
        yield "stopping"
    elif isinstance(before, Lobby) and isinstance(after, Lobby):
        if "join" in what and len(after.players) > len(before.players):
            yield "joining"
        if "leave" in what and len(after.players) < len(before.players):
            yield "leaving"
        if any(player < 0 for player in set(after.players) - set(before.players)):
            yield "seating a computer"
    elif isinstance(before, Game) and isinstance(after, Game):
        was_paused, is_paused = before.halt == "BY_HOST", after.halt == "BY_HOST"
        if was_paused != is_paused:
            yield "pausing" if is_paused else "resuming"
