"""The sends and edits of a turn, which are what Telegram rations.

The mean over four rounds, at 20 seconds a turn. The baseline is a bare turn: a hand for each
player, a confirmation for each but the last, and the group's report. Full screen-reader mode takes
more, since each listener is sent the revealed cards while someone chooses a row.

With everyone at the live table, every call to Telegram is counted, beside the sends and edits of
the same turns in the chat. Only a group's reports may remain, and by invitation there are none.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import mean

from benchmarks.figures import Figure, headline
from benchmarks.rig.play import (
    NAMES,
    Table,
    game_in,
    move_at,
    movers,
    play_turn,
    sends_and_edits,
)
from handlers.links import Invitation
from handlers.messages.length import USUAL_TURN
from playground.telegram import Call
from tests.pages import PAGE_URL
from tests.world import World

ROUNDS = 4
MOST_TO_GROUP = 2


def messages() -> Iterator[Figure]:
    for players in (2, 4, 10):
        to_group = []
        for who, reader, most in (
            ("sighted", "off", 2 * players + 3),
            ("brief mode", "brief", 2 * players + 3),
            ("full screen-reader mode", "on", 3 * players + 1),
        ):
            turns = _turns(players, reader)
            calls = mean(map(len, turns))
            name = f"Sends and edits a turn, {players} players, {who}"
            figure = Figure(name, f"{calls:.1f}", f"{2 * players} bare", str(most), calls <= most)
            yield headline(figure, when=players == 10 and reader != "brief")
            to_group.append(mean(sum(map(_is_to_group, turn)) for turn in turns))
        yield Figure(
            f"Of those, to the group, {players} players",
            f"{max(to_group):.2f}",
            "1",
            str(MOST_TO_GROUP),
            max(to_group) <= MOST_TO_GROUP,
        )
    yield from _at_the_live_table()


def _at_the_live_table() -> Iterator[Figure]:
    for venue, in_group in (("in a group", True), ("by invitation", False)):
        chat, live = (_turns_of_four(in_group=in_group, at_pages=each) for each in (False, True))
        reports = mean(sum(map(_is_to_group, turn)) for turn in chat)
        calls = mean(map(len, live))
        yield Figure(
            f"Telegram calls a turn, 4 players at the live table, {venue}",
            f"{calls:.1f}",
            f"{mean(len(sends_and_edits(turn)) for turn in chat):.1f} in the chat",
            f"{reports:.1f}, the reports" if in_group else "0",
            calls <= reports and all(_is_to_group(call) for turn in live for call in turn),
            is_headline=True,
        )


def _is_to_group(call: Call) -> bool:
    return (call.chat_id or 0) < 0


def _turns(players: int, reader: str) -> list[list[Call]]:
    rng, readers = Random(players), reader != "off"
    with World(judge=None) as world:
        world.pace = USUAL_TURN / players
        people = world.people(*NAMES[:players])
        for person in people:
            person.says(f"/reader {reader}")
        group = world.game(*people, options=f"rounds={ROUNDS}")
        assert all(person.reader == readers for person in world.stored(group).people.values())
        turn = partial(play_turn, world, group, people, rng, typed=readers)
        return list(map(sends_and_edits, _calls_by_turn(world, group, turn)))


def _turns_of_four(*, in_group: bool, at_pages: bool) -> list[list[Call]]:
    """The deals and the moves are the same wherever they play."""
    rng, options = Random(4), f"rounds={ROUNDS}"
    with World(judge=None, page_url=PAGE_URL) as world:
        people = world.people(*NAMES[:4])
        if in_group:
            table = world.game(*people, options=options)
        else:
            link = world.invited(*people, options=options)
            people[0].says("/begin")
            table = Invitation.parse(link.rpartition("join_")[2]).key
        pages = {person: person.opens_page() for person in people if at_pages}
        world.pace = 0

        def turn() -> None:
            for person in movers(world, table, people):
                # Its tokens come from the same source as its deals, and pages use more of them.
                world.bot.rng.seed(rng.random())
                if at_pages:
                    move_at(pages[person], rng)
                else:
                    person.moves(rng.choice(sorted(person.choices)))
                # Last, since a page's move leaves the report to a wake-up, and it is this turn's.
                world.wait(USUAL_TURN / 4)

        return list(_calls_by_turn(world, table, turn))


def _calls_by_turn(world: World, table: Table, play: Callable[[], None]) -> Iterator[list[Call]]:
    """The calls of each turn, apart from those that end a round and bring its summary."""
    while game := game_in(world, table):
        world.telegram.calls.clear()
        play()
        if (after := game_in(world, table)) and after.round_number == game.round_number:
            yield list(world.telegram.calls)
