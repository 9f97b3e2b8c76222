"""Friends' own words, shown as theirs and never as the bot's."""

from engine.players import PlayerId
from handlers.messages.buttons import Label
from handlers.messages.scene import Scene
from handlers.messages.speech.names import clean_name
from handlers.messages.speech.voice import Voice, lines, plain, sentences
from infra.telegram import Message, Words

LONGEST_TALK = 280
LONGEST_VOICE_NOTE = 60


def as_one_line(text: str) -> str:
    """So that no part of it can pass for a line of the bot's. Empty if nothing shows."""
    return clean_name(text, longest=LONGEST_TALK, most_bytes=4 * LONGEST_TALK)


def talk_message(scene: Scene, speaker: PlayerId, text: str) -> Message:
    """With no text, it is the caption of their voice note."""
    voice, name = scene.voice, scene.voice.third_person(speaker)
    table = "" if voice.brief and not scene.is_one_of_several else scene.table_name
    said = voice.t("A voice note from {name}.", name=name)
    if text:
        quoted = f"<blockquote>{voice.as_text(text)}</blockquote>"
        said = lines(voice.t("{name} says:", name=name), quoted)
    return Message(voice.finish(lines(table, said)), [[Label.MUTE_TALK.button(voice)]])


def talk_at_page(voice: Voice, speaker: PlayerId, text: str) -> str:
    name = voice.third_person(speaker)
    if not text:
        return plain(voice.t("{name} has sent a voice note to your chat.", name=name))
    return plain(sentences(voice.t("{name} says:", name=name), voice.as_text(text)))


def too_long_to_send(voice: Voice, words: Words) -> str:
    """Empty if it is not."""
    if words.seconds > LONGEST_VOICE_NOTE:
        most = voice.duration(LONGEST_VOICE_NOTE)
        return voice.t("That voice note is too long to send. The most is: {time}.", time=most)
    if len(words.text) > LONGEST_TALK:
        return voice.t(
            "That is too long to send. The most is {most} characters.", most=LONGEST_TALK
        )
    return ""


def talk_setting(voice: Voice, *, hears: bool) -> str:
    if hears:
        return voice.t("You hear what friends say at your tables. /say off mutes that.")
    return voice.t("Friends' talk is muted. /say on brings it back.")
