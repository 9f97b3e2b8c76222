"""The story in a screen reader's brief mode: only what the next pick needs. /last has more."""

from collections.abc import Sequence
from functools import partial

from engine.rows import Side
from engine.table import events as news
from engine.table.views import Ask, GameView, HandView
from handlers.messages import hand
from handlers.messages.options import unusual_rules
from handlers.messages.phrases import remark_lines
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import Voice, lines, sentences
from handlers.messages.story import for_player, handless
from handlers.messages.story.batches import Outgoing, Passage, split, wrap
from handlers.messages.story.of_the_end import out_at_the_end, past_the_limit
from handlers.messages.table import goal, row_ends, verdict
from handlers.stored.stored_table import News, PendingEvent


def brief_messages(
    scene: Scene, pending: Sequence[PendingEvent], now: int, *, novice: bool
) -> list[Outgoing]:
    voice, game, held = scene.voice, scene.view.game, scene.view.hand
    passages = for_player.passages_of(pending, partial(passage, scene, now))
    if not any(each.text for each in passages):
        return [wrap(voice, passages)]
    (number, text), latest = passages[-1], pending[-1].event
    keyboard, teaches = handless.keyboard_after(scene, latest), False
    passages[-1] = Passage(number, lines(text, handless.table_as_watched(scene, latest)))
    if game and held and for_player.ends_with_hand(scene, pending):
        keyboard, teaches = hand.keyboard(scene), novice and hand.can_teach(scene)
        lesson = hand.lesson(scene) if teaches else ""
        is_said = isinstance(latest, news.Paused) and voice.listener not in game.away
        state = "" if is_said else situation(scene, game, held, now)
        passages[-1] = Passage(number, lines(text, lesson, state))
    *earlier, last = (_headed(scene, group) for group in split(voice, passages))
    final = wrap(voice, last, keyboard, silent=for_player.is_silent(scene, pending))._replace(
        teaches=teaches
    )
    return [*(wrap(voice, group, silent=True) for group in earlier), final]


def situation(scene: Scene, game: GameView, held: HandView, now: int) -> str:
    voice, sides = scene.voice, game.options.sides
    if game.ask is Ask.DRAFT:
        return hand.situation(scene, now)
    if not hand.may_move(scene):
        return hand.question(scene, now)  # Why there is nothing to do.
    in_hand = voice.t("Hand: {cards}.", cards=voice.series(held.cards)) if held.cards else ""
    # A slow game's message may be heard hours later.
    time = (
        hand.time_left(scene, now) if (game.options.timer or 0) >= hand.LONG_ENOUGH_TO_LEAVE else ""
    )
    if game.ask is Ask.CARD:
        picked = "" if held.pick is None else hand.confirmation(scene)
        return lines(row_ends(voice, game.rows, sides, numbered=False), in_hand, picked, time)
    waiting = voice.series(card for _, card in game.revealed[1:])
    others = voice.t("Other cards: {cards}.", cards=waiting) if waiting else ""
    return lines(
        f"{hand.row_question(voice, game)[0]} {others}".strip(),
        row_ends(voice, game.rows, sides, numbered=True),
        in_hand,
        voice.t("Which row?") if game.is_tie else voice.t("Take which row?"),
        time,
    )


def _headed(scene: Scene, passages: list[Passage]) -> list[Passage]:
    # Someone who holds no hand here may well be playing elsewhere.
    is_named = scene.is_one_of_several or not (scene.view.hand or scene.view.result)
    return [Passage(passages[0].number, scene.table_name), *passages] if is_named else passages


def passage(scene: Scene, now: int, event: News, later: Sequence[News], excused: bool) -> str:
    voice, game, held = scene.voice, scene.view.game, scene.view.hand
    match event:
        case news.RoundDealt():
            number, timer = voice.t("Round {round}.", round=event.round), event.options.timer
            rules = unusual_rules(voice, event.options, len(event.players))
            if event.round > 1:
                return lines(number, rules)
            clock = (
                voice.t("Time for each move: {time}.", time=voice.duration(timer, exact=True))
                if timer
                else ""
            )
            return lines(sentences(number, goal(voice, event.options), clock), rules)
        case news.RowAwaited():
            if game is None or game.revealed != event.cards:
                return ""
            # The question says the rest, so this only has to be heard as news.
            missed = event.chooser == voice.listener and held and held.stood_in
            return for_player.missed_pick(voice) if missed else voice.t("Cards revealed.")
        case news.TurnPlayed():
            is_last = not any(isinstance(x, news.TurnPlayed | news.RoundEnded) for x in later)
            # A player hears the turn that they are asked for, and a watcher the one just played.
            turn = voice.t("Turn {turn}.", turn=event.turn + bool(held)) if is_last and game else ""
            remarks = (remark for remark in event.remarks if remark.player != voice.listener)
            miss = "" if excused else for_player.misses(scene, event, later)
            plays = sentences(turn, miss, *plays_told(voice, event.plays))
            return lines(remark_lines(voice, remarks), plays, past_the_limit(voice, event, later))
        case news.RoundEnded() if any(isinstance(x, news.GameEnded) for x in later):
            return out_at_the_end(voice, event, later)
        case news.RoundEnded():
            is_out = event.puts_out(voice.listener)
            return sentences(standing(voice, event), handless.out_of_the_game(voice) * is_out)
        case news.GameEnded():
            again = handless.how_to_play_again(scene, event)
            return lines(verdict(voice, event), final_place(voice, event), again)
        case news.Reminded() if game and held:
            is_due = for_player.passage(scene, event, later, excused)
            is_quoted = (game.options.timer or 0) >= hand.LONG_ENOUGH_TO_LEAVE
            left = "" if is_quoted else hand.time_left(scene, now)
            return lines(voice.t("Time is running out."), left) if is_due else ""
    return for_player.passage(scene, event, later, excused)


def plays_told(voice: Voice, plays: Sequence[news.Play]) -> list[str]:
    said = []
    for play in sorted(plays, key=lambda play: play.player != voice.listener):
        placed, ducks = play.placement, voice.ducks(play.placement.ducks)
        facts = {"card": placed.card, "row": placed.row + 1}
        if play.player != voice.listener and placed.taken:
            said.append(voice.t("{name} took {ducks}.", name=voice.name(play.player), ducks=ducks))
        elif play.player == voice.listener and placed.taken:
            said.append(voice.t("Your {card} took row {row}: {ducks}.", ducks=ducks, **facts))
        elif play.player == voice.listener and placed.side is Side.LEFT:
            said.append(voice.t("Your {card} went left of row {row}.", **facts))
        elif play.player == voice.listener and placed.side is Side.RIGHT:
            said.append(voice.t("Your {card} went right of row {row}.", **facts))
        elif play.player == voice.listener:
            said.append(voice.t("Your {card} went to row {row}.", **facts))
    return said


def standing(voice: Voice, ended: news.RoundEnded) -> str:
    scores = [score for score in ended.scores if not score.left]
    own = next((score for score in scores if score.player == voice.listener), None)
    best = min((score.total for score in scores), default=0)
    leaders = [score.player for score in scores if score.total == best]
    out = [score.player for score in scores if score.out and score is not own]
    return sentences(
        voice.t("Round over."),
        _place(voice, 1 + sum(score.total < own.total for score in scores), len(scores), own.total)
        if own
        else "",
        ""
        if leaders == [voice.listener]
        else voice.t(
            "Leading: {names}, {ducks}.", names=voice.names(leaders), ducks=voice.ducks(best)
        ),
        voice.t("Out: {names}.", names=voice.names(out)) if out else "",
    )


def final_place(voice: Voice, ended: news.GameEnded) -> str:
    own = next((each for each in ended.standings if each.player == voice.listener), None)
    players = sum(each.counts for each in ended.standings)
    return _place(voice, own.place, players, own.total) if own else ""


def _place(voice: Voice, place: int, players: int, total: int) -> str:
    return voice.t(
        "Your place: {place} of {players}, {ducks}.",
        place=place,
        players=players,
        ducks=voice.ducks(total),
    )
