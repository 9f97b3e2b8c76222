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
from handlers.messages.hand import card_with_ducks, row_label, tie_label
from handlers.messages.help import section_titles
from handlers.messages.phrases import phrases
from handlers.messages.preferences import language_label
from handlers.messages.season import PAGE, earlier_results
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
    t = voice.t
    return [
        *((title, f"help {section}") for section, title in section_titles(voice).items()),
        (voice.language_name, f"language {voice.language}"),
        (language_label(voice.language), f"language {voice.language}"),
        (t("Follow my Telegram setting"), "language auto"),
        (t("Play the computer"), "new"),
        (t("Invite friends"), "invite"),
        (t("Share the link"), "invite link"),
        (t("New link"), "invite new"),
        (t("No, thanks"), "invite off"),
        (t("Find players"), "find"),
        (t("Wait on"), "find"),
        (t("Stop looking"), "find off"),
        (t("Watch"), "watch"),
        (t("Stop watching"), "watch off"),
        (t("New game"), "new"),
        (t("Play again"), "again"),
        (t("Add to a group"), "help group"),
        (t("Go to the group"), "help group"),
        (t("Rules"), "rules"),
        # The lobby
        (t("Join"), "join"),
        (t("Join the next game"), "join"),
        (t("Leave"), "leave"),
        (t("Start"), "begin"),
        (t("Easy"), "begin easy"),
        (t("Normal"), "begin normal"),
        (t("Hard"), "begin hard"),
        (t("Quick game: one round"), "quick"),
        (t("Options"), "options"),
        (t("Close options"), "panel off"),
        (t("Add computer"), "bot"),
        (t("Add easy computer"), "bot easy"),
        (t("Add hard computer"), "bot hard"),
        (t("Remove computer"), "kick computer"),
        # A hand
        (t("Pick my card"), "hand"),
        (t("Open my hand"), "hand"),
        (t("Last turn"), "last"),
        (t("Rows"), "rows"),
        (t("Who played"), "who"),
        (t("Scores"), "scores"),
        (t("Unseen cards"), "cards"),
        (t("Hint"), "hint"),
        (t("Who holds what"), "cards"),
        (t("Finish my draft"), "auto"),
        (t("Review"), "review"),
        (t("I am back"), "back"),
        (t("Say"), "say"),
        *((words, f"say {phrase.value}") for phrase, words in phrases(voice).items()),
        # The host
        (t("Start: by hand"), "set start=off"),
        (t("Host's menu"), "menu"),
        (t("Post the lobby again"), "lobby"),
        (t("Stop waiting"), "skip"),
        (t("Pause"), "pause"),
        (t("Resume"), "resume"),
        (t("Remove a player"), "kick"),
        (t("Change the host"), "host"),
        (t("Stop the game"), "stop"),
        (t("Group settings"), "settings"),
        (t("Anyone opens games"), "settings new=anyone"),
        (t("Only admins open games"), "settings new=admins"),
        (t("Any topic"), "settings topic=any"),
        (t("Only this topic"), "settings topic=here"),
        (t("Ban a player"), "ban"),
        (t("Lift a ban"), "unban"),
        (t("Start a season"), "season start"),
        (t("End the season"), "season end"),
        # Afterwards
        (t("Season"), "season"),
        *((t("Page {page}", page=page), f"season {page}") for page in range(2, _MOST_PAGES)),
        (t("Results as a file"), "results"),
        (t("Notify me always"), "notify always"),
        (t("Stop notifying"), "notify off"),
        (t("Top players"), "top"),
        (t("My record"), "stats"),
        (t("Notify me next time"), "notify"),
        (t("Round as a file"), "record"),
        # One's own
        (t("Screen-reader mode"), "reader on"),
        (t("Full mode"), "reader on"),
        (t("Brief mode"), "reader brief"),
        (t("Leave screen-reader mode"), "reader off"),
        (t("Turn pictures on"), "options pictures=on"),
        (t("Turn pictures off"), "options pictures=off"),
        (t("Language"), "language"),
        (t("Privacy"), "privacy"),
        (t("My data"), "mydata"),
        (t("Forget me"), "forget"),
        (t("Erase everything"), "forget"),  # Only asks: typed words belong to no one question.
        (t("Keep it all"), "forget no"),
    ]
