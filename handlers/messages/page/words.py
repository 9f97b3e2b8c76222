"""The page's fixed words, and why it may be turned away."""

from engine.table.refusals import Why
from handlers.messages.buttons import Label
from handlers.messages.refusals import refusal_text
from handlers.messages.speech.voice import Voice, lines, plain


def page_words(voice: Voice) -> dict[str, str]:
    """They come with the page, since some are needed while it is offline."""
    t = voice.t
    return {
        "direction": "rtl" if voice.right_to_left else "ltr",
        "name": t("Live table"),
        "connecting": t("Connecting…"),
        "offline": t("Offline. Connecting again…"),
        "kept": t("Offline. Your move will go once the connection is back."),
        "buttonsHint": t("Arrows lead to the buttons."),
        "online": t("Connected."),
        "outside": open_again(voice),
        "tooOld": t("This device is too old for the live table. The game goes on in the chat."),
        "retry": t("Try again"),
        "close": t("Close"),
        "players": t("Players"),
        "rows": Label.ROWS.text(voice),
        "hand": t("Your hand"),
        "draft": t("Cards left"),
        "scores": Label.SCORES.text(voice),
        "last": Label.LAST_TURN.text(voice),
        "unseen": Label.UNSEEN_CARDS.text(voice),
        "holdings": Label.WHO_HOLDS_WHAT.text(voice),
        # Translators: this and the next two stand under a small icon, so keep them short.
        "lastTool": t("Replay"),
        "unseenTool": t("Unseen"),
        "holdingsTool": t("Hands"),
        "hint": Label.HINT.text(voice),
        "judge": Label.JUDGE_A_MOVE.text(voice),
        "say": Label.SAY.text(voice),
        "yourWords": t("Your own words"),
        "send": Label.SEND_IT.text(voice),
        "rules": Label.RULES.text(voice),
        "more": t("More"),
        "skip": t("Skip"),
        "soundsOn": t("Sounds are on."),
        "soundsOff": t("Sounds are off."),
        "history": t("Announcements"),
        "keys": t("Keys"),
        "keysHint": t("Arrows walk your hand, Enter plays, and K lists the keys."),
        "picked": t("Picked {card}.", card="{}"),
        "timeLeft": t("Time left: {time}.", time="{}"),
        "noTimer": t("No clock is running."),
        "nothing": t("There is nothing to tell."),
        "noHint": t("There is no hint now."),
        "whichCard": t("Type the card's number."),
        "noSuchCard": t("There is no {card} to play.", card="{}"),
        "chooseFirst": t("Choose with the arrows first."),
        "noMove": t("You have no move to make just now."),
        "keyList": lines(
            # Translators: this and the next ten list the page's keys. Keep the Latin letters.
            t("Arrows: the next or previous card, or row. Enter: play it."),
            t("N and a number: go to that card."),
            t("V: the rows. 1 to 4: one row."),
            t("C: the ducks of this card or row. W: where this card would land."),
            t("T: who has picked. S: the scores."),
            t("H: your hand. L: the last turn."),
            t("U: the unseen cards. I: a hint. J: what the computer thinks of this card or row."),
            t("D: the time left."),
            t("Page Up and Page Down: earlier announcements."),
            t("M: sounds on or off."),
            t("K: these keys."),
        ),
    }


def open_again(voice: Voice) -> str:
    return voice.t("Open the live table again, by its button in Telegram.")


def opened_elsewhere(voice: Voice) -> str:
    return voice.t("You have opened this table somewhere else.")


def turned_away(voice: Voice, why: Why) -> str:
    if why in (Why.BANNED, Why.BARRED, Why.BLOCKED):
        return plain(refusal_text(voice, why))
    return voice.t("You have no place at this table. Join a game in the chat, and then come back.")


def refused_move(voice: Voice, why: Why) -> str:
    if why in (Why.STALE, Why.NOT_IN_HAND, Why.ALREADY_TAKEN):
        return voice.t("Too late: the table has moved on.")
    return plain(refusal_text(voice, why))
