"""How many words a player in screen-reader mode hears a turn.

Every private message of three whole games, from the seat to the result, divided by the players and
the turns that offer a choice. Everyone types at random. Buttons are not counted.
"""

from collections.abc import Iterator
from random import Random

from benchmarks.figures import Figure
from benchmarks.rig.play import NAMES, game_in, play_turn
from engine.cards import HAND_SIZE
from handlers.languages import languages
from handlers.messages.length import USUAL_TURN
from tests.world import World, visible

MOST_IN_BRIEF = {4: 60, 10: 75}
GAMES = 3


def words() -> Iterator[Figure]:
    for players, most in MOST_IN_BRIEF.items():
        heard = {code: words_a_turn(players, code, "brief") for code in languages()}
        wordiest = max(heard, key=heard.__getitem__)
        for code, brief in heard.items():
            name = f"Words a turn in brief mode, {players} players, in `{code}`"
            name += ", the wordiest" * (code == wordiest)
            full = f"{words_a_turn(players, code, 'on'):.0f} in full"
            yield Figure(name, f"{brief:.1f}", full, str(most), brief <= most, code == wordiest)


def words_a_turn(players: int, language: str, mode: str, games: int = GAMES) -> float:
    heard = turns = 0
    for seed in range(games):
        rng = Random(seed)
        with World(seed, judge=None) as world:
            world.pace = USUAL_TURN / players
            people = world.people(*NAMES[:players], language=language)
            for person in people:
                person.says(f"/reader {mode}")
            before = [len(person.messages) for person in people]
            # Everyone stays in to the end, so the table keeps its size.
            group = world.game(*people, options="ending=classic")
            while game := game_in(world, group):
                rounds = game.round_number
                play_turn(world, group, people, rng, typed=True)
            world.wait(60)
            turns += players * rounds * (HAND_SIZE - 1)
            for person, start in zip(people, before, strict=True):
                heard += sum(words_in(visible(m.text)) for m in person.messages[start:])
    return heard / turns


def words_in(text: str) -> int:
    """A sign that stands apart, as French's colon does, is not spoken."""
    return sum(any(map(str.isalnum, word)) for word in text.split())
