"""A player's hand and the question that they are asked, drawn from the current state.

The question is always a message's last paragraph, so that a pick can replace it alone.
"""

from engine.cards import Card, ducks_in, ducks_on
from engine.options import Board
from engine.players import is_person
from engine.rules import Sides
from engine.table.views import Ask, GameView, HandView, last_plays
from handlers.messages.buttons import Label, in_rows
from handlers.messages.draft import draft_keyboard, draft_situation
from handlers.messages.scene import Scene
from handlers.messages.speech.direction import left_to_right
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs, sentences, shown_length
from handlers.messages.story.batches import Picture, Pond
from handlers.messages.table import ducks_line, play_lines, revealed_lines, row_lines
from handlers.venues import Door
from infra.telegram import LONGEST_CAPTION, Button, Keyboard

# A timer that started this recently is quoted whole: "90 seconds", not "88 seconds".
_JUST_STARTED = 5
# From here on, the seconds that a new round adds are not worth saying.
_LONG_TIMER = 180
# With more than this, a message may be read much later, and its "time left" be long out of date.
LONG_ENOUGH_TO_LEAVE = 5 * 60


def may_move(scene: Scene) -> bool:
    game, me = scene.view.game, scene.voice.listener
    if game is None or scene.view.hand is None or game.paused or me in game.away:
        return False
    return len(scene.view.hand.cards) > 1 if game.ask is Ask.CARD else game.asked == me


def heading(scene: Scene) -> str:
    game = scene.view.game
    if game is None:
        return bold(scene.table_name)
    facts = {"table": scene.table_name, "round": game.round, "turn": game.turn}
    if game.ask is Ask.DRAFT:
        return bold(scene.voice.t("{table}, round {round}, draft", **facts))
    return bold(scene.voice.t("{table}, round {round}, turn {turn}", **facts))


def lesson(scene: Scene) -> str:
    t, game = scene.voice.t, scene.view.game
    sixth = t("A row's sixth card takes the other five, and their ducks.")
    if game and game.options.sides is Sides.BOTH:
        return lines(
            t("Fewest ducks wins. Your card joins the nearest end of any row, left or right."),
            sixth,
            t("A card that lies inside every row takes one that you choose."),
        )
    return lines(
        t("Fewest ducks wins. Your card joins the row that ends closest below it."),
        sixth,
        t("A card too low for every row takes one that you choose."),
    )


def can_teach(scene: Scene) -> bool:
    return may_move(scene) and _seen(scene)[0].ask is not Ask.DRAFT


def situation(scene: Scene, now: int, *, spell_out: bool = False) -> str:
    """The rows, and what the player can do about them."""
    voice, (game, hand) = scene.voice, _seen(scene)
    if game.ask is Ask.DRAFT:
        if game.paused or voice.listener in game.away:
            return question(scene, now)
        return draft_situation(scene, game, hand, time_left(scene, now))
    choosing = game.chooser == voice.listener
    if game.chooser is not None and not choosing and not spell_out:
        return question(scene, now)  # The rows come again as soon as one is chosen.
    held = ""
    # While the buttons are the rows, they do not show the hand.
    if (voice.reader or spell_out or choosing) and hand.cards:
        held = voice.t("Your hand: {cards}.", cards=voice.series(hand.cards))
    asked = question(scene, now, news_only=voice.reader and not spell_out)
    return paragraphs(row_lines(voice, game.rows), _everyones_ducks(voice, game), held, asked)


def _everyones_ducks(voice: Voice, game: GameView) -> str:
    """For the eye, which can skip them. A listener asks with S."""
    totals = [(score.player, score.total) for score in game.scores if score.player in game.players]
    return "" if voice.reader or not any(n for _, n in totals) else ducks_line(voice, totals)


def confirmation(scene: Scene) -> str:
    voice, (game, hand) = scene.voice, _seen(scene)
    if voice.brief:
        table = scene.table_name if scene.is_one_of_several else ""
        return lines(table, voice.t("Picked {card}.", card=hand.pick))
    names = voice.names(game.awaited)
    # A listener hears it at once. On a screen it stays, and must stay true.
    waiting = (
        voice.t("Waiting for: {names}.", names=names)
        if voice.reader
        else voice.t("At last look, waiting for: {names}.", names=names)
    )
    return sentences(
        bold(voice.t("You picked {card}.", card=hand.pick)),
        waiting,
        "" if voice.reader else may_change(voice),  # A listener hears that once, at the deal.
    )


def may_change(voice: Voice) -> str:
    return voice.t("You can change your card until the last pick is in.")


def picture(scene: Scene) -> Picture | None:
    game, voice = scene.view.game, scene.voice
    if (
        game is None
        or not game.rows
        or game.options.board is not Board.PICTURE
        or not voice.sees_pictures
    ):
        return None
    fresh = tuple(sorted(game.turns[-1].cards)) if game.turns else ()
    return Pond(game.rows, fresh, game.options.rules.placing.grows_left)


def redrawn(scene: Scene, now: int) -> str:
    """The whole of a hand's message, for when what it said is no longer at hand."""
    voice, (game, _) = scene.voice, _seen(scene)
    return voice.finish(heading(scene), play_lines(voice, last_plays(game)), situation(scene, now))


def with_reveal(scene: Scene, now: int) -> str:
    """In place of a hand whose pick is in, while someone else is slow to choose a row."""
    voice, (game, _) = scene.voice, _seen(scene)
    title = voice.t("Still to be placed:") if game.placed else voice.t("The cards this turn:")
    revealed = lines(title, revealed_lines(voice, game.revealed))
    parts = (row_lines(voice, game.rows), revealed, question(scene, now))
    text = voice.finish(heading(scene), play_lines(voice, last_plays(game)), *parts)
    return text if shown_length(text) <= LONGEST_CAPTION else voice.finish(heading(scene), *parts)


def keyboard(scene: Scene, *, ticked: bool = False) -> Keyboard:
    voice, (game, hand) = scene.voice, _seen(scene)
    if voice.listener in game.away:
        return [[scene.button(Label.I_AM_BACK, style="primary")]]
    if game.paused and scene.may_pause:
        return [[scene.game_button(Label.RESUME, style="primary")]]
    if game.ask is Ask.DRAFT and not game.paused:
        return [*draft_keyboard(scene, game), scene.to_the_page]
    if not may_move(scene):
        return []
    if game.ask is Ask.CARD:
        cards = [
            _card_button(scene, card, picked=ticked and card == hand.pick) for card in hand.cards
        ]
        width = 2 if voice.reader else 3 if len(cards) in (5, 6, 9) else 4
        moves = in_rows(cards, width)
    else:
        labels = {row + 1: row_choice_label(voice, game, row) for row in game.row_choices}
        moves = [[scene.move_button(label, "take", row)] for row, label in labels.items()]
    asking = [scene.button(Label.SCORES)]
    if scene.venue.seats_others:
        asking.insert(0, scene.button(Label.WHO_PLAYED))
    if voice.reader:
        asking.insert(0, scene.button(Label.ROWS))
    if voice.brief:
        asking.insert(0, scene.button(Label.LAST_TURN))
    aids = []
    if game.may_count:
        aids.append(cards_button(scene, game))
    if scene.venue.allows_hints(game.options):
        aids.append(scene.move_button(Label.HINT))
    if game.turn == 1 and game.round > 1 and not scene.venue.seats_others:
        aids.append(scene.button(Label.REVIEW, argument=game.round - 1))
    # Not in a first turn, where there is nothing to groan about yet.
    if game.turn > 1 and any(is_person(p) and p != voice.listener for p in game.dealt_in):
        aids.append(scene.game_button(Label.SAY))
    if game.options.timer is None and scene.is_host and scene.venue.seats_others:
        aids.append(scene.move_button(Label.STOP_WAITING))
    if (game.round, game.turn) > (1, 1):  # A first hand has enough to take in.
        aids.append(scene.game_button(Label.MORE))
    elif scene.is_host and scene.venue.door is Door.LINK:
        aids.append(scene.game_button(Label.HOSTS_MENU))
    others = asking + aids
    return [*moves, *in_rows(others, 2 if len(others) == 4 else 3), scene.to_the_page]


def cards_button(scene: Scene, game: GameView) -> Button:
    return scene.button(Label.WHO_HOLDS_WHAT if game.drafted else Label.UNSEEN_CARDS)


def row_question(voice: Voice, game: GameView) -> tuple[str, str]:
    """Why the listener must choose, and what."""
    card = game.revealed[0][1]
    if game.is_tie:
        first, second = (row + 1 for row in game.row_choices)
        why = voice.t(
            "Your {card} is equally near rows {first} and {second}.",
            card=card,
            first=first,
            second=second,
        )
        return why, voice.t("Choose where it goes.")
    if game.options.rules.placing.misfit_side:
        return voice.t("Your {card} fits nowhere.", card=card), voice.t("Choose a row to take.")
    return voice.t("Your {card} is too low.", card=card), voice.t("Choose a row to take.")


def card_with_ducks(voice: Voice, card: Card) -> str:
    # Translators: also a card's button, whose first number must be the card.
    return voice.t("{card}, {ducks}", card=card, ducks=voice.ducks(ducks_on(card)))


def row_label(voice: Voice, row: int, cards: int, ducks: int) -> str:
    # Translators: a row's button, whose first number must be the row.
    return voice.t(
        "Row {row}, {cards}, {ducks}", row=row, cards=voice.cards(cards), ducks=voice.ducks(ducks)
    )


def tie_label(voice: Voice, row: int, ducks: int) -> str:
    # Translators: the button of a row that a card may join. Its first number must be the row.
    return voice.t("Row {row}, costs {ducks}", row=row, ducks=voice.ducks(ducks))


def time_left(scene: Scene, now: int, *, is_asked: bool = False) -> str:
    voice, game = scene.voice, scene.view.game
    assert game is not None
    allowed, timer = game.time_allowed, game.options.timer
    # A deadline that has passed is waiting for someone whom the bot cannot reach.
    if game.deadline is None or allowed is None or timer is None or game.deadline < now:
        return ""
    left = max(game.deadline - now, 1)
    if is_whole := 0 <= allowed - left <= _JUST_STARTED and not is_asked:
        left = timer if timer >= _LONG_TIMER else allowed
    time = voice.duration(left, exact=is_whole)
    if left < LONG_ENOUGH_TO_LEAVE:
        return voice.t("Time left: {time}.", time=time)
    moment = voice.moment(game.deadline, within=left)
    return voice.t("Time left: {time}, until {moment}.", time=time, moment=moment)


def _seen(scene: Scene) -> tuple[GameView, HandView]:
    assert scene.view.game is not None and scene.view.hand is not None
    return scene.view.game, scene.view.hand


def question(scene: Scene, now: int, *, news_only: bool = False) -> str:
    """An eye skips what it has read before, but a listener would sit through it every turn."""
    voice, (game, hand) = scene.voice, _seen(scene)
    if voice.listener in game.away and game.paused:
        return voice.t("Send any message to come back.")
    if voice.listener in game.away:
        return voice.t("The computer is playing for you. Send any message to come back.")
    if game.paused:
        return voice.t("The game is paused.")
    if game.chooser is not None and game.chooser != voice.listener:
        return voice.t("Waiting for {name} to choose a row.", name=voice.name(game.chooser))
    if game.chooser is not None:
        ask = " ".join(row_question(voice, game))
        parts = [bold(ask), voice.t("Tap one, or type take and its number.")]
    elif hand.pick is not None:
        return confirmation(scene)
    else:
        total = next(score.total for score in game.scores if score.player == voice.listener)
        own = voice.n("You have {n} duck.", "You have {n} ducks.", total)
        is_first_hand = (game.round, game.turn) == (1, 1)
        parts = ["" if is_first_hand or _everyones_ducks(voice, game) else own]
        if not news_only or game.turn == 1:
            parts.append(bold(voice.t("Tap a card or type its number.")))
        elif not any(p.player == voice.listener and p.placement.taken for p in last_plays(game)):
            parts = []
    return sentences(*parts, time_left(scene, now))


def _card_button(scene: Scene, card: Card, *, picked: bool) -> Button:
    if scene.voice.reader:
        label = card_with_ducks(scene.voice, card)
    else:
        ducks = f" 🦆{ducks_on(card)}" if ducks_on(card) > 1 else ""
        label = f"{'✓ ' if picked else ''}{card}{ducks}"
        label = left_to_right(label) if scene.voice.right_to_left else label
    return scene.move_button(label, "pick", card, style="success" if picked else None)


def row_choice_label(voice: Voice, game: GameView, row: int) -> str:
    if game.is_tie:
        _, placed = game.options.rules.placing.place(game.revealed[0][1], game.rows, row)
        return tie_label(voice, row + 1, placed.ducks)
    return row_label(voice, row + 1, len(game.rows[row]), ducks_in(game.rows[row]))


def can_have_hint(scene: Scene) -> bool:
    game = scene.view.game
    is_in_play = game and game.ask is not Ask.DRAFT and scene.venue.allows_hints(game.options)
    return bool(is_in_play) and may_move(scene)
