"""Whole games in every language, and choosing one."""

import re
import shutil

import polib
import pytest

from benchmarks.words import MOST_IN_BRIEF, words_a_turn
from handlers import languages as catalogues
from handlers.chat.menus import publish_menus
from handlers.chat.parse.vocabulary import BEFORE_A_NUMBER
from handlers.languages import languages
from handlers.locales import update
from handlers.messages.speech.voice import Voice
from tests.handlers.messages.test_direction import marked
from tests.world import World, visible

each_language = pytest.mark.parametrize("language", languages())


def has_ended(person, language):
    return person.stage is None and Voice("", language).t("Play again") in map(
        visible, person.last_message.labels
    )


@each_language
def test_a_game_by_buttons_alone(world, language):
    alice, t = world.person("Alice", language), Voice("", language).t
    alice.taps(visible(t("Play the computer")))
    alice.taps(visible(next(x for x in alice.last_message.labels if x.startswith(t("Quick")))))
    alice.taps(visible(t("Normal")))
    world.play(alice)
    assert has_ended(alice, language)


@each_language
@pytest.mark.parametrize("by_labels", [False, True])
def test_a_game_typed_in_the_languages_own_words(language, by_labels):
    voice, rows_taken = Voice("", language), 0
    take = BEFORE_A_NUMBER.lists(voice)["take"].split("|")[0]
    with World(judge=None) as world:
        alice = world.person("Alice", language)
        for label in (
            voice.t("Screen-reader mode"),
            voice.t("Play the computer"),
            voice.t("Rounds: {rounds}", rounds=2),
            voice.t("Easy"),
        ):
            alice.says(label)
        assert alice.stage.options.rounds == 2
        while game := alice.stage:
            rows_taken += alice.must_take_row
            move = f"{take} 2" if alice.must_take_row else str(alice.choices[0])
            alice.says(alice.prompt.labels[0] if by_labels else move)
            assert alice.stage != game
        assert rows_taken and has_ended(alice, language)


@each_language
def test_brief_mode_keeps_its_word_budget(language):
    """At four players, where the budget is tightest. `make bench` also counts at ten."""
    assert words_a_turn(4, language, "brief", games=1) <= MOST_IN_BRIEF[4]


@pytest.mark.parametrize(
    ("language", "counts"),
    [
        ("ru", "0 уток, 1 утка, 2 утки, 5 уток, 11 уток, 21 утка, 22 утки, 112 уток"),
        ("es", "0 patos, 1 pato, 2 patos, 21 patos"),
        ("fr", "0 canard, 1 canard, 2 canards, 21 canards"),
        ("pt-br", "0 patos, 1 pato, 2 patos, 21 patos"),
        ("fa", "0 اردک, 1 اردک, 2 اردک, 21 اردک"),
    ],
)
def test_ducks_are_counted_as_the_language_counts(language, counts):
    numbers = map(int, re.findall("[0-9]+", counts))
    assert ", ".join(map(Voice("", language).ducks, numbers)) == counts


def test_one_table_hears_each_in_their_own_language(world):
    codes = {"es-419": "es", "pt": "pt-br", "fa-IR": "fa", "qq": "en"}
    people = [world.person(f"P{seat}", code) for seat, code in enumerate(codes)]
    group = world.game(*people, options="board=text")
    for person, language in zip(people, codes.values(), strict=True):
        assert visible(Voice("", language).t("Tap a card or type its number.")) in person.last_text
    assert Voice("", "es").t("Round {round} is dealt", round=1) in group.last_text


def test_the_list_of_languages_is_a_line_each_with_an_english_name_and_ones_own_first(world):
    boris = world.person("Boris", "ru")
    boris.says("/language")
    _, *choices = boris.last_text.split("\n")
    assert choices[:3] == ["Russian, Русский: ru", "English: en", "Arabic, العربية: ar"]
    assert len(choices) == len(languages())
    for choice, label in zip(choices, boris.last_message.labels, strict=False):
        name, _, code = choice.partition(": ")
        confirmation = Voice("", code).t("I will write to you in English.")
        for text in (f"/language {code}", f"/language {name.split(',')[0]}", label):
            boris.says(text)
            assert boris.last_text == visible(confirmation)


def test_a_latin_name_with_accents_stays_whole_in_a_right_to_left_list(world):
    layla = world.person("ليلى", "ar")
    layla.says("/language")
    assert "◀[French, Français: fr]" in marked(layla.last_message.text)


def test_two_names_that_type_alike_are_told_apart(world):
    host, plain, accented = world.people("Ana", "Rene", "René")
    group = world.lobby(host, plain, accented)
    host.says("/kick René (2)", group)
    assert list(group.stage.players) == [host.id, plain.id]


@pytest.fixture
def locales(tmp_path, monkeypatch):
    """A folder that stands in for the real one, with the real Persian and Portuguese."""
    for code in ("fa", "pt-br"):
        shutil.copy(update.LOCALES / f"{code}.po", tmp_path)
    monkeypatch.setattr(catalogues, "_LOCALES", tmp_path)
    for name in ("languages", "catalogue"):
        monkeypatch.setattr(f"handlers.languages.{name}", getattr(catalogues, name).__wrapped__)
    monkeypatch.setattr("handlers.messages.speech.voice.catalogue", catalogues.catalogue)
    return tmp_path


def test_a_missing_or_fuzzy_text_is_said_in_english_and_reported(locales, monkeypatch, capsys):
    po = polib.pofile(str(locales / "fa.po"))
    po.remove(po.find("Send /season alone, with a page's number, or with start or end."))
    po.find("You have {n} duck.").flags.append("fuzzy")
    po.save()
    voice = Voice("", "fa")
    missing = voice.t("Send /season alone, with a page's number, or with start or end.")
    assert marked(voice.finish(missing)) == f"◀[{visible(missing)}]" and visible(missing).isascii()
    assert marked(voice.n("You have {n} duck.", "You have {n} ducks.", 2)) == "[You have 2 ducks.]"

    monkeypatch.setattr(update, "LOCALES", locales)
    monkeypatch.setattr(update, "MOST_LISTED", None)
    update.main([])
    report = capsys.readouterr().out
    assert "Send /season alone" in report and "You have {n} duck." in report


def test_a_second_region_of_a_language_does_not_take_its_menus(locales, monkeypatch, world):
    po = polib.pofile(str(locales / "pt-br.po"))
    po.find("Open a new game").msgstr = "De Lisboa"
    po.save(str(locales / "pt-pt.po"))
    monkeypatch.setattr("handlers.chat.menus.languages", catalogues.languages)
    compiled = {code: catalogues.catalogue(code) for code in catalogues.languages()}
    monkeypatch.setattr("handlers.messages.speech.voice.catalogue", compiled.get)
    world.run(publish_menus(world.bot.telegram.client, world.bot.settings))
    menu = world.telegram.account.commands["all_private_chats", "pt"]
    assert menu[0]["description"] != "De Lisboa" == Voice("", "pt-pt").t("Open a new game")
    assert [catalogues.nearest_language(code) for code in ("pt", "pt-PT")] == ["pt-br", "pt-pt"]
