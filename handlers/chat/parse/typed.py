"""Reading what people type, as they type it. A button's words do what the button does.

Some screen readers announce no button, but their users hear of them from other players.
"""

import re
from functools import cache
from itertools import chain, product
from typing import NamedTuple

from engine.cards import HIGHEST_CARD, ROW_COUNT
from engine.rows import FULL_ROW
from handlers.chat.parse.vocabulary import (
    ALONE,
    AMOUNTS,
    ORDERS,
    SPANS,
    SWITCHES,
    UNITS,
    command_before_a_number,
    voices,
)
from handlers.languages import languages
from handlers.messages.buttons import Label
from handlers.messages.hand import card_with_ducks, row_label, tie_label
from handlers.messages.help import section_titles
from handlers.messages.length import lengths
from handlers.messages.phrases import phrases
from handlers.messages.preferences import language_label
from handlers.messages.season import PAGE, earlier_results, page_label
from handlers.messages.speech.spelling import normal, run_together
from handlers.messages.speech.voice import Voice
from handlers.stored.season import MOST_ENTRANTS

LONGEST_INPUT = 300

_MOST_DUCKS_IN_A_ROW = 27
_MOST_PAGES = 2 + MOST_ENTRANTS // PAGE
_COMMAND = re.compile(r"/([a-z]+)([0-9]*)(?:@(\w+))?(?:[\s.]+(.*))?", re.DOTALL)
_PASTED_LINK = re.compile(r"\bt\.me/(\w+)\?start=(join_[\w-]*)")
_LIST = re.compile(r"[0-9]{1,3}(?:[ ,،]+[0-9]{1,3})+")
_WORD_AND_NUMBER = re.compile(r"([^0-9]*?)\s*(?:([0-9]+)( [^0-9]+)?)?")


class Typed(NamedTuple):
    command: str
    argument: str = ""
    to_bot: str | None = None
    """The bot that a slash command names, if it names one."""
    is_slashed: bool = False


def read(text: str) -> Typed | None:
    """The command that the text means, or None if it means none for certain."""
    text = normal(text)
    if match := _COMMAND.fullmatch(text):
        name, glued, to_bot, rest = match.groups("")
        return Typed(name, f"{glued} {rest}".strip(), to_bot or None, is_slashed=True)
    if match := _PASTED_LINK.search(text):
        return Typed("start", match[2], match[1])
    if _LIST.fullmatch(text):
        return Typed("draft", " ".join(re.findall("[0-9]+", text)))
    if (match := _WORD_AND_NUMBER.fullmatch(text)) is None:
        return None
    word, number, after = match.groups("")
    if after:  # Some languages put the row's number before the verb, or before "row".
        is_a_take = command_before_a_number(f"{word}{after}".strip()) == "take"
        return Typed("take", number) if is_a_take else None
    if word in ("", "/"):  # Before any catalogue is read, since nearly every message is a card.
        return Typed("play", number) if number else None
    if text in ALONE.meanings:
        return Typed(ALONE.meanings[text])
    if text in SWITCHES.meanings:
        return Typed("yes" if SWITCHES.meanings[text] else "no")
    command = command_before_a_number(word)
    return Typed(command, number) if command and (number or command != "play") else None


def without_command(text: str, command: str) -> str:
    """The words after this command, as they were typed. Any other command is one of the words."""
    found = read(text[:LONGEST_INPUT])
    is_there = found and found.is_slashed and found.command == command
    return re.sub(r"^\W*/[^\W\d]+(?:@\w+)?[.:,]?", "", text) if is_there else text


def command_talked_of(text: str) -> str | None:
    """The command that opens a text such as "/stop is broken", which may be no order at all."""
    found = read(text[:LONGEST_INPUT])
    if found and found.command == "start":  # A link's own words are one.
        return "start" if text.split()[1 + found.is_slashed :] else None
    if not (found and found.is_slashed):
        return None
    rest = re.sub(r"[\d\s,،]", "", without_command(text, found.command))
    return found.command if any(map(str.isprintable, rest)) else None


def numbers(argument: str) -> list[int]:
    """The argument's whole numbers, or none at all if it holds anything else."""
    words = argument.split()
    return list(map(int, words)) if all(word.isdecimal() for word in words) else []


def number(argument: str) -> int | None:
    found = numbers(argument)
    return found[0] if len(found) == 1 else None


def switch(argument: str) -> bool | None:
    return argument == "1" if argument in ("0", "1") else SWITCHES.meanings.get(argument)


def button_named(text: str) -> Typed | None:
    found = _by_label().get(run_together(text)) or _numbered(run_together(text))
    if found and re.search("[?¿؟]", text):  # "Leave?" is no order to leave.
        only_asks = found.command in (*ALONE.meanings.values(), "review", "top", "stats")
        return found if only_asks else None
    return found


def order_in(text: str) -> Typed | None:
    """A plain word such as "start". Like a button's words, it is no order if it is a question."""
    meaning = None if re.search("[?¿؟]", text) else ORDERS.meanings.get(normal(text))
    return Typed(*meaning.partition(" ")[::2]) if meaning else None


def _numbered(text: str) -> Typed | None:
    """A button with a number: a length's, a season's, or a listener's for a card or a row."""
    name, _, time = text.lstrip("✓").partition(":")
    length = _by_label().get(name)
    is_a_time = rf"[0-9]+(?:{UNITS.pattern})|(?:{SPANS.pattern})(?:{AMOUNTS.pattern})?"
    if length and length.command == "set" and re.fullmatch(is_a_time, time):
        return length
    first = re.search("[0-9]+", text)
    number = int(first[0]) if first else 0
    if any(text == run_together(earlier_results(voice, number)) for voice in voices()):
        return Typed("results", str(number))
    if 1 <= number <= HIGHEST_CARD and any(
        text == run_together(card_with_ducks(voice, number)) for voice in voices()
    ):
        return Typed("play", str(number))
    if 1 <= number <= ROW_COUNT and any(text in _row_labels(code, number) for code in languages()):
        return Typed("take", str(number))
    return None


@cache
def _row_labels(language: str, row: int) -> set[str]:
    voice, ducks = Voice("", language), range(_MOST_DUCKS_IN_A_ROW + 1)
    labels = chain(
        (row_label(voice, row, *size) for size in product(range(1, FULL_ROW + 1), ducks)),
        (tie_label(voice, row, cost) for cost in ducks),
    )
    return set(map(run_together, labels))


@cache
def _by_label() -> dict[str, Typed]:
    return {
        run_together(label): Typed(*command.partition(" ")[::2])
        for voice in voices()
        for label, command in labelled(voice)
    }


def labelled(voice: Voice) -> list[tuple[str, str]]:
    """Each button's words, and the command that does the same."""
    return [
        *((label.text(voice), label.meaning) for label in Label),
        *((length.name, f"set {length.argument}") for length in lengths(voice)),
        *((title, f"help {section}") for section, title in section_titles(voice).items()),
        *((words, f"say {phrase.value}") for phrase, words in phrases(voice).items()),
        *((page_label(voice, page), f"season {page}") for page in range(2, _MOST_PAGES)),
        (voice.language_name, f"language {voice.language}"),
        (language_label(voice.language), f"language {voice.language}"),
    ]
