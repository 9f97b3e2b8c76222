"""Updating profiles, groups and other tables after an action. A repeated call does it again."""

from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table.actions import Arrive, Begin
from handlers.bot import Bot
from handlers.delivery.subscribers import without_the_served
from handlers.stored.group import GROUPS, Group
from handlers.stored.profile import PROFILES
from handlers.stored.stored_table import StoredTable
from handlers.tables.call import Call, carry_out
from handlers.tables.caller import THE_BOT
from handlers.tables.changes.operations import Decline, Interrupt, Relabel, StopLooking
from handlers.tables.changes.transitions import apply, with_person
from handlers.tables.deliver import save_and_deliver
from handlers.tables.outcome import Outcome
from handlers.tables.seats import index
from handlers.venues import Door, TableKey


async def _index_the_table(bot: Bot, call: Call, outcome: Outcome) -> None:
    caller = call.caller
    if call.league is not None and caller.id and caller.profile:
        await index.relist_table(bot, call.key, caller.id)
        await index.leave_finished_like(bot, call.key, caller.id, caller.profile)
        if caller.profile.brief:
            await index.note_if_at_several(bot, caller, await index.look_at_all(bot, caller))


async def _seat_one_who_has_just_started(bot: Bot, call: Call, outcome: Outcome) -> None:
    """They may have started the bot between the read of their profile and the table's write."""
    me = call.caller.id or 0

    def arrive(stored: StoredTable) -> StoredTable:
        return apply(bot, call.key, with_person(stored, me, blocked=False), Arrive(me))

    asks_from_afar = call.league is not None and not call.caller.in_private_chat
    if asks_from_afar and me in outcome.view.expected and (await PROFILES.get(bot, me)).reachable:
        await save_and_deliver(bot, call.key, arrive)


async def _pass_to_the_parts(bot: Bot, call: Call, outcome: Outcome) -> None:
    """Each of a split's tables has its own watchers, and its own copy of the labels."""
    if isinstance(call.action, Decline | Interrupt | Relabel) and outcome.view.split:
        caller = THE_BOT._replace(request_id=call.caller.request_id)
        for part in call.key.parts(len(outcome.view.parts)):
            await carry_out(bot, Call(part, caller, call.action))


async def _remember_the_deal(bot: Bot, call: Call, outcome: Outcome) -> None:
    """A group keeps the options, and its /notify list drops those who have had their game."""
    stage, players = outcome.view.stage, _just_dealt(call, outcome)
    if not (stage and players and call.key.venue.has_group):
        return

    def note(group: Group) -> Group:
        options = group.options if stage.options.quick else stage.options
        return replace(without_the_served(group, stage.id, players), options=options)

    await GROUPS.update(bot, call.key.home, note)


async def _stop_searches(bot: Bot, call: Call, outcome: Outcome) -> None:
    """So that nobody who has sent /find gets a second timed hand unawares."""
    stage = outcome.view.stage
    if stage is None or stage.options.timer is None or call.key.venue.door is Door.SEARCH:
        return
    dealt_in = (player for player in stage.players if player in outcome.were_late)
    for player in filter(is_person, (*_just_dealt(call, outcome), *dealt_in)):
        for key in map(TableKey.parse, (await PROFILES.get(bot, player)).tables):
            if key.venue.door is Door.SEARCH:
                await carry_out(
                    bot, Call(key, THE_BOT, StopLooking(player, is_dealt_elsewhere=True))
                )


def _just_dealt(call: Call, outcome: Outcome) -> tuple[PlayerId, ...]:
    view = outcome.view
    if not (isinstance(call.action, Begin) or outcome.met_a_lobby):
        return ()
    return view.split.playing if view.split else view.game.players if view.game else ()


FOLLOW_AN_ACTION: list[Callable[[Bot, Call, Outcome], Awaitable[None]]] = [
    _index_the_table,
    _seat_one_who_has_just_started,
    _pass_to_the_parts,
    _remember_the_deal,
    _stop_searches,
]
