"""Sending a table's own chat its reports and its lobby, within the group's budget."""

from engine.table.state import Game
from engine.table.views import view_of
from handlers.delivery import budget
from handlers.delivery.line import Line
from handlers.delivery.lobbies import draw_lobby
from handlers.delivery.outbox import group_share, pending_for
from handlers.delivery.sweep import after_telling, litter_of, sweep
from handlers.messages.scene import Scene
from handlers.messages.speech.names import labels_of
from handlers.messages.speech.voice import Voice
from handlers.messages.story.batches import Outgoing
from handlers.messages.story.for_group import group_messages
from handlers.stored.league import members_of
from handlers.stored.season import SEASONS, Season, season_numbered
from handlers.stored.stored_table import TABLE_CHAT, SeasonOver


async def send_to_table_chat(line: Line) -> None:
    stored, username = line.stored, line.bot.telegram.username
    if line.key.venue.has_group:
        voice = Voice.for_group(username, stored.people, stored.chat.language)
    else:
        voice = Voice.for_person(username, stored.people, stored.chat.id, stored.chat.language)
    pending, share = pending_for(stored.outbox, TABLE_CHAT), group_share(stored)
    ended = [entry.event.season for entry in pending if isinstance(entry.event, SeasonOver)]
    seasons = tuple([await _season(line, number) for number in ended])
    scene = Scene(
        voice,
        line.key,
        stored.chat,
        view_of(stored.table),
        seasons=seasons,
        links=line.bot.page_links,
    )
    for outgoing in group_messages(scene, pending, most=_sends_left(line, share)):
        if not _sends_left(line, share):
            return
        await line.tell(outgoing)
        if line.key.venue.has_group and not stored.table.last_parts and not scene.view.split:
            _note_litter(line, outgoing)
    if not line.receipt.borrowed and _sends_left(line, budget.FOR_LOBBY):
        await draw_lobby(line, scene)
    if line.key.venue.has_group:
        await sweep(line)


def _note_litter(line: Line, told: Outgoing) -> None:
    table, pending = line.stored.table, line.stored.outbox.pending
    events = [entry.event for entry in pending if entry.number in told.numbers]
    options = table.stage.options if isinstance(table.stage, Game) else table.last_options
    timer = options.timer if options else None
    message = line.receipt.last_sent if told.message.html else None
    line.receipt.litter = after_telling(litter_of(line), events, message, timer, line.bot.now())


async def _season(line: Line, number: int) -> Season:
    bot, home = line.bot, line.key.home
    season = await season_numbered(bot, home, await SEASONS.get(bot, home), number)
    return season.labelled(labels_of(await members_of(bot, home)))


def _sends_left(line: Line, share: int) -> int:
    used = len(budget.recent(line.stored.outbox.group_sends, line.bot.now()))
    left = 1 if line.receipt.borrowed else share - used
    return max(0, min(left, budget.SENDS_PER_LEASE) - len(line.receipt.sent_at))
