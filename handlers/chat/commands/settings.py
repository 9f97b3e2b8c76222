"""A person's own settings: /reader, /language and pictures."""

from collections.abc import Callable

from msgspec.structs import replace

from handlers.chat.commands.ask import MOST_HANDS, hand_reply
from handlers.chat.parse import typed
from handlers.chat.parse.vocabulary import in_english, language_named
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, send_here, voice_for
from handlers.chat.request import Request
from handlers.messages.buttons import Label
from handlers.messages.preferences import (
    language_keyboard,
    language_question,
    pictures_text,
    reader_text,
)
from handlers.messages.speech.voice import Voice
from handlers.messages.talk import talk_setting
from handlers.stored.once import once
from handlers.stored.profile import Profile


async def reader(request: Request) -> Reply | None:
    brief = bool(request.argument) and in_english(request.argument) == "brief"
    wanted = brief or typed.switch(request.argument)
    if request.argument and wanted is None:
        voice = await voice_for(request)
        await request.lookups.visit_tables(request.caller)
        raise EarlyReply(voice, voice.t("On, off or brief? Send /reader alone to switch it."))

    def switch(old: Profile) -> Profile:
        reader = not old.reader if wanted is None else wanted
        return replace(old, reader=reader, brief=brief, offered_brief=old.offered_brief or brief)

    return await _set(request, switch, reader_text)


async def pictures(request: Request, value: str) -> Reply | None:
    if (wanted := typed.switch(value)) is None:
        voice = await voice_for(request)
        raise EarlyReply(voice, pictures_text(voice))
    return await _set(request, lambda old: replace(old, pictures=wanted), pictures_text)


async def talk(request: Request, *, hears: bool) -> Reply:
    await request.lookups.update_profile(
        once(request.id, lambda old: replace(old, hears_talk=hears))
    )
    await request.lookups.visit_tables(request.caller)
    voice = await voice_for(request)
    undo = [] if hears else [[Label.HEAR_TALK.button(voice)]]
    return Reply(voice, talk_setting(voice, hears=hears), Manner.MESSAGE, undo)


async def language(request: Request) -> Reply | None:
    try:
        code = await language_asked_for(request)
    except EarlyReply:
        await request.lookups.visit_tables(request.caller)
        raise
    return await _set(
        request,
        lambda old: replace(old, language=code),
        lambda voice: voice.t("I will write to you in English."),
    )


async def language_asked_for(request: Request) -> str | None:
    """None to follow Telegram's setting. Raises the list of languages if none is named."""
    if in_english(request.argument) == "auto":
        return None
    if code := language_named(request.argument):
        return code
    voice = await voice_for(request, for_chat=True)
    raise EarlyReply(voice, language_question(voice), language_keyboard(voice))


async def _set(
    request: Request, edit: Callable[[Profile], Profile], confirm: Callable[[Voice], str]
) -> Reply | None:
    """Change the profile, and then its copy at each table. A hand that awaits them comes anew."""
    before = await request.lookups.profile()
    after = await request.lookups.update_profile(once(request.id, edit))
    voice = await voice_for(request)
    confirmation = Reply(voice, confirm(voice), Manner.MESSAGE)
    is_confirmed = await send_here(request, confirmation)
    visits = await request.lookups.visit_tables(request.caller)
    # A table that has just taken them back has sent their hand itself.
    tables = [visit.view for visit in visits if not visit.arrived and after != before]
    awaiting = [table for table in tables if table.game and request.sender.id in table.game.awaited]
    for table in awaiting[-MOST_HANDS:]:
        scene = await scene_for(request, table)
        await send_here(request, hand_reply(scene, request.bot.now(), in_full=not after.brief))
    return None if is_confirmed or not request.tap else confirmation
