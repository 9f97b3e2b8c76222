"""What a typed word means, whichever language it is in.

A message is read before its sender's settings are, so every language's words work for everyone.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import Generic, TypeVar

from handlers.chat.parse import word_lists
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
        self._lists = lists

    def entries(self, voice: Voice) -> list[tuple[str, Meaning]]:
        return [
            (normal(spelling), meaning)
            for meaning, words in self._lists(voice).items()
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


def _option_words(voice: Voice) -> dict[str, str]:
    """With the labels of the options' buttons, each of which means a name and a value."""
    words = word_lists.in_arguments(voice)
    for name, option in table_options(voice).items():
        words[name] = option.words
        words |= {spelled(value): each.words for value, each in option.named.items() if each.words}
    for name, option in stored_options(voice).items():
        for value, each in option.named.items():
            if not re.search("[0-9]", each.label):
                words[f"{name}={spelled(value)}"] = each.label
    return words


ALONE = Vocabulary(word_lists.alone)
BEFORE_A_NUMBER = Vocabulary(word_lists.before_a_number)
SWITCHES = Vocabulary(word_lists.switches)
UNITS = Vocabulary(word_lists.units)
SPANS = Vocabulary(word_lists.spans)
AMOUNTS = Vocabulary(word_lists.amounts)
CONJUNCTIONS = Vocabulary(word_lists.conjunctions)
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
