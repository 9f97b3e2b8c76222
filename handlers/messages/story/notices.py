"""One-line news of people and of the table itself, worded for whoever hears it."""

from typing import TypeAlias, assert_never

from engine.players import PlayerId
from engine.table import events as news
from handlers.messages import daily
from handlers.messages.guide import seat_taken
from handlers.messages.scene import Scene
from handlers.messages.season import ending_text
from handlers.messages.speech.voice import Voice, lines, sentences
from handlers.messages.story.of_a_club import ClubNews, club_news
from handlers.messages.story.of_the_end import stopped, wish_to_finish
from handlers.messages.table import game_summary, score_lines
from handlers.stored.stored_table import (
    CannotPost,
    DailyResult,
    DealtElsewhere,
    Declined,
    Maintenance,
    Missed,
    News,
    PageClosed,
    SeasonOver,
    SeatKept,
    TableNews,
)
from handlers.venues import Door

_Presence: TypeAlias = news.WentAway | news.CameBack | news.CutOff | news.BackInReach
_AboutOne: TypeAlias = _Presence | news.Departed | news.Dropped | news.HostChanged | news.Forfeited
_Personal: TypeAlias = _AboutOne | news.Seated | news.SeatLapsed | news.DealtIn
"""Worded twice: for the person whom it names, and for everyone else."""
_AboutTheGame: TypeAlias = (
    news.Paused | news.Stalled | news.Resumed | news.Closed | news.TimerChanged
)
_LastRound: TypeAlias = news.FinishAsked | news.FinishAgreed
Notice: TypeAlias = (
    _Personal | _AboutTheGame | Missed | TableNews | ClubNews | _LastRound | news.NotDealtIn
)


def is_an_aside(event: News, listener: PlayerId | None) -> bool:
    """Whether it leaves the listener's hand and question as they were."""
    is_about_another = isinstance(event, _AboutOne) and event.player != listener
    return is_about_another or isinstance(event, _LastRound)


def notice(scene: Scene, event: Notice) -> str:
    voice = scene.voice
    if isinstance(event, ClubNews):
        return club_news(scene, event)
    match event:
        case news.Departed(voice.listener) if scene.may_return:
            undo = voice.t("Until this round ends, /back undoes that.")
            return sentences(_about_you(voice, event), undo)
        case news.Departed(voice.listener, from_lobby=True) if scene.venue.door is Door.SEARCH:
            return voice.t("I have stopped looking.")
        case news.Paused(all_away=True):
            return voice.t("Everyone is away, so the game is paused until someone is back.")
        case news.Paused(player=player) if scene.venue.anyone_pauses:
            who = voice.t("The game is paused.")
            if player and player != voice.listener:
                who = voice.t("{name} has paused the game.", name=voice.name(player))
            return sentences(who, voice.t("Any player can go on with /resume."))
        case news.Paused():
            return voice.t("The game is paused. The host can go on with /resume.")
        case news.Stalled():
            return voice.t("I could not reach the players, so I paused the game.")
        case news.Resumed():
            return voice.t("The game goes on.")
        case news.Closed():
            return _closing(scene, event)
        case news.FinishAsked():
            wish = wish_to_finish(scene, event)
            return wish and sentences(wish, voice.t("To agree, send /finish."))
        case news.FinishAgreed(number):
            return voice.t("Agreed: round {round} is the last. Fewest ducks wins.", round=number)
        case news.TimerChanged(None):
            return voice.t("The timer is now off.")
        case news.TimerChanged(timer):
            time = voice.duration(timer or 0, exact=True)
            return voice.t("The timer has been changed. Time for each move: {time}.", time=time)
        case news.NotDealtIn(why=why):
            kept = voice.t("I cannot deal you in, but your seat in the next game is kept.")
            return sentences(_obstacle(voice, why), kept)
        case news.WentAway(voice.listener, by_choice=True) if not scene.venue.seats_others:
            return ""  # The game pauses, and says so.
        case Missed():
            return _gap(scene)
        case SeasonOver(number):
            return lines(*(ending_text(voice, s) for s in scene.seasons if s.number == number))
        case CannotPost():
            return voice.t(
                "I cannot post in the group, so nobody there sees the lobby. An admin can allow "
                "me to send messages. Meanwhile /join and /begin still work there."
            )
        case Declined(player):
            return voice.t("{name} will not play this time.", name=voice.name(player))
        case SeatKept():
            return voice.t(
                "The game is over, and your seat in the next is kept for a day. /again opens it."
            )
        case Maintenance(True, said):
            closed = voice.t(
                "I am closed for maintenance. This game cannot begin until that is over."
            )
            return lines(closed, voice.verbatim(said))
        case Maintenance():
            return voice.t("The maintenance is over, so this game can begin.")
        case DailyResult():
            return daily.result_text(voice, event)
        case PageClosed():
            return voice.t("The live table is closed.") if scene.view.hand else ""
        case DealtElsewhere():
            return voice.t("Your cards have been dealt at another table.")
    if event.player == voice.listener:
        return _about_you(voice, event)
    return _about_another(voice, event, voice.name(event.player))


def _about_you(voice: Voice, event: _Personal) -> str:
    match event:
        case news.Seated():
            return seat_taken(voice)
        case news.DealtIn(ducks=ducks):
            return voice.t(
                "You are dealt in, level with whoever has most: {ducks}.", ducks=voice.ducks(ducks)
            )
        case news.WentAway(by_choice=True):
            return voice.t(
                "You have stepped out. After a whole round away, you may lose your seat."
            )
        case news.WentAway():
            # The message's last paragraph says how to come back.
            return voice.t(
                "You missed two moves in a row, so you count as away. "
                "After a whole round away, you may lose your seat."
            )
        case news.CutOff():
            return voice.t(
                "I could not reach you, so the computer moved for you. "
                "That does not count as a miss."
            )
        case news.CameBack() | news.BackInReach():
            return voice.t("Welcome back!")
        case news.Departed(kicked=True):
            return voice.t("You were removed from this game.")
        case news.Dropped():
            return voice.t("You were away for a whole round, so you have left the game.")
        case news.Departed():
            return voice.t("You have left the game.")
        case news.Forfeited():
            return voice.t(
                "You removed a player with fewer ducks than you, "
                "so this game gives you no win, rating or points."
            )
        case news.SeatLapsed():
            return voice.t("Your seat was kept for a day, and has lapsed. /join takes a new one.")
        case news.HostChanged():
            return voice.t("You are now the host.")
        case _:
            assert_never(event)


def _about_another(voice: Voice, event: _Personal, name: str) -> str:
    match event:
        case news.Seated():
            return voice.t("{name} has joined.", name=name)
        case news.DealtIn(ducks=ducks):
            return voice.t("{name} is dealt in: {ducks}.", name=name, ducks=voice.ducks(ducks))
        case news.WentAway():
            return voice.t("{name} is away, so the computer plays their cards.", name=name)
        case news.CutOff():
            return voice.t("I cannot reach {name}, so the computer plays their cards.", name=name)
        case news.CameBack() | news.BackInReach():
            return voice.t("{name} is back.", name=name)
        case news.Departed(kicked=True):
            return voice.t("{name} was removed from this game.", name=name)
        case news.Dropped():
            return voice.t("{name} was away for a whole round, and has left the game.", name=name)
        case news.Departed():
            return voice.t("{name} has left the game.", name=name)
        case news.Forfeited():
            return voice.t(
                "{name} removed a player with fewer ducks, and so cannot win this game.", name=name
            )
        case news.HostChanged():
            return voice.t("{name} is now the host.", name=name)
        case news.SeatLapsed():
            return ""  # Nobody else is told.
        case _:
            assert_never(event)


def _obstacle(voice: Voice, why: news.Obstacle) -> str:
    return {
        news.Obstacle.NO_SEAT: voice.t("The table is full."),
        news.Obstacle.SOMEONE_OUT: voice.t("Someone is out."),
        news.Obstacle.LAST_ROUND: voice.t("This round is the last."),
    }[why]


def _closing(scene: Scene, closed: news.Closed) -> str:
    voice, why = scene.voice, closed.why
    match why:
        case news.Closing.STOPPED if scene.venue.is_daily:
            return voice.t("The game was stopped.")
        case news.Closing.STOPPED:
            return stopped(scene, closed.scores)
        case news.Closing.EXPIRED:
            return voice.t("Nothing happened for a long while, so the table has closed.")
        case news.Closing.EMPTY:
            return voice.t("Everyone has left, so the table has closed.")
        case news.Closing.NOBODY_CAME:
            return voice.t(
                "Nobody came, so I have stopped looking. "
                "/find tries again. /new plays the computer."
            )
        case news.Closing.MAINTENANCE:
            cause = voice.t("I am closed for maintenance, so this game cannot begin.")
            return lines(cause, voice.verbatim(closed.notice))
        case news.Closing.GROUP_GONE:
            return voice.t("I am no longer in the group, so the table has closed.")
        case _:
            assert_never(why)


def _gap(scene: Scene) -> str:
    voice, view = scene.voice, scene.view
    note = voice.t("Some turns could not be reported here.")
    if view.game:
        return lines(note, voice.t("The ducks so far:"), score_lines(voice, view.game.scores))
    return lines(note, game_summary(voice, view.result) if view.result else "")
