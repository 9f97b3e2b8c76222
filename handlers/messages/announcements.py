"""What calls someone to a table: a new game, a search, or a seat at the next round."""

from handlers.messages.buttons import Label
from handlers.messages.lobby import start_line
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines
from infra.telegram import Keyboard, Message


def announcement(scene: Scene, now: int, *, always: bool) -> Message:
    """To someone on the /notify list. Its buttons work for the next game too."""
    voice, button = scene.voice, scene.button
    if scene.view.lobby:
        news = voice.t("A new game is open. To take a seat: {link}", link=scene.join_link)
        first = [button(Label.JOIN, style="success")]
    else:
        news = voice.t("A game has begun. For a seat in the next: {link}", link=scene.join_link)
        first = [button(Label.JOIN_THE_NEXT_GAME), button(Label.WATCH)]
    if always:
        how, second = voice.t("/notify off stops these messages."), button(Label.STOP_NOTIFYING)
    else:
        how, second = "", button(Label.NOTIFY_ME_ALWAYS)
    text = voice.finish(bold(scene.table_name), lines(news, start_line(scene, now), how))
    return Message(text, [first, [second]])


def someone_looks(voice: Voice) -> str:
    return voice.t("Someone is looking for a game now. /find joins them.")


def find_keyboard(voice: Voice) -> Keyboard:
    return [[Label.FIND_PLAYERS.button(voice, style="primary")]]


def offer_to_deal_in(voice: Voice) -> str:
    return voice.t(
        "/join now deals you in at the next round, with as many ducks as whoever then has most."
    )
