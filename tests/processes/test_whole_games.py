"""Whole games through the real entry points."""

from collections import defaultdict

from tests.processes.hosts import OnLambda, Polling
from tests.processes.party import Party, side_by_side, until
from tests.simulation.actors.cast import NAMES
from tests.simulation.model import english
from tests.simulation.model.buttons import table_of


def two_players(host):
    party = Party(host, 2)
    yield from party.begin("limit=1 timer=off")
    yield from party.play()
    assert len(party.check_story()) == 10


def four_with_a_time_out_and_a_leaver(host):
    party = Party(host, 4)
    *steady, sleeper, leaver = party.people
    yield from party.begin("rounds=1 timer=5 board=text")
    yield from party.play([*steady, leaver], stop=lambda: party.heard(sleeper, "turn"))
    assert sleeper.name not in [pick.name for pick in party.picks]
    party.commands(leaver, "/leave")
    yield from party.play([*steady, sleeper])
    # With so short a timer, a pick may come too late on a busy machine.
    in_time = [pick for pick in party.picks if english.acknowledged(pick.tap.text)]
    assert in_time
    assert len(party.check_story(in_time)) == 10
    assert party.heard(sleeper, "game")[0][-1][:2] == (4, leaver.name)


def ten_with_eliminations(host):
    """A round costs ten players 14 ducks each on average, so some reach 16 and some do not."""
    party = Party(host, 10)
    yield from party.begin("limit=16 timer=off")
    yield from party.play()
    turns = party.check_story()
    _, *scores = party.heard(party.people[0], "round")[0]
    survivors = {name for name, _, total in scores if total < 16}
    assert {name for _, name, _, _ in turns[10]} == survivors
    assert len(survivors) < 10
    assert party.rows_taken


def alone(host):
    party = Party(host, 1, solo=True)
    yield from party.begin("rounds=1")
    yield from party.play()
    assert [len(turn) for turn in party.check_story()] == [4] * 10


def one_with_nine_computers(host):
    party = Party(host, 1)
    yield from party.begin("rounds=1 timer=off", ["hard"] * 2 + ["normal"] * 4 + ["easy"] * 3)
    yield from party.play()
    assert [len(turn) for turn in party.check_story()] == [10] * 10


def friends_by_a_link(host):
    party = Party(host, 3, solo=True)
    yield from party.begin_by_invitation("rounds=1 timer=off board=text")
    yield from party.play()
    assert [len(turn) for turn in party.check_story()] == [3] * 10


def twenty_strangers_at_once(host):
    people = [host.telegram.person(name) for name in (*NAMES, *(f"{name}a" for name in NAMES))]
    for person in people:
        host.post(person.say("/find"))
    everyone, tables = Party(host, people, solo=True), defaultdict(list)
    yield from until(lambda: all(map(everyone.question, people)))
    for person in people:
        _, _, buttons = everyone.question(person)
        tables[table_of(buttons[0])].append(person)
    assert [len(seated) for seated in tables.values()] == [4] * 5
    first, *others = (Party(host, seated, solo=True) for seated in tables.values())
    for party in others:
        for person in party.people:
            party.commands(person, "/leave")
    yield from first.play()
    assert [len(turn) for turn in first.check_story()] == [4] * 10


GAMES = (
    friends_by_a_link,
    twenty_strangers_at_once,
    two_players,
    four_with_a_time_out_and_a_leaver,
    ten_with_eliminations,
)


def test_on_the_lambda_handlers(tmp_path, moto_environment):
    with OnLambda(tmp_path, moto_environment, processes=4) as host:
        side_by_side([host], *(game(host) for game in (*GAMES, alone, one_with_nine_computers)))
    assert "ERROR" not in host.log


def test_under_sixtakes_run(tmp_path):
    with Polling(tmp_path) as host:
        side_by_side([host], *(game(host) for game in GAMES))
    assert "ERROR" not in host.log
