"""Reading what people type, as they type it."""

import re
from typing import NamedTuple

from handlers.chat.parse.vocabulary import ALONE, SWITCHES, command_before_a_number
from handlers.messages.speech.spelling import normal

LONGEST_INPUT = 300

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


def numbers(argument: str) -> list[int]:
    """The argument's whole numbers, or none at all if it holds anything else."""
    words = argument.split()
    return list(map(int, words)) if all(word.isdecimal() for word in words) else []


def number(argument: str) -> int | None:
    found = numbers(argument)
    return found[0] if len(found) == 1 else None


def switch(argument: str) -> bool | None:
    return argument == "1" if argument in ("0", "1") else SWITCHES.meanings.get(argument)
