"""What a lobby explains, the presets, typed words, and /help."""

import re
from random import Random

import pytest

from engine.computer.players import choose
from engine.computer.position import Level
from engine.options import Ending, Options
from engine.table.views import position_of
from handlers.chat.commands.directory import COMMANDS
from handlers.chat.parse.typed import button_named
from handlers.chat.parse.vocabulary import in_english
from handlers.languages import languages
from tests.handlers.messages.evening import evening
from tests.world import visible


@pytest.mark.xdist_group("evening")
@pytest.mark.parametrize("language", languages())
def test_the_words_on_every_button_of_an_evening_can_be_typed(language):
    buttons = (b for message in evening(language, "longest").messages for b in message.buttons)
    # These show a card, a row, a person or a table, each of which is typed by its number or name.
    by_number = ("pick", "take", "kick", "host", "play", "leave")
    labels = {
        visible(button["text"]): command
        for button in buttons
        if (command := button.get("callback_data", "").partition(":")[0]) not in ("", *by_number)
    }
    assert len(labels) > 25
    for label, command in labels.items():
        if command == "set":
            assert re.search("[0-9=]", in_english(label)), label
        else:
            assert button_named(label) and button_named(label).command in COMMANDS, label


def test_a_hint_is_asked_for_in_arabic(world):
    layla = world.person("ليلى", "ar")
    layla.says("/new سهل")
    layla.says("تلميح")
    by_word = layla.last_text
    layla.says("/hint")
    assert by_word.split()[0] == layla.last_text.split()[0]


def test_a_cards_button_runs_left_to_right_in_arabic(world):
    layla = world.person("ليلى", "ar")
    layla.says("/new easy")
    labels = [button["text"] for button in layla.prompt.buttons if "🦆" in button["text"]]
    assert labels and all(label.startswith("\u200e") for label in labels)


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("classic", Options(advanced=False, ending=Ending.CLASSIC)),
        ("quick", Options(rounds=1, quick=True)),
        ("classic limit=33", Options(advanced=False, ending=Ending.CLASSIC, limit=33)),
        ("كلاسيكي", Options(advanced=False, ending=Ending.CLASSIC)),
        ("الحد=٣٣", Options(limit=33)),
        ("ending classic", Options(ending=Ending.CLASSIC)),
        ("المهلة=دقيقتان", Options(timer=120)),
    ],
)
def test_presets_and_options_in_either_language(world, people, words, options):
    assert world.lobby(*people, options=words).stage.options == options


def test_the_options_name_the_cards_that_are_then_dealt(world, people):
    group = world.lobby(*people)
    people[0].says("/options", group)
    assert "Cards 1 to 34, all in play" in group.last_text
    people[0].says("/begin", group)
    dealt = group.stage.round
    assert sorted(card for cards in (*dealt.rows, *dealt.hands) for card in cards) == [
        *range(1, 35)
    ]


def test_the_usual_length_is_near_what_games_then_take(world):
    """Its people take as long as the lobby assumes, and play as `normal` does."""
    rng, people = Random(1), {p.id: p for p in world.people("A", "B", "C", "D")}
    group = world.lobby(*people.values(), options="rounds=4 board=text timer=80")
    quoted = int(re.search(r"Usual length: 4 rounds, (\d+) minutes", group.last_text)[1])
    people[group.stage.host].says("/begin", group)
    world.pace, began = 0, world.now
    while game := group.stage:
        world.wait(4 * (not game.chooser) + max(rng.uniform(4, 20) for _ in game.awaited))
        for player in game.awaited:
            move = choose(position_of(game, player), Level.NORMAL, rng.getrandbits(32))
            people[player].moves(move + bool(game.chooser))
    assert (world.now - began) / 60 == pytest.approx(quoted, rel=0.1)


def test_help_is_one_screen_that_fits_the_moment(world, people):
    alice, screens = people[0], []
    for move in (lambda: None, lambda: world.lobby(*people), lambda: alice.says("/begin")):
        move()
        alice.says("/help")
        screens.append(alice.last_text)
    assert all(len(screen.splitlines()) <= 16 for screen in screens)
    for screen, command in zip(screens, ("/new", "/begin", "/hand"), strict=True):
        assert f"{command} - " in screen
    assert "/hand" not in screens[0] and "/new" not in screens[2]


def test_a_section_of_help_is_the_same_tapped_and_typed(world):
    alice = world.person("Alice")
    alice.says("/help")
    alice.taps("For the host and admins")
    alice.says("/help host")
    alice.says("for the host and admins")
    assert (
        len({message.text for message in alice.messages[-3:]}) == 1 and "/kick" in alice.last_text
    )


@pytest.mark.parametrize("words", ["/help الإدارة", "/help host"])
def test_a_section_of_help_has_a_word_in_each_language(world, words):
    layla = world.person("ليلى", "ar")
    layla.says("/help")
    assert "الإدارة" in layla.last_text
    layla.says(words)
    assert "/kick" in layla.last_text


def test_a_level_and_a_preset_come_in_any_order(world):
    alice = world.person("Alice")
    alice.says("/new limit=33 classic easy")
    assert alice.stage.options.limit == 33 and not alice.stage.options.advanced and alice.is_asked


def test_a_buttons_words_as_a_question_are_no_order(world, people):
    alice = people[0]
    group = world.game(*people)
    for words in ("Leave?", "Stop the game?", "Leave?!", "¿Salir"):
        alice.says(words)
        alice.says(words, group, reply_to=group.last_message)
    assert len(group.stage.contenders) == 3
    alice.says("Who played?")
    assert "Bob" in alice.last_text


def test_talk_in_reply_to_a_lobby_is_left_alone(world, people):
    alice, bob, _ = people
    group = world.group(alice, bob)
    alice.says("/new", group)
    bob.says("/join", group)
    lobby, before = group.last_message, len(group.messages)
    for words in ("Easy!", "Facile !", "Final: 3-1", "Конец :)"):
        alice.says(words, group, reply_to=lobby)
    assert len(group.messages) == before and not alice.is_asked
    alice.says("Limit: 33", group, reply_to=lobby)
    assert group.stage.options.limit == 33
    alice.says("limit=x", group, reply_to=lobby)
    assert "limit" in group.last_text and group.last_message is not lobby


def test_the_words_of_the_red_button_never_erase(world):
    alice = world.person("Alice")
    alice.says("/forget")
    world.post(alice.says("Erase everything"))
    assert "have been erased" not in alice.transcript and "/forget yes" in alice.last_text


def test_play_again_typed_twice_or_too_late_is_answered(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="rounds=1")
    world.play(*people)
    for person in (alice, bob, bob):
        person.says("Play again")
    assert "already in this game" in bob.last_text
    alice.says("Start")
    celia.says("Play again")
    assert (
        celia.stage is None
        and "next game is kept" in celia.last_text
        and len(group.stage.seats) == 2
    )
