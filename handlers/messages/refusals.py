"""The engine's refusals in words: what went wrong, and what to do instead."""

from engine.table.refusals import Why
from engine.table.seats import MOST_WAITING
from handlers.messages.speech.voice import Voice
from handlers.stored.profile import MOST_TABLES
from handlers.stored.stored_table import MOST_WATCHERS


def refusal_text(voice: Voice, why: Why) -> str:
    t = voice.t
    return {
        Why.NO_GAME: t("There is no game here now. Open one with /new."),
        Why.GAME_IN_PROGRESS: t("A game is already going on here. /join asks for a seat.")
        if voice.in_group
        else t("You already have a game going on. /hand shows it, and /stop ends it."),
        Why.NOT_BEGUN: t("The game has not begun yet."),
        Why.ALREADY_BEGUN: t("The game has already begun."),
        Why.STALE: t("Too late: the table has moved on since. Look at the latest message."),
        Why.NOT_HOST: t("Only the host or a group admin can do that.")
        if voice.in_group
        else t("Only the host can do that."),
        Why.NO_HOST: t("A public table has no host, and its options are fixed."),
        Why.OLD_LINK: t(
            "That invitation is no longer open. Ask for a new link, or open a table with /invite."
        ),
        Why.NOTHING_TO_WATCH: t(
            "There is no game for you to watch. Send /watch@{bot} in a group that is playing.",
            bot=voice.bot_name,
        ),
        Why.ALREADY_PLAYING: t("You have a seat here, so you hear every turn anyway."),
        Why.TOO_MANY_WATCHERS: t(
            "This table has {most} watchers already, which is the most.", most=MOST_WATCHERS
        ),
        Why.ALREADY_SAID: t("You have said something this turn. You can again in the next."),
        Why.ALREADY_SENT: t("I have already sent that."),
        Why.TALKS_TOO_FAST: t(
            "There is too much talk just now, so I did not send that. Try again shortly."
        ),
        Why.TABLE_FULL: t("The table is full."),
        Why.WAITING_LIST_FULL: t("The waiting list is full: it holds {most}.", most=MOST_WAITING),
        Why.TOO_MANY_COMPUTERS: t("The game has as many computer players as it can take."),
        Why.BLOCKED: t("This bot's operator has closed it to you or to this chat."),
        Why.MAINTENANCE: t(
            "I am closed for maintenance, so no new game can begin. Please try later."
        ),
        Why.BANNED: t("An admin has banned you from this group's games."),
        Why.NEEDS_A_GROUP: t("Only a group can play at several tables."),
        Why.NOBODY_TO_WAIT_FOR: t("A start time is for a game with other people."),
        Why.TOO_MANY_TABLES: t(
            "You are at {most} tables already, which is the most. "
            "You can sit at another once one of those games is over.",
            most=MOST_TABLES,
        ),
        Why.BARRED: t("You were removed from this game, and can join once it is over."),
        Why.NOT_INVITED: t(
            "To take a seat, follow a friend's link, or send /join@{bot} in the group. "
            "If no game is open there, /new@{bot} opens one.",
            bot=voice.bot_name,
        ),
        Why.TOO_FEW_PLAYERS: t(
            "A game needs at least two players. Wait for a friend, or add a computer with /bot."
        ),
        Why.NOT_PLAYING: t("You are not playing in this game."),
        Why.NO_SUCH_PLAYER: t("That is not one of this game's players."),
        Why.NOT_IN_HAND: t("That card is not in your hand. /hand shows it."),
        Why.CARDS_REVEALED: t("This turn's cards are already revealed, and a row is being chosen."),
        Why.NO_ROW_TO_CHOOSE: t("You have no row to choose now."),
        Why.NOT_THAT_ROW: t("Your card can go only to one of the two rows that are nearest."),
        Why.DRAFTING: t("The cards are still being drafted."),
        Why.NOT_DRAFTING: t("No draft is going on."),
        Why.ALREADY_TAKEN: t("That card is not among those left. /hand shows them."),
        Why.DRAFT_NEEDS_ADVANCED: t("A draft needs advanced mode. Choose one or the other."),
        Why.NO_SUCH_ROW: t("The rows are numbered from 1 to 4."),
        Why.PAUSED: t("The game is paused."),
        Why.ALL_AWAY: t("Everyone is away, so the game is paused until someone is back."),
        Why.NOT_PAUSED: t("The game is not paused."),
        Why.TIMER_RUNNING: t("The timer is on, so the game will move on by itself."),
        Why.ONLY_THE_TIMER: t("The game has already begun, so only its timer can be changed."),
        Why.LAST_ROUND: t("This round is already the last."),
        Why.NO_NEXT_ROUND: t("This round is the last. /join waits for the next game."),
        Why.NO_PRIVATE_CHAT: t(
            "Your cards come in our private chat. Open it first: {link}", link=voice.link("hello")
        ),
        Why.TOO_LATE_TO_RETURN: t("It is too late to come back to this game."),
        Why.SEATS_ARE_FIXED: t("Nobody can be dealt into this game. /join waits for the next."),
        Why.HAS_SAT_HERE: t("You have had a seat in this game. /join waits for the next."),
        Why.SOMEONE_IS_OUT: t(
            "Someone has reached the limit, so nobody more is dealt in. "
            "/join waits for the next game."
        ),
        Why.SAME_FOR_ALL: t("The daily deal is the same for everyone, with no options or hints."),
        Why.ROUNDS_HAVE_NO_LIMIT: t(
            "A set number of rounds is played without a limit, "
            "so rounds cannot go with limit or ending. Choose one or the other."
        ),
    }[why]


def failed_text(voice: Voice) -> str:
    return voice.t(
        "Something went wrong on my side, and what you asked may not have been done. "
        "Please check, and try again."
    )


def too_fast(voice: Voice) -> str:
    return voice.t("That was too fast. Wait a moment, and try again.")
