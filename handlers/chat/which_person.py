"""Which person a command is about, when Telegram says so and no name has to be guessed at."""

import re
from collections.abc import Mapping

from engine.players import PlayerId
from handlers.chat.replies import EarlyReply
from handlers.chat.request import Request
from handlers.messages.speech.names import handle_of
from handlers.messages.speech.spelling import normal
from handlers.messages.speech.voice import Voice


def pointed_at(
    request: Request, voice: Voice, handles: Mapping[PlayerId, int], named: PlayerId | None
) -> PlayerId | None:
    """By a mention, an @username among `handles`, or a reply. Otherwise the one who is `named`.

    None if nobody is meant, or the words name one person and the reply another.
    """
    if request.mentioned:
        return request.mentioned.id
    if found := re.search(r"(?<!\w)@(\w+)", request.argument):
        # A username can pass to someone else, and then two people are known by it.
        match [player for player, handle in handles.items() if handle == handle_of(found[1])]:
            case [player]:
                return player
        unknown = voice.t(
            "I do not know who {name} is here. Send this as a reply to their message.",
            name=voice.quote(found[0]),
        )
        raise EarlyReply(voice, unknown)
    author = request.replied_to
    if author is None or author.id == request.sender.id:
        return named
    agrees = named in (None, author.id) or request.argument == normal(author.name)
    return author.id if agrees else None
