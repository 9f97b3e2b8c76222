"""Reading options as they are typed: `limit=33`, `Limit = 33`, `limit:33, timer 1 h 30`."""

import re
from collections.abc import Collection
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from engine.options import QUICK_GAME, RULES_IN_THE_BOX, TIMERS, Changes
from handlers.chat.parse.typed import switch
from handlers.chat.parse.vocabulary import AMOUNTS, CONJUNCTIONS, SPANS, UNITS, any_of, in_english
from handlers.messages.options import Option, Value, spelled, table_options
from handlers.messages.speech.voice import Voice

_OPTIONS = table_options(Voice(""))  # In English, which needs no catalogue.
_PRESETS = {"classic": RULES_IN_THE_BOX, "quick": QUICK_GAME}


class Flaw(Enum):
    UNKNOWN_NAME = auto()
    BAD_VALUE = auto()
    GIVEN_TWICE = auto()


class BadOption(Exception):
    def __init__(self, flaw: Flaw, name: str) -> None:
        super().__init__(flaw.name)
        self.flaw = flaw
        self.name = name


def pairs(text: str) -> list[tuple[str, str]]:
    if not text:
        return []
    # A comma ends a value unless a digit follows it, so that "1,000" is refused and not read as 1.
    word, time = r"(?:[^\s,;،]|[,،](?=[0-9]))*", _time_patterns()
    # Only a length of time has spaces in it. No name starts with a digit, so a number is no name.
    value = rf"(?:{time.part})*(?:{time.half})?{word}(?:{time.joint}(?=[0-9]){word})*"
    pair = rf"[\s,;،]*(?P<name>[^\s=:,;،]+)\s*[=:]?\s*(?P<value>{value})"
    return [(found["name"], found["value"]) for found in re.finditer(pair, in_english(text))]


def sets_an_option(text: str) -> bool:
    """Whether words with no command mean an option, unlike chatter that holds a colon."""
    is_known = any(name in (*_OPTIONS, "pictures") for name, _ in pairs(text)[:1])
    return is_known and re.search("[=:]", in_english(text)) is not None


def lone_word(text: str, among: Collection[str]) -> tuple[str | None, str]:
    """The first of these words that is not an option's value, and the rest of the text."""
    english = in_english(text)
    for found in re.finditer(r"(?<![^\s,;،])\w+(?![^\s,;،])", english):
        before, after = english[: found.start()], english[found.end() :]
        if found[0] in among and not before.rstrip().endswith(("=", ":", *_OPTIONS)):
            return found[0], f"{before} {after}".strip(" ,;،")
    return None, text


def read_options(text: str) -> Changes:
    """Named options overrule a preset."""
    preset, text = lone_word(text, _PRESETS)
    changes: dict[str, Value] = {}
    for name, typed_value in pairs(text):
        if name not in _OPTIONS:
            raise BadOption(Flaw.UNKNOWN_NAME, name)
        try:
            value = _value(_OPTIONS[name], typed_value)
        except ValueError:
            raise BadOption(Flaw.BAD_VALUE, name) from None
        if changes.setdefault(name, value) != value:
            raise BadOption(Flaw.GIVEN_TWICE, name)
    return {**_PRESETS.get(preset or "", {}), **changes}


def are_valid_options(text: str) -> bool:
    try:
        return bool(read_options(text))
    except BadOption:
        return False


def _value(option: Option, text: str) -> Value:
    """Raises ValueError for one that the option does not have."""
    # "1" may be a value in itself, or a way to say "on".
    spellings = {text} if (state := switch(text)) is None else {text, spelled(state)}
    for value, named in option.named.items():
        if text == named.alias or spelled(value) in spellings:
            return value
    if not text.isdecimal() and option.numbers is not TIMERS:
        raise ValueError
    number = Fraction(text) if text.isdecimal() else _seconds(text)
    if number % 1 or int(number) not in option.numbers:
        raise ValueError
    return int(number)


class _TimePatterns(NamedTuple):
    joint: str
    """What may stand between two parts."""
    part: str
    """An amount and its unit, or one word for both, with the joint before it."""
    half: str
    """The end of "an hour and a half"."""


@cache
def _amounts() -> dict[str, str]:
    """As `in_english` leaves them: some are also values of `sides`."""
    return {in_english(word): amount for word, amount in AMOUNTS.meanings.items()}


@cache
def _time_patterns() -> _TimePatterns:
    def words_for(amount: str) -> str:
        return any_of(word for word in _amounts() if _amounts()[word] == amount)

    # Arabic writes its "and" with no space after it.
    conjunction, word_end = rf"[ ,،]*(?:{CONJUNCTIONS.pattern}) ?", r"(?![^\W0-9])"
    joint = rf"(?:{conjunction}|[ ,،]*)"
    amount = rf"[0-9]+(?:[.,،٫][0-9]+)?|(?<!\w)\.[0-9]+|{any_of(_amounts())}"
    # A word in Latin letters needs its space, or "and" would be "an" and "d".
    counted = rf"(?P<amount>{amount})(?: |(?<![a-z]))(?P<unit>{UNITS.pattern})"
    span = rf"(?P<span>{SPANS.pattern})(?: (?:{words_for('1')}))?"
    part = rf"(?:(?<=[\w.]){joint})?(?:{counted}|{span}){word_end}(?:\.(?![0-9]))?"
    return _TimePatterns(joint, part, rf"{conjunction}(?:{words_for('0.5')}){word_end}")


def _seconds(text: str) -> Fraction:
    """Of "1h 30m", "1h30", "1,5 h" or "an hour and a half". Each unit is smaller than the last."""
    time = _time_patterns()
    part, read = re.compile(time.part), 0
    counts: dict[int, Fraction] = {}
    while found := part.match(text, read):
        read = found.end()
        span = SPANS.meanings.get(found["span"])
        amount, word = (span[:-1], span[-1]) if span else found.group("amount", "unit")
        unit = UNITS.meanings[word]
        if any(larger <= unit or count % 1 for larger, count in counts.items()):
            raise ValueError
        counts[unit] = _count(amount)
    if rest := text[read:]:
        if not counts or counts[unit] % 1:
            raise ValueError
        # Two digits, as on a clock: the 5 of "1h5" may be five minutes, fifty or half an hour.
        if unit in (3600, 60) and re.fullmatch(rf"{time.joint}[0-5][0-9]", rest):
            counts[unit] += Fraction(int(rest[-2:]), 60)
        elif re.fullmatch(time.half, rest):
            counts[unit] += Fraction(1, 2)
        else:
            raise ValueError
    return sum((count * unit for unit, count in counts.items()), Fraction())


def _count(amount: str) -> Fraction:
    number = re.sub("[,،٫]", ".", _amounts().get(amount, amount))
    # Tenths and quarters only: "1.30h" may be an hour and a half, and "1.500s" 25 minutes.
    if not re.fullmatch(r"[0-9]*(?:\.(?:[0-9]|25|75))?", number):
        raise ValueError
    return Fraction(number)
