"""How long a game will last, and the three lengths that a lobby offers."""

import math
from typing import NamedTuple

from msgspec.structs import replace

from engine.cards import FEWEST_PLAYERS
from engine.length import usual_length, usual_seconds
from engine.options import QUICK_GAME, Changes, Ending, Options, changed
from engine.players import RIVALS_WHEN_ALONE, is_person
from engine.table.views import LobbyView
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines
from handlers.venues import Door

# Simulated games give the turns and the choices of a row. How long a person takes over a move is an
# assumption: from a fifth of this many seconds to all of it, or of a fifth of a long timer.
USUAL_TURN = 20


USUAL_TURN_ALONE = 8


class Length(NamedTuple):
    name: str
    argument: str
    """For /options."""
    changes: Changes


def lengths(voice: Voice) -> list[Length]:
    return [
        # Translators: this and the next two name a game's length, on a button.
        Length(voice.t("Elimination"), "ending=elimination", {"ending": Ending.ELIMINATION}),
        Length(voice.t("Classic"), "ending=classic", {"ending": Ending.CLASSIC}),
        Length(voice.t("Quick"), "quick", QUICK_GAME),
    ]


def length_choices(scene: Scene, lobby: LobbyView) -> list[tuple[str, str, bool]]:
    """Each one's label with its minutes, its argument, and whether it is the lobby's."""
    voice, choices = scene.voice, []
    for name, argument, changes in lengths(voice):
        options = changed(lobby.options, changes)
        label = voice.labelled(name, _usual(scene, lobby, options)[1])
        choices.append(
            (label, argument, replace(options, quick=lobby.options.quick) == lobby.options)
        )
    return choices


def length_lines(scene: Scene, lobby: LobbyView) -> str:
    """With a warning where someone will have to watch the rest."""
    voice, options = scene.voice, lobby.options
    rounds, time = _usual(scene, lobby, options)
    usual = voice.t("Usual length: {rounds}, {time}", rounds=rounds, time=time)
    if options.rounds or options.ending is Ending.CLASSIC or not lobby.players[FEWEST_PLAYERS:]:
        return usual
    _, first = _usual(scene, lobby, replace(options, ending=Ending.CLASSIC))
    warning = voice.t("First out after: {time}", time=first)
    return lines(usual, "" if first == time else warning)


def _usual(scene: Scene, lobby: LobbyView, options: Options) -> tuple[str, str]:
    """The rounds and the time, in words."""
    players, people = len(lobby.players), sum(map(is_person, lobby.players))
    if players < FEWEST_PLAYERS or scene.venue.door is Door.SEARCH:
        players = 1 + RIVALS_WHEN_ALONE
        people = players if scene.venue.seats_others else 1
    tables = math.ceil(players / options.table_size)
    players, people = math.ceil(players / tables), math.ceil(people / tables)
    length, timer = usual_length(players, options), options.timer
    slowest = min(max(USUAL_TURN, (timer or 0) // 5), timer or USUAL_TURN)
    slowest = slowest if scene.venue.seats_others else USUAL_TURN_ALONE
    seconds = usual_seconds(length, people / players, slowest, options)
    unit = 86400 if seconds > 2 * 86400 else 3600 if seconds > 2 * 3600 else 60
    time = scene.voice.duration(max(1, round(seconds / unit)) * unit)
    return scene.voice.rounds(round(length.rounds)), time
