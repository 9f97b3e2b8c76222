"""A player's words to the operator, and the answer. Both are shown as theirs, and stay text."""

import re

from handlers.messages.speech.names import clean_name
from handlers.messages.speech.voice import Voice, lines
from infra.telegram import Message

LONGEST_FEEDBACK = 1000
# A user's text never has a bare #, so only the bot can have written this line.
_HEADING = re.compile(r"#feedback ([0-9]{1,16}) ([a-z-]+)\n")


def as_one_paragraph(text: str) -> str:
    """Empty if nothing shows."""
    return clean_name(text, longest=LONGEST_FEEDBACK, most_bytes=4 * LONGEST_FEEDBACK)


def what_is_passed_on(voice: Voice) -> str:
    return voice.t(
        "Feedback goes to whoever runs this bot, with your name, Telegram id and language. "
        "They can answer you here."
    )


def for_the_operator(sender: int, name: str, language: str, text: str) -> Message:
    """Its first line is all that a reply needs, so nothing of it is stored."""
    voice = Voice("")
    said = f"{voice.quote_name(name)}:\n<blockquote>{voice.as_text(text)}</blockquote>"
    return Message(f"#feedback {sender} {language}\n{voice.finish(said)}\nReply to this to answer.")


def sender_in(text: str) -> tuple[int, str] | None:
    """The id and the language in a message of `for_the_operator`."""
    found = _HEADING.match(text)
    return (int(found[1]), found[2]) if found else None


def answer_message(voice: Voice, text: str) -> Message:
    heading = voice.t("Whoever runs this bot has answered your feedback:")
    quoted = f"<blockquote>{voice.as_text(text)}</blockquote>"
    return Message(voice.finish(lines(heading, quoted, voice.t("To write back, send /feedback."))))
