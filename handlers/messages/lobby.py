"""The lobby message, which is edited as people come and go."""

import math

from engine.cards import FEWEST_PLAYERS
from engine.players import RIVALS_WHEN_ALONE, PlayerId, level_of
from engine.table.public_lobby import TABLE_OF
from engine.table.views import LobbyView
from handlers.messages.controls import lobby_keyboard, wants_more_tables
from handlers.messages.guide import seat_taken
from handlers.messages.length import length_lines
from handlers.messages.options import option_lines
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines
from handlers.stored.stored_table import Panel
from handlers.venues import Door
from infra.telegram import Message


def lobby_message(
    scene: Scene, now: int, *, panel: Panel, season_is_full: bool, is_slow: bool
) -> Message:
    voice, lobby = scene.voice, scene.view.lobby
    assert lobby is not None
    alone = not scene.venue.seats_others
    title, how = _title_and_advice(scene, lobby)
    arrivals = ""
    if lobby.expected:
        arrivals = voice.t(
            "Not seated yet: {names}. Open the private chat to sit down: {link}",
            names=voice.series(_titled(voice, lobby, p, voice.name(p)) for p in lobby.expected),
            link=scene.join_link,
        )
    slow = voice.t(
        "Very many games are going on, so play will be slow. "
        "Your time starts only when your cards arrive."
    )
    full = voice.t(
        "The season is full, so this game will not count in it. "
        "An admin can end the season and start the next."
    )
    text = voice.finish(
        bold(title),
        full if season_is_full else "",
        lines(seated_line(scene) if lobby.players[alone:] else "", arrivals),
        lines(_several_tables(scene, lobby), start_line(scene, now)),
        lines(
            option_lines(voice, lobby.options, players_expected(scene), brief=True),
            length_lines(scene, lobby),
        ),
        slow if is_slow else "",
        how,
    )
    return Message(text, lobby_keyboard(scene, lobby, panel))


def _title_and_advice(scene: Scene, lobby: LobbyView) -> tuple[str, str]:
    t = scene.voice.t
    match scene.venue.door:
        case Door.NONE:
            return t("A game against the computer"), lines(
                t("Start or /begin plays these rivals.") if lobby.players[1:] else "",
                t("Choose a level, or send /begin with easy, normal or hard."),
            )
        case Door.SEARCH:
            soon = t(
                "The game begins when four are here, or within a minute if anyone else comes. "
                "Computers take the empty seats."
            )
            if lobby.players[1:]:
                soon = t("The game begins within a minute. Computers take any empty seats.")
            looking = t("Looking for players. /find off stops that.")
            return scene.table_name, lines(looking, soon if lobby.deals_at else "")
        case Door.LINK if scene.is_host:
            return scene.table_name, lines(
                link_line(scene), t("When they are here, deal with Start or /begin.")
            )
        case Door.LINK:
            return scene.table_name, seat_taken(scene.voice)
    how = t("Tap Join or send /join. The host deals with Start or /begin.")
    return t("A new game of 6 Takes"), how


def start_line(scene: Scene, now: int) -> str:
    voice, lobby = scene.voice, scene.view.lobby
    if lobby is None or lobby.deals_at is None or scene.venue.door is Door.SEARCH:
        return ""
    moment = voice.moment(lobby.deals_at, within=lobby.deals_at - now)
    return voice.t("The cards are dealt at {moment}.", moment=moment)


def _several_tables(scene: Scene, lobby: LobbyView) -> str:
    if (count := math.ceil(len(lobby.players) / lobby.options.table_size)) > 1:
        return scene.voice.t("Tables to be drawn at the deal: {count}.", count=count)
    return tables_offer(scene)


def tables_offer(scene: Scene) -> str:
    if not wants_more_tables(scene):
        return ""
    return scene.voice.t("The host can seat everyone, at several tables: /options tables=auto")


def link_line(scene: Scene) -> str:
    return scene.voice.t("Pass this link to your friends: {link}", link=scene.join_link)


def closed_lobby(scene: Scene) -> Message:
    voice = scene.voice
    if scene.view.lobby:
        text = voice.t("You no longer have a seat here.")
    elif scene.view.game and scene.view.game.cards_left and scene.venue.has_group:
        text = voice.t("The draft has begun, in our private chat: {link}", link=voice.link())
    else:
        text = (
            voice.t("The game has begun.")
            if scene.view.stage
            else voice.t("This lobby has closed.")
        )
    return Message(voice.finish(text))


def seated_line(scene: Scene) -> str:
    voice, lobby = scene.voice, scene.view.lobby
    assert lobby is not None
    waiting = voice.t("Waiting list: {names}.", names=voice.names(lobby.waiting))
    seated = (_titled(voice, lobby, p, voice.opening_name(p)) for p in lobby.players)
    return lines(players_count(scene, lobby), *seated, waiting if lobby.waiting else "")


def players_count(scene: Scene, lobby: LobbyView) -> str:
    most = TABLE_OF if scene.venue.door is Door.SEARCH else lobby.most_players
    return scene.voice.t("Players: {count} of {most}", count=len(lobby.players), most=most)


def _titled(voice: Voice, lobby: LobbyView, player: PlayerId, name: str) -> str:
    if level := level_of(player):
        return voice.t("{name}: {level}", name=name, level=voice.level(level))
    return voice.t("{name} (host)", name=name) if player == lobby.host else name


def players_expected(scene: Scene) -> int:
    """How many will be dealt in, as far as is known."""
    seated = len(scene.view.stage.players) if scene.view.stage else 0
    if game := scene.view.game:
        return len(game.dealt_in)
    if scene.venue.door is Door.SEARCH:
        return TABLE_OF
    return (
        1 + RIVALS_WHEN_ALONE
        if seated < FEWEST_PLAYERS and not scene.venue.seats_others
        else seated
    )
