"""Events as a page tells them: in brief, unless its person listens in full mode."""

from collections.abc import Sequence

from engine.players import PlayerId
from engine.table import events as news
from handlers.messages.buttons import Label
from handlers.messages.daily import standing_lines
from handlers.messages.options import unusual_rules
from handlers.messages.page import seats
from handlers.messages.page.frames import News as Told
from handlers.messages.phrases import phrases, remark_lines
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import lines, plain, sentences
from handlers.messages.story import for_player, in_brief
from handlers.messages.story.of_the_end import out_at_the_end, past_the_limit, wish_to_finish
from handlers.messages.table import game_summary, goal, round_summary, verdict
from handlers.stored.stored_table import (
    DailyResult,
    News,
    PageClosed,
    PendingEvent,
    Unconfirmed,
    Watching,
)


def told(scene: Scene, pending: Sequence[PendingEvent], seated: Sequence[PlayerId]) -> list[Told]:
    voice, all_told = scene.voice, []
    texts = for_player.passages_of(pending, lambda *event: _text(scene, *event))
    for entry, (number, html) in zip(pending, texts, strict=True):
        text = plain(html)
        match event := entry.event:
            case news.TurnPlayed():
                said = (each for each in event.remarks if each.player in seated)
                remarks = [(seated.index(x.player), phrases(voice)[x.phrase]) for x in said]
                all_told.append(Told(number, text, "turn", remarks))
            case news.RoundEnded() if scene.view.game:
                title = voice.t("Ducks after round {round}", round=event.round)
                table = seats.ranked(voice, event.scores)
                all_told.append(Told(number, text, "standings", standings=table, title=title))
            case news.RoundDealt() | news.DraftOpened():
                all_told.append(Told(number, text, "deal"))
            case news.GameEnded(standings=ranks):
                has_won = any(each.won and each.player == voice.listener for each in ranks)
                all_told.append(Told(number, text, "win" if has_won else "end"))
            case news.RoundEnded() | news.RowAwaited():
                all_told.append(Told(number, text, "turn"))
            case _:
                all_told.append(Told(number, text, "notice"))
    return all_told


def _text(scene: Scene, event: News, later: Sequence[News], excused: bool) -> str:
    """The chat's words, but for those that name a command or repeat the view's own question."""
    voice = scene.voice
    in_full = voice.reader and not voice.brief
    match event:
        case PageClosed() | Unconfirmed() | Watching() | news.TakeAwaited() | news.StillAlone():
            return ""
        case DailyResult():
            return standing_lines(voice, event)
        case news.Seated(voice.listener):
            return voice.t("You have a seat.") if scene.view.lobby else ""
        case news.LobbyOpened():
            return voice.t("A new game of 6 Takes") if scene.view.lobby else ""
        case news.DraftOpened():
            return voice.t("Round {round} begins with a draft.", round=event.round)
        case news.RoundDealt() if not in_full:
            ending = goal(voice, event.options) if event.round == 1 else ""
            opening = sentences(voice.t("Round {round}.", round=event.round), ending)
            return lines(opening, unusual_rules(voice, event.options, len(event.players)))
        case news.WentAway(voice.listener):
            back = voice.t("To come back, choose {button}.", button=Label.I_AM_BACK.text(voice))
            return lines(for_player.passage(scene, event, later, excused), back)
        case news.Departed(voice.listener) if scene.may_return:
            back = voice.t("To come back, choose {button}.", button=Label.I_AM_BACK.text(voice))
            return lines(voice.t("You have left the game."), back)
        case news.FinishAsked():
            way = voice.series((Label.MORE.text(voice), Label.LAST_ROUND.text(voice)))
            how = voice.t("To agree, choose {button}.", button=way)
            return (wish := wish_to_finish(scene, event)) and lines(wish, how)
        case news.Paused(False, player) if player and player != voice.listener:
            return voice.t("{name} has paused the game.", name=voice.name(player))
        case news.Paused(all_away=False):
            return voice.t("The game is paused.")
        case news.Reminded():
            is_due = for_player.passage(scene, event, later, excused)
            return is_due and voice.t("Time is running out.")
        case news.RowAwaited() if not in_full:
            held, is_theirs = scene.view.hand, event.chooser == voice.listener
            is_mine = is_theirs and held and held.stood_in
            return for_player.missed_pick(voice) if is_mine else ""
        case news.TurnPlayed() if not in_full:
            others = (remark for remark in event.remarks if remark.player != voice.listener)
            miss = "" if excused else for_player.misses(scene, event, later)
            said = remark_lines(voice, others)
            plays = sentences(miss, *in_brief.plays_told(voice, event.plays))
            return lines(said, plays, past_the_limit(voice, event, later))
        case news.RoundEnded() if any(isinstance(x, news.GameEnded) for x in later):
            return out_at_the_end(voice, event, later)
        case news.RoundEnded():
            is_out = event.puts_out(voice.listener)
            standing = round_summary(voice, event) if in_full else in_brief.standing(voice, event)
            return lines(standing, voice.t("You are out.") if is_out else "")
        case news.GameEnded() if in_full:
            return game_summary(voice, event)
        case news.GameEnded():
            return lines(verdict(voice, event), in_brief.final_place(voice, event))
    if in_full:
        return for_player.passage(scene, event, later, excused)
    return in_brief.passage(scene, 0, event, later, excused)
