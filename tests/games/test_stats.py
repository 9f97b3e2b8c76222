import re

import pytest

from engine.record import replay_record
from handlers.stored.stats import CAREERS
from infra.store import StoreUnavailable


def record_of(world, person):
    return world.run(CAREERS.get(world.bot, person.id)).stats


def finished_game(world, people, options="rounds=1"):
    group = world.game(*people, options=options)
    world.play(*people)
    world.wait(60)
    return group


def test_stats_and_top_follow_the_result(world, people):
    group = finished_game(world, people, "rounds=2")
    best, *_, worst = world.stored(group).table.result.standings
    winner, loser = (next(p for p in people if p.id == s.player) for s in (best, worst))
    rounds = [int(n) for n in re.findall(rf"{winner.name}: (\d+) this round", group.transcript)]
    winner.says("/stats")
    assert (
        "Games: 1\nWins: 1" in winner.last_text
        and f"Best round: {min(rounds)} " in winner.last_text
    )
    assert f"a round: {sum(rounds) / 2:g}" in winner.last_text
    loser.taps("Top players", group)
    assert "Wins: 0" in loser.taps("My record", group).text
    assert f"1. {winner.name}" in group.last_text and f"3. {loser.name}" in group.last_text


@pytest.mark.parametrize("saved", [True, False])
def test_a_game_counts_once_though_its_transaction_times_out(world, people, monkeypatch, saved):
    write, failures = world.store.write, []

    async def flaky(*items):
        fails = any(item.key.sk == "usage" for item in items) and len(failures) < 5
        if saved or not fails:
            await write(*items)
        if fails:
            failures.append(items)
            raise StoreUnavailable

    monkeypatch.setattr(world.store, "write", flaky)
    finished_game(world, people[:2])
    assert failures and [record_of(world, person).games for person in people] == [1, 1, 0]


def test_leaving_a_game_does_not_dodge_it(world, people):
    alice, bob, _ = people
    world.game(alice, bob)
    alice.says("/leave")
    leaver, stayer = record_of(world, alice), record_of(world, bob)
    assert (leaver.games, leaver.wins, stayer.wins) == (1, 0, 1)
    assert leaver.skill.mean < 25 < stayer.skill.mean


def test_computers_are_not_ranked_and_move_no_rating(world, people):
    alice = people[0]
    group = finished_game(world, people[:2])
    rated = record_of(world, alice).skill
    alice.says("/new", group)
    alice.says("/bot", group)
    alice.says("/begin", group)
    world.play(alice)
    assert (record_of(world, alice).games, record_of(world, alice).skill) == (2, rated)
    alice.says("/top")
    assert "Bob" in alice.last_text and "computer" not in alice.last_text


def test_record_sends_a_file_that_replays_to_the_same_ducks(world, people):
    group = world.game(*people, options="rounds=1")
    people[0].says("/record", group)
    assert "No round" in group.last_text
    world.play(*people)
    totals = {s.player: s.total for s in world.stored(group).table.result.standings}
    for chat in (group, None):
        people[1].says("/record", chat)
        replay = replay_record((chat or people[1]).last_message.document.content.decode())
        assert list(replay.finished.ducks) == [totals[person.id] for person in people]


def test_a_new_name_reaches_the_top_players(world, people):
    group = finished_game(world, people)
    people[0].account.user["first_name"] = "Alicia"
    people[0].says("/top", group)
    assert "Alicia" in group.last_text and "Alice" not in group.last_text


def test_someone_who_sat_out_the_latest_game_is_told_why_there_is_no_file(world, people):
    alice, bob, celia = people
    group = finished_game(world, people)
    alice.says("/new", group)
    bob.says("/join", group)
    alice.says("/begin", group)
    world.play(alice, bob)
    celia.says("/record")
    assert "only each table's last finished round" in celia.last_text
