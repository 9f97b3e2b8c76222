"""When a game ends, and who stands where. A variant's ending is one case of `who_plays_on`."""

from engine.cards import FEWEST_PLAYERS
from engine.options import Ending
from engine.players import PlayerId, is_person
from engine.table.events import Standing
from engine.table.state import Game, Removal, Seat


def who_plays_on(game: Game) -> list[PlayerId]:
    """Who would be dealt another round, now that one has ended."""
    options = game.options
    everyone = [seat.player for seat in game.contenders]
    under_limit = [seat.player for seat in game.contenders if seat.total < options.limit]
    if options.rounds:
        return everyone if game.round_number < options.rounds else []
    match options.ending:
        case Ending.ELIMINATION:
            return under_limit
        case Ending.CLASSIC:
            return everyone if under_limit == everyone else []


def make_a_game(players: list[PlayerId]) -> bool:
    """Whether these are enough to go on: two or more, and not computers alone."""
    return len(players) >= FEWEST_PLAYERS and any(map(is_person, players))


def standings(game: Game) -> tuple[Standing, ...]:
    """Best first. Equal results share a place."""

    def result(seat: Seat) -> tuple[bool, int, bool, int]:
        return seat.removal is Removal.KICKED, -seat.last_round, seat.has_left, seat.total

    results = sorted(map(result, game.seats))
    return tuple(
        Standing(
            seat.player,
            results.index(result(seat)) + 1,
            seat.total,
            seat.tally,
            seat.has_left,
            kicked=seat.removal is not None,
            was_away=seat.removal is Removal.KICKED_WHILE_AWAY,
            forfeits=seat.forfeits,
            was_hinted=seat.was_hinted,
            first_round=seat.first_round,
        )
        for seat in sorted(game.seats, key=result)
    )
