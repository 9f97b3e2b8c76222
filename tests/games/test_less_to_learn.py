"""A lobby's choices, and plain words in place of commands."""

import re

import pytest

from tests.world import visible


def label(chat, start):
    return next(x for x in map(visible, chat.last_message.labels) if start in x)


def test_each_length_says_the_minutes_that_the_lobby_then_gives(world):
    alice, *_ = people = world.people(*"ABCDE")
    group, minutes = world.lobby(*people), {}
    warned = re.search(r"First out after: (\d+)", group.last_text)[1]
    for name in ("Quick", "Classic", "Elimination"):
        world.wait(20)
        minutes[name] = int(re.search(r"\d+", label(group, name))[0])
        alice.taps(label(group, name), group)
        assert f", {minutes[name]} minutes" in group.last_text and label(group, f"✓ {name}")
        assert ("First out" in group.last_text) == (name == "Elimination")
    assert minutes["Quick"] < minutes["Classic"] == int(warned) < minutes["Elimination"]


@pytest.mark.parametrize("typed", ["Classic", "classic: 12 minutes", "تقليدية"])
def test_a_lengths_words_can_be_typed(world, typed):
    alice = world.person("Alice")
    alice.says("/new")
    alice.says(typed)
    assert alice.stage.options.ending == "classic" and alice.stage.options.advanced


@pytest.mark.parametrize("venue", ["group", "invite", "new"])
def test_the_options_begin_with_eight_buttons_at_most_and_lead_to_all(world, venue):
    alice = world.person("Alice")
    chat = world.lobby(alice) if venue == "group" else alice
    if chat is alice:
        alice.says(f"/{venue}")
    alice.taps("Options", chat)
    assert len(chat.last_message.buttons) <= 8
    assert ("Host's menu" in chat.last_message.labels) == (venue != "new")
    offered = set()
    for screen in ("Length", "Timer", "Variants", "Other options"):
        world.wait(30)
        alice.taps(screen, chat)
        offered.update(re.findall(r":(\w+)=", repr(chat.last_message.buttons)))
        alice.taps("All options", chat)
    extra = {"group": {"reports", "start"}, "invite": {"start"}, "new": set()}[venue]
    everywhere = {"limit", "ending", "rounds", "timer", "advanced", "sides", "draft"}
    assert offered == everywhere | {"helpers", "board"} | extra


def test_a_groups_lobby_leads_to_the_rules(world, people):
    group = world.lobby(*people)
    people[1].does("follow", people[1].taps("Rules", group).url)
    assert "ten turns" in people[1].last_text


def test_help_leaves_out_skip_while_the_timer_is_on(world, people):
    alice = people[0]
    group = world.game(*people)
    alice.says("/help host")
    assert "/skip" not in alice.last_text
    alice.says("/options timer=off", group)
    alice.says("/help host")
    assert "/skip" in alice.last_text


def test_one_screen_has_a_groups_records_and_its_season(world, people):
    group = world.lobby(*people, options="rounds=1")
    people[0].says("/season start", group)
    people[0].says("/begin", group)
    world.play(*people)
    world.wait(60)
    people[0].says("/top", group)
    assert "rating" in group.last_text and "points 100" in group.last_text


@pytest.mark.parametrize(
    ("language", "start", "time", "stop", "yes"),
    [
        ("en", "Let's go!", "how much time is left?", "stop", "yes"),
        ("ar", "ابدأ", "كم بقي من الوقت؟", "توقف", "نعم"),
        ("es", "empieza", "¿Cuánto queda?", "basta", "sí"),
        ("fa", "شروع کن", "چقدر وقت دارم؟", "بسه", "بله"),
        ("fr", "on y va", "combien de temps ?", "arrête", "oui"),
        ("pt-br", "bora", "quanto falta?", "chega", "sim"),
        ("ru", "начинай", "сколько осталось?", "стоп", "да"),
    ],
)
def test_plain_words_start_a_game_ask_the_time_and_stop(world, language, start, time, stop, yes):
    alice = world.person("Alice", language)
    alice.says("/new timer=90")
    alice.says(start)
    alice.says(time)
    assert "88" in alice.last_text
    alice.says(f"{stop}?")
    alice.says(yes)
    alice.says(stop)
    assert alice.stage.round
    alice.says(yes)
    assert alice.stage is None


def test_stop_as_a_reply_in_a_group_only_asks(world, people):
    group = world.game(*people)
    people[0].says("stop", group, reply_to=group.last_message)
    assert group.stage and "/finish" in group.last_text
    people[0].taps("Stop the game", group)
    assert group.stage is None
