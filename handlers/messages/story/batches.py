"""Packing the texts of several events into as few messages as Telegram allows."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from engine.cards import Cards
from engine.options import Board, Options
from engine.players import is_person
from engine.rows import Rows
from engine.table.events import GameEnded, RoundDealt, TurnPlayed
from engine.table.views import View
from handlers.messages.speech.voice import Voice, shown_length
from infra.telegram import LONGEST_TEXT, Keyboard, Message


class Pond(NamedTuple):
    rows: Rows
    fresh: Cards
    """The cards that have just been placed."""
    grows_left: bool = False


class Podium(NamedTuple):
    best: tuple[tuple[int, int], ...]
    """The place and the ducks of the first few."""


Picture: TypeAlias = Pond | Podium
ON_THE_PODIUM = 3


# Room for the heading that names the table.
_HEADROOM = 200


class Passage(NamedTuple):
    """The text of one event. It is empty if the event has been overtaken."""

    number: int
    text: str


class Outgoing(NamedTuple):
    """One message, and the numbers of the events that it tells. An empty message is not sent."""

    numbers: tuple[int, ...]
    message: Message
    picture: Picture | None = None
    teaches: bool = False


def picture_of(event: object) -> Picture | None:
    match event:
        case TurnPlayed(options=Options(board=Board.PICTURE)):
            fresh = tuple(play.placement.card for play in event.plays)
            return Pond(event.rows, fresh, event.options.rules.placing.grows_left)
        case RoundDealt(options=Options(board=Board.PICTURE)):
            return Pond(event.rows, (), event.options.rules.placing.grows_left)
    return None


def podium_of(event: object, view: View) -> Podium | None:
    """Only for a game that a person has won."""
    if not isinstance(event, GameEnded) or (view.last_options or Options()).board is Board.TEXT:
        return None
    if not any(each.won and is_person(each.player) for each in event.standings):
        return None
    stayed = [each for each in event.standings if not each.left][:ON_THE_PODIUM]
    return Podium(tuple((each.place, each.total) for each in stayed))


def split(voice: Voice, passages: Iterable[Passage]) -> list[list[Passage]]:
    groups: list[list[Passage]] = []
    space = 0
    for passage in passages:
        length = shown_length(voice.finish(passage.text)) + 2
        if not groups or length > space:
            groups.append([])
            space = LONGEST_TEXT - _HEADROOM
        groups[-1].append(passage)
        space -= length
    return groups


def wrap(
    voice: Voice, passages: list[Passage], keyboard: Keyboard = (), *, silent: bool = False
) -> Outgoing:
    text = voice.finish(*(passage.text for passage in passages))
    return Outgoing(tuple(passage.number for passage in passages), Message(text, keyboard, silent))
