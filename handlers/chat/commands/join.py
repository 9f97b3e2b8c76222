"""Taking a seat: /join."""

from engine.cards import MOST_PLAYERS
from engine.table.actions import Join
from engine.table.refusals import Refusal, Why
from handlers.chat.parse.vocabulary import in_english
from handlers.chat.replies import EarlyReply, Manner, Reply, scene_for, voice_for
from handlers.chat.request import Request
from handlers.chat.which_table import act, playing_at, table_of, tables_of
from handlers.messages.announcements import offer_to_deal_in
from handlers.messages.buttons import Label
from handlers.messages.lobby import tables_offer
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import lines
from handlers.stored.group import find_home
from handlers.tables.changes.operations import Visit
from handlers.tables.outcome import Outcome, Refused
from handlers.tables.service import look
from handlers.venues import Door, TableKey


async def join(request: Request) -> Reply | None:
    if not request.in_group:
        return await join_from_outside(request, request.tap.table if request.tap else None)
    if not request.sender.is_real:
        voice = await voice_for(request)
        text = voice.t("A seat needs a person, and you wrote anonymously. Tap Join instead.")
        raise EarlyReply(voice, text)
    key = await table_of(request)
    return await seat_reply(request, await act(request, key, _joining(request)))


async def join_from_outside(request: Request, key: TableKey | None) -> Reply | None:
    """By a link, a private button or a private /join."""
    me = request.sender.id
    if key is None:
        tables = await tables_of(request)
        invitations = [t for t in tables if t.stage and me in t.invited and not t.has_seat(me)]
        likely = [t for t in invitations if t.lobby] or invitations or playing_at(request, tables)
        has_lobby = any(table.lobby for table in likely)
        announced = None if has_lobby else await _announced_table(request)
        key = announced or (likely[-1].key if likely else None)
    try:
        visit = await act(request, key, Visit()) if key else None
    except Refused:
        visit = None
    if visit and visit.view.has_seat(me) and not _joining(request).now:
        return await seat_reply(request, visit)
    is_subscriber = key and key.home in (await request.lookups.profile()).notified_by
    if key is None or not key.venue.seats_others or not (visit or is_subscriber):
        raise Refusal(Why.NOT_INVITED)
    try:
        return await seat_reply(request, await act(request, key, _joining(request)))
    except Refused as refused:
        is_stranger = visit is None and refused.why in (Why.NOT_PLAYING, Why.STALE)
        # A bare /new here would open a game against the computer.
        is_closed = refused.why is Why.NO_GAME and key.venue.door is Door.GROUP
        raise Refusal(Why.NOT_INVITED) if is_stranger or is_closed else refused from None


def _joining(request: Request) -> Join:
    return Join(request.sender.id, now=in_english(request.argument) == "now")


async def _announced_table(request: Request) -> TableKey | None:
    """The one whose lobby /notify has last told them of."""
    found = {}
    for home_id in (await request.lookups.profile()).notified_by:
        home = await find_home(request.bot, home_id)
        told = home.group.subscriptions.get(request.sender.id)
        for key in home.tables if told else ():
            lobby = (await look(request.bot, key, request.caller)).lobby
            if lobby and told and lobby.id <= told.game:
                found[lobby.id] = key
    return found[max(found)] if found else None


async def seat_reply(request: Request, outcome: Outcome) -> Reply:
    scene = await scene_for(request, outcome.view)
    voice, me = scene.voice, request.sender.id
    if me in scene.view.expected:
        text = voice.t(
            "{name}, your cards come in a private chat. Open it to sit down: {link}",
            name=voice.third_person(me),
            link=scene.join_link,
        )
        return Reply(voice, text, url=scene.join_link)
    if me in scene.view.next_up:
        return _for_a_latecomer(request, scene)
    has_arrived = outcome.arrived or request.has_arrived
    if has_arrived and not request.in_group and scene.view.lobby and scene.view.lobby.host == me:
        # They may have come here by tapping Start, which has only brought them to their seat.
        text = voice.t(
            "The game has not begun. You are the host: tap Start or send /begin to deal."
        )
        start = scene.game_button(Label.START, style="primary")
        quick = scene.game_button(Label.QUICK_GAME)
        return Reply(voice, text, keyboard=[[start], [quick]])
    if outcome.took_effect or has_arrived:
        return Reply(voice, voice.t("You have a seat."), Manner.NOD)
    return Reply(voice, voice.t("You are already in this game."), Manner.NOTE)


def _for_a_latecomer(request: Request, scene: Scene) -> Reply:
    voice, view, me = scene.voice, scene.view, request.sender.id
    if me in view.latecomers:
        if request.in_group:
            text = voice.t(
                "{name} will be dealt in at the next round, unless someone goes out first.",
                name=voice.third_person(me),
            )
        else:
            text = voice.t("You will be dealt in at the next round, unless someone goes out first.")
        return Reply(voice, text)
    place = _place_in_line(scene, me)
    if view.game and me in view.game.may_return:
        return Reply(voice, lines(place, voice.t("Or /back returns to this one.")))
    if not view.may_come_late(me):
        return Reply(voice, place)
    # A button would turn the answer to a tap into a message for the whole group.
    keyboard = [] if request.tap and request.in_group else [[scene.game_button(Label.DEAL_ME_IN)]]
    return Reply(voice, lines(place, offer_to_deal_in(voice)), keyboard=keyboard)


def _place_in_line(scene: Scene, me: int) -> str:
    voice, view = scene.voice, scene.view
    name, place = voice.third_person(me), view.next_up.index(me) + 1
    # One seat is for whoever opens the next lobby.
    if not view.lobby and place < MOST_PLAYERS:
        return voice.t("A seat in the next game is kept for {name}.", name=name)
    waiting = voice.t("{name} is number {n} on the waiting list for a seat.", name=name, n=place)
    if not view.lobby:
        return waiting
    return lines(voice.t("The table is full."), waiting, tables_offer(scene) if place == 1 else "")


async def arrival_reply(request: Request) -> Reply | None:
    """A table welcomes whoever it seats or takes back. A host or a latecomer needs more."""
    for visit in request.visits:
        lobby, me = visit.view.lobby, request.sender.id
        if me in visit.view.next_up or (visit.arrived and lobby and lobby.host == me):
            return await seat_reply(request, visit)
    return None
