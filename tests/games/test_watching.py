"""Watchers, players who are out, and the phrases of /say."""

import asyncio

from handlers.delivery import send
from handlers.purposes import wake
from handlers.stored.stored_table import MOST_WATCHERS
from tests.games.test_many_players import seated_at


def watched_game(world, watcher, options="rounds=1"):
    alice, bob = world.people("Alice", "Bob")
    group = world.lobby(alice, bob, options=options)
    group.chat.members.add(watcher.id)
    alice.says("/begin", group)
    watcher.says("/watch", group)
    return alice, bob, group


def test_a_watcher_hears_every_turn_and_can_ask_but_sees_no_hand(world):
    celia = world.person("Celia")
    alice, bob, group = watched_game(world, celia, "rounds=1 reports=round")
    world.play(alice, bob, until=lambda: "turn 2" in alice.last_text)
    assert celia.last_message.photo and celia.last_message.silent and "Row 4: " in celia.last_text
    for key, answer in (("v", "Row 1: "), ("t", "Waiting for"), ("s", "in all"), ("l", "turn 1")):
        celia.says(key)
        assert answer in celia.last_text
    celia.says("h")
    assert "not playing" in celia.last_text
    world.play(alice, bob)
    assert celia.turns_told[-9:] == list(range(2, 11)) and not celia.prompt
    assert "Game over" in celia.last_text and not celia.last_message.buttons
    heard = len(celia.messages)
    alice.says("/again", group)
    bob.says("/join", group)
    alice.says("/begin", group)
    assert len(celia.messages) == heard and "Celia" not in repr(world.stored(group))


def test_a_watcher_hears_their_own_language_and_mode_until_they_stop(world):
    celia = world.person("Celia", "ar")
    celia.says("/reader brief")
    alice, bob, _ = watched_game(world, celia)
    world.play(alice, bob, until=lambda: "turn 2" in alice.last_text)
    assert "الدور 1." in celia.last_text and len(celia.last_text.splitlines()) == 4
    celia.says("إيقاف المتابعة")
    heard = len(celia.messages)
    world.play(alice, bob)
    assert len(celia.messages) == heard


def test_someone_who_never_started_the_bot_is_sent_to_it_and_then_watches(world):
    celia = world.person("Celia", started=False)
    alice, bob, group = watched_game(world, celia)
    celia.does("follow", group.last_text.split()[-1])
    world.play(alice, bob)
    assert celia.turns_told == list(range(1, 11))


def test_a_watcher_whose_chat_is_slow_holds_nobody_up_and_hears_each_turn_once(world, monkeypatch):
    celia = world.person("Celia")
    alice, bob, group = watched_game(world, celia)
    monkeypatch.setattr(send, "WAIT_FOR_WATCHERS", 0.01)
    really_send, answered, deliveries = world.bot.telegram.send, asyncio.Event(), []

    async def held(to, *message):
        sent = await really_send(to, *message)
        if to.chat == celia.id:
            await answered.wait()
        return sent

    async def wake_meanwhile(bot, wakeup):
        deliveries.append(asyncio.create_task(wake(bot, wakeup)))
        await asyncio.wait(deliveries[-1:], timeout=0.1)

    async def answer():
        answered.set()
        await asyncio.gather(*deliveries)

    monkeypatch.setattr(world.bot.telegram, "send", held)
    monkeypatch.setattr("tests.world.wake", wake_meanwhile)
    world.play(alice, bob, until=lambda: "turn 4" in alice.last_text)
    assert world.stored(group).outbox.lease is None and celia.turns_told == [1]
    world.run(answer())
    monkeypatch.undo()
    world.wait(45)
    assert celia.turns_told == [1, 2, 3]


def test_watchers_are_limited_and_a_player_needs_no_watching(world):
    *admitted, extra = watchers = world.people(*(f"W{n}" for n in range(MOST_WATCHERS + 1)))
    alice, _, group = watched_game(world, watchers[0], "timer=off")
    group.chat.members.update(watcher.id for watcher in watchers)
    answers = [watcher.taps("Watch", group).text for watcher in (*watchers, alice)]
    assert f"{MOST_WATCHERS} watchers already" in answers[-2] and "have a seat" in answers[-1]
    admitted[3].does("leave", group)
    extra.taps("Watch", group)
    assert "You are watching" in extra.last_text


def test_a_player_who_is_out_hears_each_round_and_may_ask_for_every_turn(world):
    people = world.people(*"ABCDEFGH")
    group = world.game(*people, options="limit=30 timer=off")

    def out():
        return [person for person in people if "You are out." in person.transcript]

    world.play(*people, until=lambda: len(out()) > 1)
    (quiet, keen, *_), number = out(), group.stage.round_number
    keen.taps("Watch")
    world.play(*people, until=lambda: not group.stage or group.stage.round_number > number)
    assert f"Ducks after round {number}" in quiet.last_text
    assert f"Round {number}, turn 5" in keen.transcript
    assert f"Round {number}, turn 5" not in quiet.transcript


def test_a_phrase_rides_on_the_turn_in_each_hearers_language(world):
    alice, bob = world.person("Alice"), world.person("Bob", "ar")
    group = world.game(alice, bob)
    world.play(alice, bob, until=lambda: "turn 2" in alice.last_text)
    sent = len(bob.messages), len(group.messages)
    alice.taps("Say")
    alice.taps("Ouch!")
    assert "will hear it" in alice.taps("Ouch!").text
    alice.says("sorry")
    assert "said something this turn" in alice.last_text
    assert (len(bob.messages), len(group.messages)) == sent
    bob.says("/say حركة موفقة")
    world.play(alice, bob, until=lambda: "turn 3" in alice.last_text)
    assert "Alice: «آخ!»" in bob.last_text and "Bob: “Well played”" in alice.last_text
    alice.says("/say 4")
    world.play(alice, bob)
    assert [group.all_told.count(word) for word in ("Alice: “Ouch!”", "“Sorry!”")] == [1, 1]


def test_a_groups_game_has_no_free_text_and_there_is_nobody_to_talk_to_alone(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    group = world.game(alice, bob)
    alice.says("/say you fool")
    assert "1. Ouch!" in alice.last_text
    said = len(group.messages)
    bob.says("Ouch!", group, reply_to=group.last_message)
    assert len(group.messages) == said
    celia.says("/new easy")
    celia.says("/say 1")
    assert "Nobody would hear it" in celia.last_text


def test_a_splits_watcher_can_ask_about_each_of_its_tables(world):
    host, *others = world.people(*(f"P{number:02}x" for number in range(11)))
    watcher = world.person("Wanda")
    group = world.group(host, *others, watcher)
    host.says("/new tables=auto rounds=1 board=text timer=off", group)
    for person in others:
        person.says("/join", group)
    watcher.says("/watch", group)
    host.says("/begin", group)
    world.wait(60)
    first = [person for person in (host, *others) if seated_at(person) == 1]
    world.play(*first)
    watcher.says("/scores")
    assert all(person.name in watcher.last_text for person in (host, *others))
