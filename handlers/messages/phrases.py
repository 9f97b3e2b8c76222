"""The phrases of /say. Each is read in its hearer's language."""

from collections.abc import Iterable

from engine.table.events import Phrase, Remark
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines
from infra.telegram import Keyboard


def phrases(voice: Voice) -> dict[Phrase, str]:
    return {
        # Translators: this and the next five are what one player says to the others.
        Phrase.OUCH: voice.t("Ouch!"),
        Phrase.PHEW: voice.t("Phew!"),
        Phrase.WELL_PLAYED: voice.t("Well played"),
        Phrase.SORRY: voice.t("Sorry!"),
        Phrase.GOOD_LUCK: voice.t("Good luck!"),
        Phrase.GOOD_GAME: voice.t("Good game"),
    }


def phrase_list(scene: Scene, *, is_refused: bool) -> str:
    """`is_refused` says that they have tried words of their own."""
    voice = scene.voice
    own_words = voice.t("Your own words go only to friends at an invited table.") * is_refused
    if scene.venue.has_talk:
        own_words = voice.t("Words after /say go at once.")
    return lines(
        voice.t("What do you say? Tap one, or send /say with its number."),
        *(f"{phrase.value}. {words}" for phrase, words in phrases(voice).items()),
        own_words,
    )


def phrase_keyboard(scene: Scene) -> Keyboard:
    said = phrases(scene.voice).items()
    button = scene.game_button if scene.view.game else scene.button
    buttons = [button(words, "say", phrase.value) for phrase, words in said]
    return [buttons[:3], buttons[3:]]


def remark_lines(voice: Voice, remarks: Iterable[Remark]) -> str:
    said = ((voice.opening_name(each.player), phrases(voice)[each.phrase]) for each in remarks)
    return lines(*(voice.t("{name}: “{phrase}”", name=name, phrase=words) for name, words in said))
