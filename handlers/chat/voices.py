"""Choosing the `Voice` of a reply: its language, and how it names the players."""

from dataclasses import replace

from handlers.chat.request import Request
from handlers.languages import ENGLISH
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice
from handlers.tables.outcome import TableView


async def voice_for(
    request: Request, table: TableView | None = None, *, for_chat: bool = False
) -> Voice:
    """Only its tapper sees the answer to a tap, so even in a group that is in their own voice."""
    people, me, lookups = table.people if table else {}, request.sender.id, request.lookups
    # An update need not say its sender's language, and then the last one known will do.
    known = [people, *(visit.view.people for visit in reversed(request.visits))]
    last_known = next((copies[me].language for copies in known if me in copies), ENGLISH)
    name, language = request.bot.telegram.username, request.sender.language or last_known
    if request.in_group and (for_chat or not request.tap):
        language = (await lookups.home()).group.language or language
        return Voice.for_group(name, people, language)
    if lookups.known_profile is None and me in people:
        return replace(Voice.for_person(name, people, me), in_group=request.in_group)
    profile = await lookups.profile()
    language = profile.language or language
    return Voice(
        name,
        language,
        people,
        me,
        profile.reader,
        request.in_group,
        profile.brief,
        profile.pictures,
    )


async def scene_for(request: Request, table: TableView, *, for_chat: bool = False) -> Scene:
    voice = await voice_for(request, table, for_chat=for_chat)
    return Scene(voice, table.key, table.chat, table, table.secret)
