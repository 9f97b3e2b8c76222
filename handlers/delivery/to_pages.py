"""Sending each open live table its view of a table that has been saved.

A view is whole and has the table's version, so pages need no lease, no order and no second try.
"""

import asyncio
import logging
from contextlib import suppress

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.state import Game, Split
from engine.table.views import view_of
from handlers.bot import Bot
from handlers.delivery.outbox import pending_for, to_confirm
from handlers.links import page_name
from handlers.messages.page.frames import Frame, Moved, Shut, encode
from handlers.messages.page.view import page_view
from handlers.messages.page.words import opened_elsewhere
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice
from handlers.stored.repository import Loaded
from handlers.stored.stored_table import StoredTable
from handlers.venues import TableKey
from infra.sockets import SocketGone, Sockets

log = logging.getLogger(__name__)

# Each page's confirmation moves the deadline a little, which is not worth a push to all the others.
DEADLINE_SLACK = 5


async def send_to_pages(
    bot: Bot,
    key: TableKey,
    before: StoredTable,
    saved: Loaded[StoredTable],
    answers: PlayerId | None,
) -> dict[PlayerId, str]:
    """Returns the sockets that are gone. A page that the table has dropped is closed."""
    sockets, stored, gone = bot.sockets, saved.value, dict[PlayerId, str]()
    if sockets is None:
        return gone
    is_news = _public(before) != _public(stored) or _deadline_has_jumped(before, stored)

    async def update(player: PlayerId) -> None:
        was, page = before.pages.get(player), stored.pages.get(player)
        if was and not (page and page.socket == was.socket):
            voice = Voice.for_person("", stored.people, player)
            await shut(sockets, was.socket, Shut(opened_elsewhere(voice)) if page else None)
        if page and (is_news or player == answers or _has_own_news(before, stored, player)):
            try:
                await sockets.send(page.socket, encode(_frame(bot, key, saved, player)))
            except SocketGone:
                gone[player] = page.socket
            except Exception:
                log.exception("A page's view could not be written, so its news goes to the chat")
                gone[player] = page.socket

    await asyncio.gather(*map(update, before.pages | stored.pages))
    return gone


async def shut(sockets: Sockets, socket: str, farewell: Shut | None = None) -> None:
    """Without a farewell, a page that is still there connects again."""
    if farewell:
        with suppress(SocketGone):
            await sockets.send(socket, encode(farewell))
    await sockets.close(socket)


def page_scene(bot: Bot, key: TableKey, stored: StoredTable, player: PlayerId) -> Scene:
    voice = Voice.for_person(bot.telegram.username, stored.people, player)
    view, told = view_of(stored.table, player), stored.report.told if stored.report else None
    return Scene(voice, key, stored.chat, view, stored.secret, daily_result=told)


def _frame(bot: Bot, key: TableKey, saved: Loaded[StoredTable], player: PlayerId) -> Frame:
    stored, version = saved
    if isinstance(whole := stored.table.stage, Split) and not whole.orders:
        for part, seated in zip(key.parts(len(whole.parts)), whole.parts, strict=True):
            if player in seated.players and player in whole.playing:
                return Moved(page_name(part))
    scene, pending = page_scene(bot, key, stored, player), pending_for(stored.outbox, player)
    must_confirm, watches = bool(to_confirm(stored.outbox, player)), player in stored.watchers
    may_talk = key.venue.has_talk and player in stored.company and bool(stored.company[1:])
    return page_view(
        scene,
        version,
        pending,
        bot.clock(),
        must_confirm=must_confirm,
        watches=watches,
        may_talk=may_talk,
    )


def _public(stored: StoredTable) -> object:
    """Without the picks, so that nobody can tell from a push that another has changed theirs."""
    view, stage = replace(view_of(stored.table), active_at=0), stored.table.stage
    if view.game:
        view = replace(view, stage=replace(view.game, deadline=None))
    names = [(person.name, person.label) for person in stored.people.values()]
    return view, names, stored.chat.title, isinstance(stage, Split) and not stage.orders


def _deadline_has_jumped(before: StoredTable, after: StoredTable) -> bool:
    was, game = before.table.stage, after.table.stage
    if not (isinstance(was, Game) and isinstance(game, Game)):
        return False
    return abs((game.prompt.deadline or 0) - (was.prompt.deadline or 0)) > DEADLINE_SLACK


def _has_own_news(before: StoredTable, after: StoredTable, player: PlayerId) -> bool:
    def own(stored: StoredTable) -> object:
        game, me = stored.table.stage, stored.people.get(player)
        seat = game.contender(player) if isinstance(game, Game) else None
        return seat, me and (me.language, me.reader, me.brief), player in stored.watchers

    pending = pending_for(after.outbox, player)
    return own(before) != own(after) or any(x.number > before.outbox.last_number for x in pending)
