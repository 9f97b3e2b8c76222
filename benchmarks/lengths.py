"""Simulates how long games last, and writes the table that the lobby quotes.

Rounds are played by `normal` computer players. Games are then strung together from those rounds,
and ended by the engine's own rule. People who take more ducks than `normal` does finish sooner.
Run it again after a change to `normal`, an ending or a placing: `make bench` does not.
"""

import json
from itertools import product
from pathlib import Path
from random import Random
from statistics import mean

from msgspec.structs import replace

from engine.cards import FEWEST_PLAYERS, MOST_PLAYERS
from engine.length import SIMULATED_LIMITS, Length, kind_of_game
from engine.options import Ending, Options
from engine.round import Round, deal
from engine.rules import Sides
from engine.table.endings import make_a_game, who_plays_on
from engine.table.progress import move_on
from engine.table.state import Contact, Game, Moment, Seat

ROUNDS = 150
GAMES = 100
TABLE = Path(__file__).parent.parent / "engine" / "lengths.json"


def new_game(players: int, options: Options, rng: Random) -> Game:
    seats = tuple(Seat(player) for player in range(1, players + 1))
    return Game(1, options, 1, seats, (), deal(players, rng, options.rules))


def a_round(players: int, options: Options, rng: Random) -> Round:
    game = new_game(players, options, rng)
    while not game.round.is_over:
        game = move_on(game, Moment(0, rng, Contact()))
    return game.round


def a_game(game: Game, pool: dict[int, list[Round]], rng: Random) -> Length:
    seats, number, hands, row_choices = game.seats, 0, 0, 0
    while make_a_game([seat.player for seat in seats]):
        number += 1
        round_ = rng.choice(pool[len(seats)])
        taken, hands = round_.ducks, hands + len(seats)
        row_choices += sum(len(turn.choices) for turn in round_.turns)
        seats = tuple(
            Seat(seat.player, number, seat.total + ducks)
            for seat, ducks in zip(seats, rng.sample(taken, len(taken)), strict=True)
        )
        playing_on = who_plays_on(replace(game, seats=seats, round_number=number))
        seats = tuple(seat for seat in seats if seat.player in playing_on)
    return Length(number, hands, row_choices)


def main() -> None:
    rng, counts = Random(1), range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
    rows = []
    for sides, advanced in product(Sides, (True, False)):
        rules = Options(advanced=advanced, sides=sides)
        pool = {n: [a_round(n, rules, rng) for _ in range(ROUNDS)] for n in counts}
        for ending, players in product(Ending, counts):
            means = []
            for limit in SIMULATED_LIMITS:
                options = replace(rules, limit=limit, ending=ending)
                game = new_game(players, options, rng)
                games = [a_game(game, pool, rng) for _ in range(GAMES)]
                means.append([round(mean(counts), 1) for counts in zip(*games, strict=True)])
            rows.append(f'  "{kind_of_game(players, options)}": {json.dumps(means)}')
    TABLE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    print(f"Wrote {TABLE.name}")


if __name__ == "__main__":
    main()
