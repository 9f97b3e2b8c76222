"""The one way to change a table: `(table, action) → (table, events)`, or a refusal."""

from random import Random

from msgspec.structs import replace

from engine import daily
from engine.draft import takes_so_far
from engine.options import Changes, Options, changed, contradicts_itself, drafts_from_all
from engine.players import RIVALS_WHEN_ALONE, computer_player, is_person, number_of
from engine.table import (
    absence,
    draft,
    finish,
    latecomers,
    public_lobby,
    seats,
    split,
    start,
    timers,
    turns,
)
from engine.table import actions as do
from engine.table.events import Closing, Event, TimerChanged
from engine.table.game import begin, play_on
from engine.table.refusals import Refusal, Why
from engine.table.state import Contact, Game, Halt, Lobby, Moment, Split, Stage, Table


def step(
    table: Table,
    action: do.Action,
    now: int,
    rng: Random,
    expects: do.Precondition | None = None,
    contact: Contact | None = None,
) -> tuple[Table, list[Event]]:
    if expects is not None:
        _check(table, action, expects)
    moment = Moment(now, rng, contact or Contact())
    after = play_on(seats.seat_the_waiting(_apply(table, action, moment), moment), moment)
    after = latecomers.only_those_waiting(after)
    if after != table and not isinstance(action, do.Tick | do.Reached):
        after = replace(after, active_at=now)
    return after, moment.events


def _check(table: Table, action: do.Action, expects: do.Precondition) -> None:
    stage = table.stage
    if expects.game is not None and (stage is None or stage.id != expects.game):
        raise Refusal(Why.STALE)
    if isinstance(stage, Game):
        first = stage.prompt.number
        if isinstance(action, do.Wish | do.Delegate) and stage.round.is_drafting:
            first -= takes_so_far(stage.round)  # A wish means the same all through its draft.
        if expects.prompt is not None and not first <= expects.prompt <= stage.prompt.number:
            raise Refusal(Why.STALE)
        # Leaving or pausing means the same in any turn, but a move does not.
        is_move = isinstance(action, do.Pick | do.TakeRow | do.Skip)
        if is_move and expects.typed_at is not None and expects.typed_at < stage.prompt.opened_at:
            raise Refusal(Why.STALE)
        # A pick that was meant for the last round must not become a take in the next.
        drafted_from = table.last_round.ended_at if table.last_round else 0
        if isinstance(action, do.Wish) and (expects.typed_at or drafted_from) < drafted_from:
            raise Refusal(Why.STALE)


def _apply(table: Table, action: do.Action, moment: Moment) -> Table:
    match action:
        case do.Open(host, options, reachable=reachable, set_deal=do.SetDeal(dealt, at)):
            if not reachable:
                raise Refusal(Why.NO_PRIVATE_CHAT)
            table = seats.open_lobby(table, host, options, moment, reachable=True)
            lobby = _ready(_lobby(table), do.Begin(do.Actor(host), rivals=daily.RIVALS))
            return begin(table, lobby, moment, at, dealt)
        case do.Open(host, options, changes, reachable, rematch):
            options = _changed(options, changes)
            table = seats.open_lobby(table, host, options, moment, reachable=reachable)
            if rematch:
                table = replace(table, stage=seats.seat_last_computers(table, _lobby(table)))
            return replace(table, stage=_timed(_lobby(table), changes, moment))
        case do.Join(player, reachable, now):
            stage = table.stage
            if now and isinstance(stage, Game | Split) and player not in seats.players_at(stage):
                table = latecomers.ask(table, player)
            return seats.join(table, player, moment, reachable=reachable)
        case do.Gather(player, options):
            return public_lobby.gather(table, player, options, moment)
        case do.Arrive(player):
            return seats.arrive(table, player, moment)
        case do.Leave(player, for_good):
            return seats.leave(table, player, moment, for_good=for_good)
        case do.Return(player):
            return seats.undo_leaving(table, _game(table), player, moment)
        case do.StepOut(player):
            return replace(table, stage=absence.step_out(_game(table), player, moment))
        case do.Finish(player, agrees):
            return replace(table, stage=finish.vote(_game(table), player, moment, agrees=agrees))
        case do.Block(player):
            return seats.block(table, player, moment)
        case do.Pick(player, card):
            return replace(table, stage=turns.pick(_game(table), player, card))
        case do.TakeRow(player, row):
            return replace(table, stage=turns.take_row(_game(table), player, row, moment))
        case do.Wish():
            return replace(table, stage=draft.wish(_game(table), action))
        case do.Delegate(player):
            return replace(table, stage=draft.delegate(_game(table), player))
        case do.Say(player, phrase):
            return replace(table, stage=turns.say(_game(table), player, phrase))
        case do.TakeHint(player):
            return replace(table, stage=_game(table).with_seat(player, was_hinted=True))
        case do.Abandon(why):
            return seats.close(table, why, moment)
        case do.DealIn(game, options, players, began_at):
            table = replace(seats.close(table, Closing.EXPIRED, moment), last_id=game)
            return begin(table, Lobby(game, options, None, players), moment, began_at)
        case do.HeardFromParts():
            return split.hear(table, action, moment)
        case do.Reached():
            return timers.reached(table, action, moment)
        case do.Tick():
            return timers.tick(table, action, moment)
        case _:
            return _apply_as_host(table, action, moment)


def _apply_as_host(table: Table, action: do.HostAction, moment: Moment) -> Table:
    stage = table.stage
    if stage is None:
        raise Refusal(Why.NO_GAME)
    if isinstance(action, do.Begin) and _waits_alone(stage, action.by):
        return public_lobby.deal(table, moment)
    check_is_host(stage, action.by)
    match action:
        case do.Skip() | do.Pause() | do.Resume() if isinstance(stage, Split):
            stage = split.control(stage, action, moment)
        case do.SetOptions(changes=changes) if changes and not isinstance(stage, Lobby):
            stage = _retimed(stage, changes, moment)
        case do.SetOptions(changes=changes):
            lobby = replace(_lobby(table), options=_changed(stage.options, changes))
            return seats.unseat_the_surplus(table, _timed(lobby, changes, moment), moment)
        case do.AddComputer(level=level, computers=computers):
            lobby = _lobby(table)
            if computers not in (None, sum(not is_person(player) for player in lobby.players)):
                raise Refusal(Why.STALE)
            stage = seats.add_computer(lobby, level)
        case do.Begin():
            return start.deal(table, _ready(_lobby(table), action), moment)
        case do.Kick(by, player) if player == by.player:
            return seats.leave(table, player, moment)
        case do.Kick(by, player):
            return seats.kick(table, player, by.player, moment)
        case do.HandOver(player=player):
            stage = seats.hand_over(stage, player, moment)
        case do.Skip():
            if _game(table).halt:
                raise Refusal(Why.PAUSED)
            if stage.options.timer is not None:
                raise Refusal(Why.TIMER_RUNNING)
            stage = absence.time_out(_game(table), moment)
        case do.Pause(by):
            if _game(table).halt is Halt.BY_HOST:
                raise Refusal(Why.PAUSED)
            stage = absence.pause(_game(table), Halt.BY_HOST, moment, by.player)
        case do.Resume():
            if not _game(table).halt:
                raise Refusal(Why.NOT_PAUSED)
            if _game(table).halt is Halt.ALL_AWAY:
                raise Refusal(Why.ALL_AWAY)
            stage = absence.resume(_game(table), moment)
        case do.Stop(by):
            return seats.close(table, Closing.STOPPED, moment, by.player)
    return replace(table, stage=stage)


def check_is_host(stage: Stage, by: do.Actor) -> None:
    if not by.is_admin and (stage.host is None or by.player != stage.host):
        is_hostless = stage.hostless if isinstance(stage, Lobby) else stage.host is None
        raise Refusal(Why.NO_HOST if is_hostless else Why.NOT_HOST)


def _waits_alone(stage: Stage, by: do.Actor) -> bool:
    return isinstance(stage, Lobby) and stage.hostless and stage.players == (by.player,)


def _ready(lobby: Lobby, action: do.Begin) -> Lobby:
    if action.rivals and len(lobby.players) == 1:
        for _ in range(RIVALS_WHEN_ALONE):
            lobby = seats.add_computer(lobby, action.rivals)
    elif level := action.rivals:
        players = (
            p if is_person(p) else computer_player(level, number_of(p)) for p in lobby.players
        )
        lobby = replace(lobby, players=tuple(players))
    return replace(lobby, options=_changed(lobby.options, action.changes))


def _retimed(stage: Game | Split, changes: Changes, moment: Moment) -> Game | Split:
    if set(changes) != {"timer"}:
        raise Refusal(Why.ONLY_THE_TIMER)
    if (options := changed(stage.options, changes)) == stage.options:
        return stage
    moment.tell(TimerChanged(options.timer))
    if isinstance(stage, Split):
        return split.retime(replace(stage, options=options), moment)
    return timers.retime(replace(stage, options=options), moment.now)


def _timed(lobby: Lobby, changes: Changes, moment: Moment) -> Lobby:
    if "start" not in changes:
        return lobby
    return start.with_start(lobby, int(changes["start"] or 0) or None, moment.now)


def _changed(options: Options, changes: Changes) -> Options:
    if contradicts_itself(changes):
        raise Refusal(Why.ROUNDS_HAVE_NO_LIMIT)
    if drafts_from_all(changes):
        raise Refusal(Why.DRAFT_NEEDS_ADVANCED)
    return changed(options, changes)


def _lobby(table: Table) -> Lobby:
    if not isinstance(table.stage, Lobby):
        raise Refusal(Why.ALREADY_BEGUN)
    return table.stage


def _game(table: Table) -> Game:
    if not isinstance(table.stage, Game):
        raise Refusal(Why.NOT_BEGUN if isinstance(table.stage, Lobby) else Why.NO_GAME)
    return table.stage
