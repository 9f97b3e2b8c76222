"""A split game: that everyone has one seat, and that the group hears of every table."""

from tests.simulation.model.promises import Violation
from tests.simulation.model.snapshot import TABLE_CHAT, Game, Lobby, Split


def check_whole(audit, before, parts):
    """After a write to the group's own table. `parts` holds the audits of its parts, by number."""
    was, table = before.stage, audit.replay.stored
    if isinstance(table.stage, Split) and isinstance(was, Lobby):
        audit.weather.tally["seen", "splits"] += 1
        seats = [part.players for part in table.stage.parts]
        dealt = sorted(player for players in seats for player in players)
        if not set(was.players) <= set(dealt) or len(dealt) > len(set(dealt)):
            raise Violation(f"{was.players} were split as {seats}")
        if max(map(len, seats)) > min(10, 1 + min(map(len, seats))):
            raise Violation(f"The tables are uneven: {seats}")
    if not isinstance(was, Split):
        return
    now = table.stage.parts if isinstance(table.stage, Split) else table.last_parts
    for number, (old, new) in enumerate(zip(was.parts, now, strict=True), 1):
        if new.is_over and not old.is_over:
            part = parts[number].replay
            if part.stored.last_id != was.id or part.stored.stage:
                raise Violation(f"Table {number} is taken for over, but was not played out")
            if result := part.results.get(was.id):
                audit.announce(result, [TABLE_CHAT])


def check_part(audit, before, whole):
    game, split = audit.replay.stored.stage, whole.replay.stored.stage
    if isinstance(game, Game) and (not before.stage or before.stage.id != game.id):
        if game.id <= before.last_id:
            raise Violation(f"{audit.circle.name} was dealt twice")
        drawn = split.parts[audit.circle.key.part - 1].players
        if tuple(seat.player for seat in game.seats) != drawn:
            raise Violation(f"{audit.circle.name} was not dealt to those drawn for it")


def orders_waiting(whole):
    """As the commands that gave them."""
    return " ".join(getattr(whole.replay.stored.stage, "orders", ()))
