"""The daily deal's records: the day's cards, counting a first try, and how that compares."""

import asyncio
from collections import Counter
from functools import partial

from msgspec.structs import replace

from engine.daily import deal_of, par_of
from engine.players import PlayerId
from engine.round import Round
from engine.table.events import GameEnded, Unfinished
from handlers.bot import Bot
from handlers.stored.controls import EVERYWHERE
from handlers.stored.daily import DAYS, GAVE_UP, RANKINGS, SECRET, Day, Ranking, Secret
from handlers.stored.days import shard_name, shard_names
from handlers.stored.erasures import erasure_of
from handlers.stored.repository import DAY
from handlers.stored.retry import persist
from handlers.stored.stats import CAREERS, FirstTry
from handlers.stored.stored_table import DailyResult
from handlers.venues import TableKey
from infra.store import Item

# Their latest. In any other, /daily lists them.
MOST_GROUPS = 20


async def cards_of(bot: Bot, day: int) -> Round:
    fresh = Secret(bot.rng.randbytes(16).hex())
    secret = await SECRET.update(bot, EVERYWHERE, lambda old: old if old.key else fresh)
    return deal_of(secret.key, day)


async def first_try_items(
    bot: Bot, key: TableKey, ended: GameEnded | Unfinished, last_round: Round | None
) -> list[Item]:
    """Nothing for a later try. For use inside `persist`."""
    me, day, now = key.home, ended.began_at // DAY, bot.now()
    career, version = await CAREERS.load(bot, me)
    own = next((each for each in ended.standings if each.player == me), None)
    if own is None or (career.daily and career.daily.day >= day):
        return []
    ducks = own.total if own.tally.rounds else GAVE_UP
    streak = career.daily.streak + 1 if career.daily and career.daily.day == day - 1 else 1
    first = FirstTry(day, ended.game, ducks, streak, (await erasure_of(bot, me)).daily != day)
    items = [CAREERS.pack(me, replace(career, daily=first), version, now)]

    def counted(shard: Day) -> Day:
        is_best = (
            last_round and ducks != GAVE_UP and (shard.best is None or ducks < shard.best.ducks[0])
        )
        tries = {**shard.tries, ducks: shard.tries.get(ducks, 0) + 1}
        return replace(shard, tries=tries, best=last_round if is_best else shard.best)

    if first.is_ranked:
        items.append(await DAYS.edited(bot, shard_name(day, str(key)), counted))
    for home in career.groups[-MOST_GROUPS:]:
        items += await _ranked(bot, home, me, first)
    return items


async def ranking_with(bot: Bot, home: int, player: PlayerId) -> Ranking:
    """For one who had played before the group knew them. Their career shows /forget the change."""

    async def attempt() -> None:
        career, version = await CAREERS.load(bot, player)
        if not (career.daily and career.daily.day == bot.now() // DAY and home in career.groups):
            return
        if items := await _ranked(bot, home, player, career.daily):
            await bot.store.write(CAREERS.pack(player, career, version, bot.now()), *items)

    await persist(bot.rng, attempt)
    return await RANKINGS.get(bot, home)


async def _ranked(bot: Bot, home: int, player: PlayerId, first: FirstTry) -> list[Item]:
    """Only a change is written, so a large group's item is not a hot one."""
    before, version = await RANKINGS.load(bot, home)
    after = before.with_try(player, first.day, first.ducks) if first.is_ranked else before
    return [RANKINGS.pack(home, after, version, bot.now())] if after != before else []


async def scores_of(bot: Bot, day: int) -> Day:
    """All its shards together."""
    shards = await asyncio.gather(*(DAYS.get(bot, name) for name in shard_names(day)))
    if (par := shards[0].par) is None:
        found = await bot.offload(partial(par_of, await cards_of(bot, day)))

        def noted(old: Day) -> Day:
            return replace(old, par=found) if old.par is None else old

        par = (await DAYS.update(bot, shard_names(day)[0], noted)).par
    tries = sum((Counter(shard.tries) for shard in shards), Counter[int]())
    lines = (shard.best for shard in shards if shard.best)
    return Day(dict(tries), min(lines, key=lambda line: line.ducks[0], default=None), par)


async def result_of(bot: Bot, first: FirstTry) -> DailyResult:
    scores = await scores_of(bot, first.day)
    ahead = sum(count for ducks, count in scores.tries.items() if ducks < first.ducks)
    players = max(ahead + 1, sum(scores.tries.values()))
    place = ahead + 1 if first.is_ranked else 0
    return DailyResult(first.day, first.ducks, scores.par or 0, place, players, first.streak)
