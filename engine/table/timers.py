"""What the passing of time does to a table.

A table has one deadline. It is put off for whoever needs that most: someone whose question came
late, or whose move may be waiting to be read. The others lose nothing by the extra time.
"""

from msgspec.structs import replace

from engine.players import is_person
from engine.table import absence, public_lobby, seats, start, turns
from engine.table.actions import Reached, Tick, Trouble
from engine.table.events import Closing, Reminded
from engine.table.state import Contact, Game, Lobby, Moment, Presence, Prompt, Table

LOBBY_LASTS = 30 * 60
IDLE_GAME_LASTS = 7 * 24 * 3600
PAUSED_GAME_LASTS = 90 * 24 * 3600
# How long a question that cannot be delivered holds a table up, unless the timer is longer.
PATIENCE = 10 * 60
# A deadline that is reached later than this shows that the bot was down.
LATE = 10
# Each reprieve is twice the last, and they run out, so that chronic trouble stops no game.
FIRST_REPRIEVE = 30
MOST_REPRIEVES = 5


def next_due(table: Table, contact: Contact) -> int | None:
    """When `tick` next has something to do, or None if it never will."""
    match table.stage:
        case Lobby() as lobby:
            idle_at = table.active_at + max(LOBBY_LASTS, lobby.options.timer or 0)
            return lobby.remind_at or lobby.deals_at or lobby.closes_at or idle_at
        case Game(prompt=prompt) as game:
            idle_at = table.active_at + (PAUSED_GAME_LASTS if game.halt else IDLE_GAME_LASTS)
            return prompt.remind_at or waits_until(game, contact) or idle_at
    return None


def waits_until(game: Game, contact: Contact) -> int | None:
    """When the computer moves for whoever has not."""
    deadline = game.prompt.deadline
    if deadline is None or contact.unasked.isdisjoint(game.awaited):
        return deadline
    return deadline + max(0, PATIENCE - (game.time_allowed or 0))


def tick(table: Table, passing: Tick, moment: Moment) -> Table:
    due = next_due(table, moment.contact)
    if due is None or moment.now < due:
        return table
    game = table.stage
    if isinstance(game, Lobby) and game.deals_at and passing.maintenance is not None:
        if moment.now < game.deals_at:  # No reminder of a start that may not come.
            return replace(table, stage=replace(game, remind_at=None))
        return seats.close(table, Closing.MAINTENANCE, moment, notice=passing.maintenance)
    if isinstance(game, Lobby) and game.hostless:
        return replace(public_lobby.time_is_up(table, game, moment), active_at=moment.now)
    if isinstance(game, Lobby) and game.deals_at:
        table = start.time_has_come(table, game, game.deals_at, moment)
        return replace(table, active_at=moment.now)
    if not isinstance(game, Game) or (end := waits_until(game, moment.contact)) is None:
        return seats.close(table, Closing.EXPIRED, moment)
    if moment.now < end:
        return replace(table, stage=_remind(game, moment))
    # Counted as activity, so that a pause which follows is kept for its full time.
    return replace(
        table, stage=_time_is_up(game, end, passing.trouble, moment), active_at=moment.now
    )


def reached(table: Table, delivery: Reached, moment: Moment) -> Table:
    game = table.stage
    seat = game.contender(delivery.player) if isinstance(game, Game) else None
    if isinstance(game, Game) and seat and seat.presence is Presence.CUT_OFF:
        table = replace(table, stage=absence.come_back(game, seat.player, moment))
    return with_time_for(table, delivery, moment.now)


def with_time_for(table: Table, delivery: Reached, now: int) -> Table:
    """A player's time starts when their question reaches them."""
    game = table.stage
    if not isinstance(game, Game) or (deadline := game.prompt.deadline) is None:
        return table
    seat, prompt = game.contender(delivery.player), game.prompt
    if not seat or not (seat.player in game.awaited or seat.presence is Presence.CUT_OFF):
        return table
    afresh = turns.restart_timer(game, now).prompt
    if prompt.number == delivery.question and (afresh.deadline or 0) > deadline:
        prompt = replace(afresh, late_by=prompt.late_by + (afresh.deadline or 0) - deadline)
    elif prompt.number == delivery.reminder and now > deadline:
        prompt = replace(afresh, remind_at=None)
    elif prompt.number == delivery.reminder:
        prompt = replace(prompt, deadline=max(deadline, now + (game.options.timer or 0) // 3))
    return replace(table, stage=replace(game, prompt=prompt))


def retime(game: Game, now: int) -> Game:
    """The question that is open gets the whole of the new timer."""
    game = replace(game, prompt=Prompt(game.prompt.number, game.prompt.opened_at), was_retimed=True)
    return game if game.halt else turns.restart_timer(game, now)


def _time_is_up(game: Game, end: int, trouble: Trouble | None, moment: Moment) -> Game:
    reprieves, people = game.prompt.reprieves, set(filter(is_person, game.awaited))
    has_run_out = reprieves >= MOST_REPRIEVES
    if trouble is Trouble.OUTAGE and people & moment.contact.unasked:
        return absence.stall(game, moment)
    is_late = moment.now > end + LATE * 2**reprieves
    could_have_moved = trouble and people - moment.contact.unasked
    if has_run_out or not people or not (is_late or could_have_moved):
        return absence.time_out(game, moment, excused=bool(is_late or could_have_moved))
    deadline = moment.now + FIRST_REPRIEVE * 2**reprieves
    prompt = replace(game.prompt, deadline=deadline, reprieves=reprieves + 1)
    return _remind(replace(game, prompt=prompt), moment)


def _remind(game: Game, moment: Moment) -> Game:
    asked = (p for p in game.awaited if is_person(p) and p not in moment.contact.unasked)
    moment.tell(Reminded(tuple(asked), game.id, game.prompt.number))
    return replace(game, prompt=replace(game.prompt, remind_at=None))
