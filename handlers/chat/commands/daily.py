"""/daily: today's deal, its result and yesterday's best line, or in a group its ranking."""

from handlers.chat.commands.ask import hand_reply
from handlers.chat.host_rights import check_allowed
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.replies import Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import act
from handlers.messages import daily as words
from handlers.messages.buttons import Label
from handlers.messages.speech.voice import bold, lines, paragraphs
from handlers.records.daily import ranking_with, result_of, scores_of
from handlers.records.roster import enrol
from handlers.stored.league import members_of
from handlers.stored.repository import DAY
from handlers.stored.stats import CAREERS
from handlers.tables.changes.operations import Visit
from handlers.tables.outcome import TableView
from handlers.tables.service import look, open_table
from handlers.venues import TableKey


async def daily(request: Request) -> Reply | None:
    bot, voice, word = request.bot, await voice_for(request), in_english(request.argument)
    today, table = (
        bot.now() // DAY,
        await look(bot, TableKey.daily(request.sender.id), request.caller),
    )
    is_late = table.game is not None and table.game.began_at // DAY < today
    if word not in ("", "again", "yesterday"):
        return Reply(voice, voice.t("Send /daily alone, or with again or yesterday."))
    if word == "yesterday" and not is_late:
        return await _best_of(request, today - 1)
    if table.game:
        return await _go_on(request, table, is_late=is_late)
    first = (await CAREERS.get(bot, request.sender.id)).daily
    if first is None or first.day < today:
        if word == "again":  # They expect a replay, and might give it up.
            new = voice.t("There is a new deal. /daily plays it, and your first try counts.")
            if request.socket:  # A page shows no reply's buttons, but its next view has this one.
                await act(request, table.key, Visit())
            return Reply(voice, new, Manner.MESSAGE, [[Label.DAILY_DEAL.button(voice)]])
        return await _deal(request)
    if word == "again":
        return await _deal(request)
    result = await result_of(bot, first)
    text = lines(bold(words.title(voice, today)), words.result_text(voice, result))
    again = voice.t("/daily again plays it once more, but only your first try counts.")
    keyboard = words.result_keyboard(voice, result)
    return Reply(voice, lines(text, again), Manner.MESSAGE, keyboard)


async def _deal(request: Request) -> Reply | None:
    await check_allowed(request, request.sender.id)
    await open_table(request.bot, TableKey.daily(request.sender.id), request.caller, {})
    return None


async def _go_on(request: Request, table: TableView, *, is_late: bool) -> Reply:
    reply = hand_reply(await scene_for(request, table), request.bot.now())
    note = reply.voice.t("First finish this earlier deal, or give it up with /stop.")
    return reply._replace(text=paragraphs(note if is_late else "", reply.text))


async def _best_of(request: Request, day: int) -> Reply:
    voice, scores = await voice_for(request), await scores_of(request.bot, day)
    if scores.best is None:
        return Reply(voice, voice.t("Nobody finished yesterday's deal."))
    return Reply(voice, words.best_line(voice, day, scores, scores.best), Manner.MESSAGE)


async def ranking(request: Request) -> Reply:
    """Whoever asks for it, or taps its button, counts as one of the group's people."""
    bot, sender, home = request.bot, request.sender, (await request.lookups.home()).id
    await check_allowed(request, home)
    if request.argument:
        voice = await voice_for(request)
        link = voice.link("hello")
        return Reply(voice, voice.t("That one is for our private chat: {link}", link=link))
    if sender.is_real:
        await enrol(bot, home, sender.id, sender.as_member)
    ranked, today = await ranking_with(bot, home, sender.id), bot.now() // DAY
    voice = await voice_for(request, for_chat=True)
    if request.tap:
        return Reply(voice, "", url=voice.link("daily"))
    ducks = ranked.ducks if ranked.day == today else {}
    text = words.ranking_text(voice, today, ducks, await members_of(bot, home))
    return Reply(voice, text, Manner.MESSAGE, [[Label.DAILY_DEAL.button(voice, style="primary")]])
