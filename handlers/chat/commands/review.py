"""/review: asking for one. A wake-up works it out, and `practice.py` takes the answers."""

from msgspec.structs import replace

from handlers.chat.parse import typed
from handlers.chat.replies import Manner, Reply, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import recency, tables_played
from handlers.messages.refusals import too_fast
from handlers.stored.past_round import rounds_of
from handlers.stored.retry import persist
from handlers.stored.stored_table import TABLES
from handlers.tables.outcome import TableView
from infra.wakeups import Wakeup

# Each round takes about a second of the processor that also runs the timers.
BETWEEN_REVIEWS, SECONDS_A_ROUND = 10, 3


async def review(request: Request) -> Reply:
    """Of the whole game so far, or with a number, of that round."""
    bot, me, voice = request.bot, request.sender.id, await voice_for(request)
    played = [t for t in await tables_played(request) if t.last_round and me in t.last_round.seated]
    table, number = max(played, key=recency, default=None), typed.number(request.argument)
    last = table.last_round if table else None
    if table is None or last is None or not (rounds := await _rounds_played(request, table)):
        return Reply(
            voice, voice.t("A review comes after a round, and I have none that you played in.")
        )
    if request.argument and number not in rounds:
        listed = voice.series(sorted(rounds))
        return Reply(voice, voice.t("I can review these rounds: {rounds}.", rounds=listed))
    pause = BETWEEN_REVIEWS + (0 if number else len(rounds) - 1) * SECONDS_A_ROUND
    if abs(bot.now() - (await request.lookups.profile()).reviewed_at) < pause:
        return Reply(voice, too_fast(voice))
    wakeup = Wakeup(
        str(table.key),
        review_for=me,
        about=number,
        asked_at=bot.now(),
        at_page=bool(request.socket),
    )
    await persist(bot.rng, lambda: bot.wakeups.send(wakeup, 0))
    await request.lookups.update_profile(lambda old: replace(old, reviewed_at=bot.now()))
    is_slow = request.socket or (last.number > 1 and not number)
    return Reply(
        voice, voice.t("I am looking at your moves."), Manner.NOTE if is_slow else Manner.NOD
    )


async def _rounds_played(request: Request, table: TableView) -> list[int]:
    stored = await TABLES.get(request.bot, str(table.key))
    return [own.number or 1 async for own in rounds_of(request.bot, stored, request.sender.id)]
