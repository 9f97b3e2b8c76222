"""The words on a button do what it does when they are typed, in every language.

Some screen readers announce no button, but their users hear of them from other players.
"""

import re
from functools import cache
from itertools import chain, product

from engine.cards import HIGHEST_CARD, ROW_COUNT
from engine.rows import FULL_ROW
from handlers.chat.parse.typed import Typed
from handlers.chat.parse.vocabulary import voices
from handlers.languages import languages
from handlers.messages.buttons import Label
from handlers.messages.hand import card_with_ducks, row_label, tie_label
from handlers.messages.help import section_titles
from handlers.messages.phrases import phrases
from handlers.messages.preferences import language_label
from handlers.messages.season import PAGE, earlier_results, page_label
from handlers.messages.speech.spelling import run_together
from handlers.messages.speech.voice import Voice
from handlers.stored.season import MOST_ENTRANTS

_ONLY_ASK = {
    "help",
    "rules",
    "hand",
    "last",
    "rows",
    "who",
    "scores",
    "cards",
    "hint",
    "review",
    "top",
    "stats",
}
_MOST_DUCKS_IN_A_ROW = 27
_MOST_PAGES = 2 + MOST_ENTRANTS // PAGE


def button_named(text: str) -> Typed | None:
    found = _by_label().get(run_together(text)) or _numbered(run_together(text))
    # "Leave?" is no order to leave.
    is_question = re.search("[?¿؟]", text)
    return None if found and is_question and found.command not in _ONLY_ASK else found


def _numbered(text: str) -> Typed | None:
    """A button with a number: a season's, or a listener's for a card or a row."""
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
        *((title, f"help {section}") for section, title in section_titles(voice).items()),
        *((words, f"say {phrase.value}") for phrase, words in phrases(voice).items()),
        *((page_label(voice, page), f"season {page}") for page in range(2, _MOST_PAGES)),
        (voice.language_name, f"language {voice.language}"),
        (language_label(voice.language), f"language {voice.language}"),
    ]
