"""What a typed word means, whichever language it is in.

A message is read before its sender's settings are, so every language's words work for everyone.
A language's words for one meaning are one text, with | between them.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Generic, TypeVar

from engine.computer.position import Level
from handlers.languages import languages, name_in_english, nearest_language
from handlers.messages.help import Section, section_titles, section_words
from handlers.messages.options import spelled, stored_options, table_options
from handlers.messages.speech.spelling import normal, run_together
from handlers.messages.speech.voice import Voice

# Persian has it inside words, and it is often typed as a space.
_HALF_SPACE = "\u200c"

Meaning = TypeVar("Meaning")


@cache
def voices() -> tuple[Voice, ...]:
    return tuple(Voice("", language) for language in languages())


class Vocabulary(Generic[Meaning]):
    """One kind of word, in all the languages. No catalogue is read until a word is looked up."""

    def __init__(self, lists: Callable[[Voice], Mapping[Meaning, str]]) -> None:
        self.lists = lists

    def entries(self, voice: Voice) -> list[tuple[str, Meaning]]:
        return [
            (normal(spelling), meaning)
            for meaning, words in self.lists(voice).items()
            for word in words.split("|")
            for spelling in dict.fromkeys((word, word.replace(_HALF_SPACE, " ")))
        ]

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        return dict(entry for voice in voices() for entry in self.entries(voice))

    @cached_property
    def pattern(self) -> str:
        return any_of(self.meanings)


def any_of(words: Iterable[str]) -> str:
    """A pattern that tries the longest first."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _alone(voice: Voice) -> dict[str, str]:
    """Keys, and words that can only be questions."""
    t, key = voice.t, _keys(voice)
    return {
        # Translators: this and the next nine ask for something when typed alone. Like every
        # list of typed words, each may hold several, with | between. No word may stand in two.
        "rows": "|".join((key["V"], t("rows"))),
        "who": "|".join((key["T"], t("who"))),
        "scores": "|".join((key["S"], t("scores"))),
        "hand": "|".join((key["H"], t("hand"))),
        "last": "|".join((key["L"], t("last"))),
        "cards": t("cards"),
        "hint": t("hint"),
        "help": t("help"),
        "rules": t("rules"),
        "time": t("time|time left|how long|how much time|how much time is left"),
    }


def _orders(voice: Voice) -> dict[str, str]:
    """Beside the buttons' own words. "Stop" may mean only "wait", so it asks first."""
    t = voice.t
    return {
        # Translators: this and the next five are what people type to the bot with no command.
        "begin": t("begin|deal|go|let's go|let's play"),
        "stop ask": t("stop|end the game"),
        "resume": t("continue|go on"),
        "back": t("back|I'm back"),
        "finish": t("finish|last round"),
        "try answer": t("answer"),
    }


def _before_a_number(voice: Voice) -> dict[str, str]:
    t, key = voice.t, _keys(voice)
    return {
        # Translators: this and the next four are typed before a number, as in "take 2" or "row 2".
        "take": t("take"),
        "row": "|".join((key["R"], t("row"))),
        "play": t("play|card"),
        "ducks": "|".join((key["C"], t("ducks"))),
    }


def _keys(voice: Voice) -> dict[str, str]:
    """Playroom's."""
    # Translators: what your usual keyboard types with these seven keys, in this order.
    return dict(zip("VRCTSHL", voice.t("V|R|C|T|S|H|L").split("|"), strict=True))


def _switches(voice: Voice) -> dict[bool, str]:
    # Translators: typed words that turn something on, and in the next text, off.
    return {True: voice.t("on|yes|true"), False: voice.t("off|no|false")}


def _units(voice: Voice) -> dict[int, str]:
    """By their length in seconds."""
    return {
        # Translators: this and the next four are typed after a number. Give every form.
        1: voice.t("s|sec|secs|second|seconds"),
        60: voice.t("m|min|mins|minute|minutes"),
        3600: voice.t("h|hr|hrs|hour|hours"),
        86400: voice.t("d|day|days"),
        604800: voice.t("w|week|weeks"),
    }


def _spans(voice: Voice) -> dict[str, str]:
    return {
        # Translators: single words for one minute, and in the next six texts for two minutes,
        # one or two hours, one or two days, and a week. Where there is none, keep the English.
        "1m": voice.t("1m"),
        "2m": voice.t("2m"),
        "1h": voice.t("1h"),
        "2h": voice.t("2h"),
        "1d": voice.t("1d"),
        "2d": voice.t("2d"),
        "1w": voice.t("1w"),
    }


def _amounts(voice: Voice) -> dict[str, str]:
    return {
        # Translators: this and the next four are typed in place of a number, with a unit of time:
        # "half an hour", "an hour and a half". Give every form.
        "0.5": voice.t("half|a half|half a|half an"),
        "1": voice.t("one|a|an"),
        "1.5": voice.t("one and a half"),
        "2": voice.t("two"),
    }


def _conjunctions(voice: Voice) -> dict[str, str]:
    # Translators: typed between the parts of a length of time, as in "1 hour and 30 minutes".
    return {"and": voice.t("and|plus")}


def _option_words(voice: Voice) -> dict[str, str]:
    """With the labels of the options' buttons, each of which means a name and a value."""
    t = voice.t
    words = {
        # Translators: this and the next eleven are words that players may type after a command.
        "notify": t("notify|notify me"),
        "now": t("now|right now"),
        "again": t("again|once more"),
        "yesterday": t("yesterday"),
        "answer": t("answer"),
        "next": t("next"),
        "always": t("always|every time"),
        "new": t("new|fresh"),
        "link": t("link|address"),
        "pictures": t("pictures|images"),
        "quick": t("quick|fast"),
        "brief": t("brief|short"),
        **{level.value: voice.level(level) for level in Level},
    }
    for name, option in table_options(voice).items():
        words[name] = option.words
        words |= {spelled(value): each.words for value, each in option.named.items() if each.words}
    for name, option in stored_options(voice).items():
        for value, each in option.named.items():
            if not re.search("[0-9]", each.label):
                words[f"{name}={spelled(value)}"] = each.label
    return words


ALONE = Vocabulary(_alone)
ORDERS = Vocabulary(_orders)
BEFORE_A_NUMBER = Vocabulary(_before_a_number)
SWITCHES = Vocabulary(_switches)
UNITS = Vocabulary(_units)
SPANS = Vocabulary(_spans)
AMOUNTS = Vocabulary(_amounts)
CONJUNCTIONS = Vocabulary(_conjunctions)
OPTIONS = Vocabulary(_option_words)


def command_before_a_number(words: str) -> str | None:
    """The two halves of "take row" may come in either order, and from two languages."""
    meaning = BEFORE_A_NUMBER.meanings.get
    halves = ((words[: gap.start()], words[gap.end() :]) for gap in re.finditer(" ", words))
    is_a_take = any(set(map(meaning, pair)) == {"take", "row"} for pair in halves)
    return "take" if is_a_take else meaning(words)


def in_english(text: str) -> str:
    """With each word for an option or its value put into the English that is parsed."""
    if not (text := normal(text)):
        return text
    whole_word = rf"(?<!\w)(?:{OPTIONS.pattern})(?!\w)"
    return re.sub(whole_word, lambda found: OPTIONS.meanings[found[0]], text)


def language_named(text: str) -> str | None:
    """By its code, its own name or its English one."""
    for voice in voices():
        if text in map(normal, (voice.language_name, name_in_english(voice.language))):
            return voice.language
    return nearest_language(text)


def section_named(text: str) -> Section | None:
    for voice in voices():
        for section, name in (*section_words(voice).items(), *section_titles(voice).items()):
            if run_together(text) == run_together(name):
                return section
    return None
