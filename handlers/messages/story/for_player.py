"""A player's own story of the game: what has happened, and then their hand as it is now."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.cards import HAND_SIZE
from engine.table import events as news
from handlers.messages import hand
from handlers.messages.draft import how_to_draft
from handlers.messages.options import unusual_rules
from handlers.messages.phrases import remark_lines
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, bold, lines, paragraphs, shown_length
from handlers.messages.story import handless
from handlers.messages.story.batches import Outgoing, Passage, podium_of, split, wrap
from handlers.messages.story.notices import is_an_aside, notice
from handlers.messages.story.of_the_end import out_at_the_end, past_the_limit
from handlers.messages.table import (
    game_summary,
    goal,
    holding_lines,
    play_lines,
    revealed_lines,
    round_summary,
    turn_title,
)
from handlers.stored.stored_table import Missed, News, PendingEvent, Unconfirmed, Watching
from handlers.venues import Door
from infra.telegram import LONGEST_CAPTION


def private_messages(
    scene: Scene, pending: Sequence[PendingEvent], now: int, *, novice: bool
) -> list[Outgoing]:
    """Every message names its table, since a person may sit at several."""
    voice = scene.voice
    passages = passages_of(pending, partial(passage, scene))
    if not any(each.text for each in passages):
        return [wrap(voice, passages)]
    shows_hand = ends_with_hand(scene, pending)
    teaches = novice and shows_hand and hand.can_teach(scene)
    (number, text), latest = passages[-1], pending[-1].event
    state = hand.situation(scene, now) if shows_hand else handless.table_as_watched(scene, latest)
    passages[-1] = Passage(number, paragraphs(text, hand.lesson(scene) if teaches else "", state))
    # A round's last turns and its standings are a message of their own, before the next hand.
    # The result opens a message too: under its picture, or so as not to be heard last of all.
    podium = podium_of(latest, scene.view) if voice.sees_pictures else None
    openers = (news.RoundDealt, news.DraftOpened, *[news.GameEnded] * bool(voice.reader or podium))
    cut = max((i for i, x in enumerate(pending) if isinstance(x.event, openers)), default=0)
    *earlier, last = (*split(voice, passages[:cut]), *split(voice, passages[cut:]))
    title = bold(scene.table_name)
    keyboard = hand.keyboard(scene) if shows_hand else handless.keyboard_after(scene, latest)
    heading = hand.heading(scene) if shows_hand else title
    final = wrap(voice, _headed(heading, last), keyboard, silent=is_silent(scene, pending))
    picture = hand.picture(scene) if shows_hand else handless.picture_as_watched(scene, latest)
    fits = shown_length(final.message.html) <= LONGEST_CAPTION
    return [
        *(wrap(voice, _headed(title, group), silent=True) for group in earlier),
        final._replace(teaches=teaches, picture=(podium or picture) if fits else None),
    ]


def passages_of(
    pending: Sequence[PendingEvent], write: Callable[[News, Sequence[News], bool], str]
) -> list[Passage]:
    """`write` gets an event, those after it, and whether the listener's misses are excused."""
    events = [entry.event for entry in pending]
    # A move that the computer made while the bot could not reach them is no miss of theirs.
    excused = any(isinstance(event, news.CutOff | Missed) for event in events)
    return [
        Passage(entry.number, write(entry.event, events[index + 1 :], excused))
        for index, entry in enumerate(pending)
    ]


def ends_with_hand(scene: Scene, pending: Sequence[PendingEvent]) -> bool:
    only_asides = all(is_an_aside(entry.event, scene.voice.listener) for entry in pending)
    return scene.view.hand is not None and not only_asides


def is_silent(scene: Scene, pending: Sequence[PendingEvent]) -> bool:
    """For a watcher, and for someone who has already been told that they are away."""
    game, me = scene.view.game, scene.voice.listener
    told_before = not any(
        isinstance(entry.event, news.WentAway) and entry.event.player == me for entry in pending
    )
    is_away = game is not None and me in game.away
    return (is_away and told_before) or handless.is_watched(scene, pending[-1].event)


def _headed(heading: str, passages: list[Passage]) -> list[Passage]:
    if not any(each.text for each in passages):
        return passages
    return [Passage(passages[0].number, heading), *passages]


def passage(scene: Scene, event: News, later: Sequence[News], excused: bool) -> str:
    voice, game, lobby = scene.voice, scene.view.game, scene.view.lobby
    match event:
        case news.LobbyOpened():
            if lobby is None or lobby.id != event.game:
                return ""
            if scene.venue.door is Door.LINK and lobby.host:
                return voice.t(
                    "{name} asks for another game. /join takes a seat.", name=voice.name(lobby.host)
                )
            return voice.t("A new game is open. To take a seat: {link}", link=scene.join_link)
        case news.Seated() if lobby is None:
            return ""
        case news.StillAlone():
            if lobby is None or lobby.deals_at:
                return ""
            alone = voice.t(
                "Nobody has come yet. Send /begin to play the computer, or /find to wait on. "
                "Without an answer, I will soon stop looking."
            )
            return lines(alone, voice.t("/find notify tells you when someone else looks."))
        case Watching():
            keys = voice.t("Keys: V for the rows, T for who has picked, S for the scores.")
            return lines(voice.t("You are watching. /watch off stops that."), keys)
        case news.DraftOpened() if game and game.cards_left:
            opened = voice.t("Round {round} begins with a draft.", round=event.round)
            rules = unusual_rules(voice, game.options, len(event.players))
            return lines(opened, rules, how_to_draft(voice) if event.round == 1 else "")
        case news.TakeAwaited() if game and game.cards_left and voice.listener in game.awaited:
            return voice.t("It is your take.")
        case news.TakeMissed() if not excused:
            return voice.t(
                "You did not take a card in time, so the computer took {card}.", card=event.card
            )
        case news.DraftOpened() | news.TakeAwaited() | news.TakeMissed():
            return ""
        case news.RoundDealt():
            dealt = voice.t("Round {round} is dealt.", round=event.round)
            players = voice.t("Playing: {names}.", names=voice.names(event.players))
            is_first_hand = event.round == 1 and scene.venue.seats_others and scene.view.hand
            return lines(
                f"{dealt} {goal(voice, event.options)}",
                unusual_rules(voice, event.options, len(event.players)),
                "" if scene.venue.has_group or event.drafted else players,
                holding_lines(voice, zip(event.players, event.drafted, strict=False)),
                hand.may_change(voice) if voice.reader and is_first_hand else "",
            )
        case news.RowAwaited():
            if game is None or game.revealed != event.cards:
                return ""
            mine = event.chooser == voice.listener
            missed = mine and scene.view.hand and scene.view.hand.stood_in
            return lines(
                missed_pick(voice) if missed else "",
                voice.t("You have a row to choose.") if mine else "",
                voice.t("Still to be placed:") if event.rows else voice.t("The cards this turn:"),
                revealed_lines(voice, event.cards),
            )
        case news.TurnPlayed():
            # Under the heading of the turn that follows, the last one needs a title only by ear.
            is_last = not any(
                isinstance(x, news.TurnPlayed | news.RowAwaited | news.RoundEnded) for x in later
            )
            title = turn_title(voice, event.round, event.turn)
            if is_last and scene.view.hand:
                title = voice.t("Last turn:") if voice.reader else ""
            miss = "" if excused else misses(scene, event, later)
            return paragraphs(
                remark_lines(voice, event.remarks),
                lines(miss, title, play_lines(voice, event.plays)),
                past_the_limit(voice, event, later),
            )
        case news.RoundEnded():
            out = event.puts_out(voice.listener)
            farewell = handless.out_of_the_game(voice) if out and game else ""
            farewell = out_at_the_end(voice, event, later) or farewell
            return lines(round_summary(voice, event, later), farewell)
        case news.GameEnded():
            # Not every screen reader announces the button.
            is_spelled_out = voice.reader or not scene.venue.has_group
            again = handless.how_to_play_again(scene, event) if is_spelled_out else ""
            return lines(game_summary(voice, event), again)
        case news.Reminded():
            still_due = game and (game.id, game.prompt) == (event.game, event.prompt)
            if game and still_due and not game.paused and voice.listener in game.awaited:
                return voice.t("Time is running out, and the table is waiting for you.")
            return ""
        case Unconfirmed():
            has_picked = scene.view.hand and scene.view.hand.pick and game and not game.chooser
            return voice.t("Your pick stands.") if has_picked else ""
        case _:
            return notice(scene, event)


def misses(scene: Scene, turn: news.TurnPlayed, later: Sequence[News]) -> str:
    """Only of the latest turn that offered a choice, and not to someone who knows they are away."""
    voice, game = scene.voice, scene.view.game
    is_old = any(isinstance(x, news.TurnPlayed) and x.turn < HAND_SIZE for x in later)
    if is_old or game is None or voice.listener not in set(game.players) - set(game.away):
        return ""
    own = next((play for play in turn.plays if play.player == voice.listener), None)
    if own is None or own.was_absent:
        return ""
    if own.missed_row and not own.placement.misfit:
        return voice.t("You did not choose in time, so your card went where it cost least.")
    if own.missed_row:
        return voice.t("You did not choose in time, so you take the row with the fewest ducks.")
    # A misfit was explained when they were asked for a row.
    return missed_pick(voice) if own.stood_in and not own.placement.misfit else ""


def missed_pick(voice: Voice) -> str:
    return voice.t("You did not pick in time, so the computer picked for you.")
