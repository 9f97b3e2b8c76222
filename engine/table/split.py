"""A lobby of more than ten, split evenly into parts that each play at a table of their own.

The lobby's own table, called the whole, holds no game. It decides who sits where, queues orders for
its parts, and collects their results. So the split, and each of the host's commands, is one step
that no crash can cut in two.
"""

import math
from typing import NamedTuple

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table import actions as do
from engine.table import events as news
from engine.table.events import Closing
from engine.table.refusals import Refusal, Why
from engine.table.state import Lobby, Moment, Order, Part, Split, Table, Verb


def split(table: Table, lobby: Lobby, moment: Moment) -> Table:
    mixed = moment.rng.sample(lobby.players, len(lobby.players))
    mixed.sort(key=is_person, reverse=True)  # So that no table has computers alone.
    count = math.ceil(len(mixed) / lobby.options.table_size)
    parts = tuple(Part(tuple(mixed[first::count])) for first in range(count))
    moment.tell(news.TablesDrawn(lobby.id, tuple(part.players for part in parts)))
    whole = Split(lobby.id, lobby.options, lobby.host, parts, lobby.barred, began_at=moment.now)
    return replace(
        table,
        stage=_ordering(whole, Verb.DEAL, moment),
        last_options=lobby.options,
        last_computers=tuple(player for player in lobby.players if not is_person(player)),
        last_round=None,
        last_parts=(),
        result=None,
    )


def control(whole: Split, action: do.Skip | do.Pause | do.Resume, moment: Moment) -> Split:
    if whole.paused != isinstance(action, do.Resume):
        raise Refusal(Why.PAUSED if whole.paused else Why.NOT_PAUSED)
    if isinstance(action, do.Skip):
        if whole.options.timer is not None:
            raise Refusal(Why.TIMER_RUNNING)
        return _ordering(whole, Verb.SKIP, moment)
    moment.tell(news.Resumed() if whole.paused else news.Paused(player=action.by.player))
    verb = Verb.RESUME if whole.paused else Verb.PAUSE
    return _ordering(replace(whole, paused=not whole.paused), verb, moment)


def retime(whole: Split, moment: Moment) -> Split:
    return _ordering(whole, Verb.RETIME, moment)


def close(whole: Split, why: Closing, by: PlayerId | None, moment: Moment) -> Split:
    """It is over only once its parts are, so that nobody can be dealt into two."""
    verb = Verb.STOP if why is Closing.STOPPED else Verb.ABANDON
    return whole if whole.closing else _ordering(replace(whole, closing=why), verb, moment, by)


def depart(
    whole: Split, player: PlayerId, moment: Moment, *, kicked: bool, by: PlayerId | None
) -> Split:
    if player in whole.playing:
        moment.tell(news.Departed(player, kicked))
        whole = replace(whole, gone=(*whole.gone, player))
        whole = _ordering(whole, Verb.KICK if kicked else Verb.LEAVE, moment, player, by)
    return _with_heir(whole, moment) if whole.host == player else whole


def _with_heir(whole: Split, moment: Moment) -> Split:
    if heir := next(filter(is_person, whole.playing), None):
        moment.tell(news.HostChanged(heir))
        return replace(whole, host=heir)
    return whole


def hear(table: Table, heard: do.HeardFromParts, moment: Moment) -> Table:
    whole = table.stage
    if not isinstance(whole, Split):
        return table
    if dropped := [player for player in heard.left if player in whole.playing]:
        whole = replace(whole, gone=(*whole.gone, *dropped))
        whole = _with_heir(whole, moment) if whole.host in dropped else whole
    # Until its orders are obeyed, a table may not know that they have left once more.
    for player in heard.returned if heard.obeyed == whole.last_order else ():
        if player in whole.gone and player not in whole.barred:
            moment.tell(news.CameBack(player))
            whole = replace(whole, gone=tuple(other for other in whole.gone if other != player))
    parts = list(whole.parts)
    for number, result in heard.over.items():
        if not parts[number - 1].is_over:
            parts[number - 1] = replace(parts[number - 1], is_over=True, result=result)
            if result or not whole.closing:
                moment.tell(news.PartEnded(number, result))
    for number, part in enumerate(parts, 1):
        if (all_away := number in heard.all_away) != part.all_away:
            parts[number - 1] = replace(part, all_away=all_away)
            if not part.is_over and not whole.paused:
                moment.tell(news.PartStalled(number, all_away))
    if all(part.is_over for part in parts):
        moment.tell(news.Closed(whole.closing, ()) if whole.closing else news.AllEnded())
        return replace(table, stage=None, last_parts=tuple(parts))
    orders = tuple(order for order in whole.orders if order.number > heard.obeyed)
    return replace(table, stage=replace(whole, parts=tuple(parts), orders=orders))


class Instruction(NamedTuple):
    number: int
    action: do.Action
    expects: do.Precondition


def instructions(whole: Split, part: int, *, after: int) -> list[Instruction]:
    """What one part has yet to do, as ordinary actions. Orders are only how they are stored."""
    return [
        Instruction(
            order.number,
            _action_for(order, whole, whole.parts[part - 1]),
            do.Precondition(typed_at=order.at),
        )
        for order in whole.orders
        if order.number > after
    ]


def _action_for(order: Order, whole: Split, part: Part) -> do.Action:
    """The right to give the order was checked when it was queued."""
    by = do.Actor(order.host, is_admin=True)
    actions: dict[Verb, do.Action] = {
        Verb.DEAL: do.DealIn(whole.id, whole.options, part.players, whole.began_at),
        Verb.PAUSE: do.Pause(by),
        Verb.RESUME: do.Resume(by),
        Verb.SKIP: do.Skip(by),
        Verb.LEAVE: do.Leave(order.player or 0),
        Verb.KICK: do.Kick(by, order.player or 0),
        Verb.STOP: do.Stop(do.Actor(order.player, is_admin=True)),
        Verb.ABANDON: do.Abandon(),
        Verb.RETIME: do.SetOptions(by, {"timer": whole.options.timer}),
    }
    return actions[order.verb]


def _ordering(
    whole: Split,
    verb: Verb,
    moment: Moment,
    player: PlayerId | None = None,
    by: PlayerId | None = None,
) -> Split:
    order = Order(whole.last_order + 1, verb, moment.now, player, by)
    return replace(whole, orders=(*whole.orders, order), last_order=order.number)
