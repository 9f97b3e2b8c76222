"""Every language's typed words are understood, and none means two things."""

from collections import defaultdict
from enum import Enum
from itertools import product

import pytest

from engine.computer.position import Level
from engine.options import Options
from handlers.chat.parse import vocabulary
from handlers.chat.parse.options import read_options, sets_an_option
from handlers.chat.parse.typed import Typed, button_named, labelled, read, switch
from handlers.chat.parse.vocabulary import in_english, language_named, voices
from handlers.languages import languages
from handlers.messages.help import section_titles, section_words
from handlers.messages.options import option_help, option_labels, spelled, stored_options
from handlers.messages.speech.spelling import normal, run_together
from handlers.messages.speech.voice import Voice

each_language = pytest.mark.parametrize("voice", voices(), ids=languages())


def clashes(entries):
    """Each word that has several meanings, with the languages that give it each."""
    meanings = defaultdict(lambda: defaultdict(set))
    for voice in voices():
        for word, meaning in entries(voice):
            meanings[word][meaning].add(voice.language)
    return {word: dict(found) for word, found in meanings.items() if len(found) > 1}


def test_nothing_typed_alone_means_two_things():
    def entries(voice):
        words = (*vocabulary.ALONE.entries(voice), *vocabulary.BEFORE_A_NUMBER.entries(voice))
        options = (entry for entry in vocabulary.OPTIONS.entries(voice) if "=" in entry[1])
        found = (*words, *options, *labelled(voice))
        return [(run_together(word), meaning) for word, meaning in found]

    assert clashes(entries) == {}


@pytest.mark.parametrize("kind", ["UNITS", "SPANS"])
def test_no_word_in_an_option_means_two_things(kind):
    kinds = (vocabulary.OPTIONS, vocabulary.SWITCHES, getattr(vocabulary, kind))
    assert clashes(lambda voice: [entry for each in kinds for entry in each.entries(voice)]) == {}


def test_no_word_in_a_length_of_time_means_two_things():
    kinds = (vocabulary.UNITS, vocabulary.AMOUNTS, vocabulary.CONJUNCTIONS)
    assert clashes(lambda voice: [entry for each in kinds for entry in each.entries(voice)]) == {}


def test_no_word_names_two_sections_of_help():
    def entries(voice):
        names = (*section_words(voice).items(), *section_titles(voice).items())
        return [(run_together(name), section) for section, name in names]

    assert clashes(entries) == {}


def test_a_clash_is_noticed():
    assert clashes(lambda voice: [("x", voice.language == "ar"), ("y", 1)]).keys() == {"x"}


@each_language
def test_no_language_takes_a_word_that_is_typed_in_english_only(voice):
    taken = {word for word, _ in vocabulary.OPTIONS.entries(voice)}
    assert not taken & {"", "admins", "anyone", "topic", "here", "any", "computer"}


@pytest.mark.parametrize("keys", ["VCTSHLR", "vctshlr", "رؤفسامق", "رزفسامق", "мсеырдк", "МСЕЫРДК"])
def test_playrooms_keys_work_on_latin_arabic_persian_and_russian_keyboards(keys):
    commands = ["rows", "ducks", "who", "scores", "hand", "last", "row"]
    assert [read(key) for key in keys] == list(map(Typed, commands))
    assert (read(f"{keys[-1]}2"), read(f"{keys[1]} 55")) == (
        Typed("row", "2"),
        Typed("ducks", "55"),
    )


@each_language
def test_what_a_text_says_to_type_is_understood(voice):
    for text in (
        voice.t("To take it, type: take {row}", row=2),
        voice.t("To put your card there, type: take {row}", row=2),
    ):
        assert read(voice.finish(text.rpartition(":")[2])) == Typed("take", "2")
    example = voice.finish(voice.t("For example: /new limit=33 timer=2m")).rpartition(":")[2]
    assert read_options(read(example).argument) == {"limit": 33, "timer": 120}
    assert all(normal(line).startswith(name) for name, line in option_help(voice).items())
    for word in (*map(voice.level, Level), *section_words(voice).values()):
        assert " " not in word


def test_any_languages_take_goes_with_any_languages_row():
    meanings = vocabulary.BEFORE_A_NUMBER.meanings
    takes, rows = ([word for word in meanings if meanings[word] == m] for m in ("take", "row"))
    assert {"take", "اخذ"} <= set(takes) and {"row", "الصف"} <= set(rows)
    for take, row in product(takes, rows):
        assert read(f"{take} {row} 2") == read(f"{row} 2 {take}") == Typed("take", "2")
    assert read("take take 2") is read("row row 2") is None


def test_every_option_is_declared_with_all_its_values():
    declared = stored_options(Voice(""))
    assert {*declared, "quick"} == set(Options.__struct_fields__)
    for name, option in declared.items():
        default = getattr(Options(), name)
        assert default in option.named or default in option.numbers, name
        if isinstance(default, Enum):
            assert set(option.named) == set(type(default)), name


@each_language
def test_a_named_value_is_set_by_its_button_and_by_its_label(voice):
    for name, option in stored_options(voice).items():
        for value, named in option.named.items():
            assert read_options(f"{name}={spelled(value)}") == {name: value}
            assert read_options(named.label) == {name: value}, named.label


@each_language
def test_a_button_that_sets_a_number_can_be_typed(voice):
    wanted = {
        option_labels(voice, Options(limit=33))["limit"]: {"limit": 33},
        option_labels(voice, Options(rounds=3))["rounds"]: {"rounds": 3},
        **{
            option_labels(voice, Options(timer=timer))["timer"]: {"timer": timer}
            for timer in (30, 90, 600, 12 * 3600, 5 * 86400, None)
        },
        **{
            voice.t("Start in: {time}", time=voice.duration(delay)): {"start": delay}
            for delay in (1800, 7200)
        },
    }
    for label, changes in wanted.items():
        assert read(label) is None and sets_an_option(label), label
        assert read_options(label) == changes, label


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("FACIL", "fácil"),
        ("¿quien?", "quién"),
        ("еще", "ещё"),
        ("كارتهاي من", "کارت\u200cهای من"),
        ("e\u0301 !", "é\u202f!"),
    ],
)
def test_spelling_is_forgiven(typed, written):
    assert normal(typed) == normal(written)


def test_a_half_space_may_be_typed_as_a_space():
    labels = [(label, c) for label, c in labelled(Voice("", "fa")) if "\u200c" in label]
    assert labels
    for label, command in labels:
        assert button_named(label.replace("\u200c", " ")).command == command.split()[0]


@each_language
def test_on_and_off_are_left_for_the_option_to_read(voice):
    for word, meaning in vocabulary.SWITCHES.entries(voice):
        assert switch(in_english(word)) is meaning and " " not in word, word


@pytest.mark.parametrize(
    ("text", "language"),
    [
        *[(text, "pt-br") for text in ("pt-br", "PT_BR", "pt", "portugues", "Portuguese")],
        *[("es-419", "es"), ("Español", "es"), ("русский", "ru"), ("فارسي", "fa")],
        *[("english", "en"), ("qq", None), ("", None)],
    ],
)
def test_a_language_is_named_by_its_code_or_either_name(text, language):
    assert language_named(normal(text)) == language
