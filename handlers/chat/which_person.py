"""Which person a command is about, when Telegram says so and no name has to be guessed at."""

import re
from collections.abc import Mapping
from itertools import takewhile

from engine.players import PlayerId
from handlers.chat.replies import EarlyReply
from handlers.chat.request import Request
from handlers.messages.speech.names import handle_of
from handlers.messages.speech.spelling import normal
from handlers.messages.speech.voice import Voice
from handlers.stored.league import Member
from handlers.stored.stored_table import Person


def pointed_at(
    request: Request,
    voice: Voice,
    people: Mapping[PlayerId, Member | Person],
    named: PlayerId | None,
) -> PlayerId | None:
    """By a mention, an @username among `people`, or a reply. Otherwise the one who is `named`.

    None if nobody is meant, or the words point at one person and the reply at another.
    """
    author = request.replied_to
    author = author if author and author.id != request.sender.id else None
    if meant := request.mentioned.id if request.mentioned else _by_username(request, voice, people):
        return meant if author is None or author.id == meant else None
    if author is None:
        return named
    fit = {player: _words_naming(each, request.argument) for player, each in people.items()}
    own = max(fit.get(author.id, 0), _words_naming(author.as_member, request.argument))
    agrees = named in (None, author.id) or request.argument == normal(author.name)
    return author.id if agrees and own >= max(fit.values(), default=0) else None


def _by_username(
    request: Request, voice: Voice, people: Mapping[PlayerId, Member | Person]
) -> PlayerId | None:
    if not (found := re.search(r"(?<!\w)@(\w+)", request.argument)):
        return None
    # A username can pass to someone else, and then two people are known by it.
    match [player for player, each in people.items() if each.handle == handle_of(found[1])]:
        case [player]:
            return player
    unknown = voice.t(
        "I do not know who {name} is here. Send this as a reply to their message.",
        name=voice.quote(found[0]),
    )
    raise EarlyReply(voice, unknown)


def _words_naming(person: Member | Person, text: str) -> int:
    """How many words of their name are in the text, from the first on."""
    label = person.label if isinstance(person, Person) else ""
    name, typed = normal(label or f"{person.name} {person.surname}"), re.findall(r"\w+", text)
    return len(list(takewhile(typed.__contains__, re.findall(r"\w+", name))))
