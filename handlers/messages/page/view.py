"""One person's whole view of a table, as their page draws it."""

from collections.abc import Sequence
from dataclasses import replace as copy

from msgspec.structs import replace

from engine.table.events import GameEnded
from engine.table.views import Ask, GameView, LobbyView
from handlers.messages import answers, hand
from handlers.messages.daily import standing_lines
from handlers.messages.length import length_lines
from handlers.messages.lobby import players_count, players_expected, seated_line
from handlers.messages.options import option_lines
from handlers.messages.page import buttons, cards, news, seats
from handlers.messages.page.frames import Facts, View
from handlers.messages.page.turns import latest_turns, row_of
from handlers.messages.scene import Scene
from handlers.messages.speech.voice import lines, plain, sentences
from handlers.messages.table import (
    card_ranges,
    game_summary,
    goal,
    revealed_lines,
    row_ends,
    row_line,
    verdict,
)
from handlers.stored.stored_table import PendingEvent
from handlers.venues import Door

# More would not fit the line, and the seats show who they are.
MOST_NAMED = 2


def page_view(
    scene: Scene,
    version: int,
    pending: Sequence[PendingEvent],
    now: float,
    *,
    must_confirm: bool,
    watches: bool,
    may_talk: bool,
) -> View:
    voice, view = scene.voice, scene.view
    scores = view.game.scores if view.game else view.result.standings if view.result else ()
    seated = () if view.lobby else tuple(each.player for each in scores)
    frame = View(
        version=version,
        language=voice.language,
        is_listener=voice.reader,
        stage="over",
        title=plain(scene.table_name),
        status=voice.t("Other tables are still playing.")
        if view.split
        else voice.t("No game is going on."),
        game=view.stage.id if view.stage else None,
        turns=latest_turns(view, seated) if seated else [],
        buttons=buttons.main_buttons(scene, now, watches=watches),
        may_talk=may_talk,
        news=news.told(scene, pending, seated),
        confirm=pending[-1].number if must_confirm else 0,
    )
    if view.lobby:
        return _in_lobby(frame, scene, view.lobby, now)
    if view.game:
        return _in_game(frame, scene, view.game, now)
    return _in_result(frame, scene, view.result) if view.result else frame


def _in_lobby(frame: View, scene: Scene, lobby: LobbyView, now: float) -> View:
    voice, me = scene.voice, scene.voice.listener
    if me in lobby.waiting:
        status = voice.t("The table is full.")
    elif me not in lobby.players:
        status = voice.t("Take a seat to play.")
    elif scene.venue.door is Door.SEARCH:
        status = (
            voice.t("Looking for players.") if lobby.deals_at else voice.t("Nobody has come yet.")
        )
    elif scene.is_host:
        status = voice.t("Deal when you are ready.")
    else:
        status = voice.t("Waiting for: {names}.", names=voice.name(lobby.host or 0))
    waiting = voice.t("Waiting list: {names}.", names=voice.names(lobby.waiting))
    options = option_lines(voice, lobby.options, players_expected(scene), brief=True)
    return replace(
        frame,
        stage="lobby",
        subtitle=players_count(scene, lobby),
        status=plain(status),
        seconds_left=lobby.deals_at and lobby.deals_at - now,
        seats=seats.in_lobby(voice, lobby),
        details=plain(
            lines(options, length_lines(scene, lobby), waiting if lobby.waiting else "")
        ).splitlines(),
        facts=Facts(who=plain(seated_line(scene))),
        extras=buttons.extras_in_lobby(scene, lobby),
    )


def _in_result(frame: View, scene: Scene, ended: GameEnded) -> View:
    voice, result = scene.voice, scene.daily_result
    last = plain(answers.last_turn_answer(scene)) if frame.turns else ""
    return replace(
        frame,
        status=plain(verdict(voice, ended)),
        seats=seats.in_result(voice, ended),
        details=plain(standing_lines(voice, result)).splitlines() if result else [],
        facts=Facts(scores=plain(game_summary(voice, ended)), last=last),
    )


def _in_game(frame: View, scene: Scene, game: GameView, now: float) -> View:
    voice, held, may_move = scene.voice, scene.view.hand, hand.may_move(scene)
    by_ear, is_draft = copy(voice, reader=True), game.ask is Ask.DRAFT
    rows = [row_of(row, row_line(by_ear, game.rows, n)) for n, row in enumerate(game.rows)]
    own = held.cards if held else ()
    status, question = _status(scene, game)
    title = voice.t("Round {round}, turn {turn}", round=game.round, turn=game.turn)
    revealed = lines(voice.t("Still to be placed:"), revealed_lines(voice, game.revealed))
    if is_draft:
        all_rows = voice.t("Cards left: {cards}.", cards=card_ranges(voice, game.cards_left))
    elif voice.reader and not voice.brief:
        all_rows = lines(*(row.label for row in rows))
    else:
        all_rows = row_ends(voice, game.rows, game.options.sides, numbered=True)
    return replace(
        frame,
        stage="draft" if is_draft else "play",
        subtitle=voice.t("Round {round}, draft", round=game.round) if is_draft else title,
        status=plain(status),
        question=plain(question),
        prompt=game.prompt,
        seconds_left=game.deadline and game.deadline - now,
        seconds_allowed=game.time_allowed,
        seats=seats.in_game(voice, game),
        rows=rows,
        grows_left=game.options.rules.placing.grows_left,
        row_choices=cards.row_choices(voice, game) if may_move and game.chooser else [],
        hand=cards.in_hand(voice, game, held) if held else [],
        may_pick=bool(held and not game.paused) if is_draft else may_move and not game.chooser,
        pick=held.pick if held and game.ask is Ask.CARD else None,
        draft=cards.in_draft(voice, game, held),
        drafted=cards.drafted(voice, game) if is_draft else [],
        unseen=tuple(c for c in game.unseen if c not in own)
        if game.may_count and not game.drafted
        else None,
        details=[goal(voice, game.options)],
        facts=Facts(
            rows=all_rows,
            who=plain(answers.who_answer(voice, game)),
            scores=plain(answers.scores_answer(voice, game)),
            hand=voice.t("Hand: {cards}.", cards=voice.series(sorted(own))) if own else "",
            last=plain(revealed if game.revealed else answers.last_turn_answer(scene)),
            unseen=plain(answers.unseen_answer(scene, game)) if game.may_count else "",
            rules=hand.lesson(scene),
        ),
        extras=buttons.extra_buttons(scene, game),
        phrases=buttons.phrase_buttons(scene, game),
        may_hint=hand.can_have_hint(scene),
    )


def _status(scene: Scene, game: GameView) -> tuple[str, str]:
    """The line above the hand, and the question to be spoken if it is the viewer's move."""
    voice, held, me = scene.voice, scene.view.hand, scene.voice.listener
    waiting = voice.t("Waiting for: {names}.", names=voice.names(game.awaited))
    if len(game.awaited) > MOST_NAMED:
        waiting = voice.t("Waiting for the others.")
    if me in game.away:
        return voice.t("The computer is playing for you."), ""
    if game.paused:
        return voice.t("The game is paused."), ""
    if game.chooser == me:
        why, what = hand.row_question(voice, game)
        return sentences(why, what), sentences(why, what)
    if game.chooser:
        return voice.t("Waiting for {name} to choose a row.", name=voice.name(game.chooser)), ""
    if held is None:
        return sentences(voice.t("You are out.") * scene.view.is_out(me), waiting), ""
    if me in game.awaited:
        move = voice.t("It is your take.") if game.ask is Ask.DRAFT else voice.t("Your move.")
        return move, move
    if held.delegates:
        return voice.t("The computer will finish your draft."), ""
    picked = voice.t("You picked {card}.", card=held.pick) if held.pick else ""
    return sentences(picked, waiting), ""
