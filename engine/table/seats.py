"""Opening and closing a table, and who sits at it."""

from msgspec.structs import replace

from engine.cards import FEWEST_PLAYERS, MOST_PLAYERS
from engine.computer.position import Level
from engine.options import Options
from engine.players import PlayerId, computer_player, is_person, number_of
from engine.table import absence, split
from engine.table.endings import standings
from engine.table.events import (
    Closed,
    Closing,
    Departed,
    Forfeited,
    HostChanged,
    LobbyOpened,
    Overflowed,
    Score,
    Seated,
    SeatLapsed,
    Unfinished,
    Unseated,
)
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Halt, Lobby, Moment, Presence, Removal, Split, Stage, Table
from engine.table.views import scores_of

# After this long, someone who asked for a seat in the next game has probably moved on.
NEXT_UP_LASTS = 24 * 3600
MOST_WAITING = 40
DESERTED_SECONDS = 30 * 60
DESERTED_TIMERS = 10


def players_at(stage: Stage) -> tuple[PlayerId, ...]:
    """Those of a split game sit at its parts."""
    if not isinstance(stage, Game):
        return stage.players if isinstance(stage, Lobby) else ()
    return tuple(seat.player for seat in stage.contenders)


def is_all_away(table: Table) -> bool:
    return isinstance(table.stage, Game) and table.stage.halt is Halt.ALL_AWAY


def is_deserted(table: Table, now: int) -> bool:
    """Such a game gives way to a new one, so last night's cannot lock a group out for a week."""
    game = table.stage
    if not isinstance(game, Game) or game.halt is not Halt.ALL_AWAY:
        return False
    patience = max(DESERTED_SECONDS, DESERTED_TIMERS * (game.options.timer or 0))
    return now >= table.active_at + patience


def open_lobby(
    table: Table, host: PlayerId | None, options: Options, moment: Moment, *, reachable: bool
) -> Table:
    idle = moment.now - table.active_at
    if is_deserted(table, moment.now):
        table = close(table, Closing.EXPIRED, moment)
    if table.stage is not None:
        raise Refusal(Why.GAME_IN_PROGRESS)
    waiting = table.next_up if idle < NEXT_UP_LASTS else ()
    for player in () if waiting else _without(table.next_up, host):
        moment.tell(SeatLapsed(player))
    # Drawn from the clock, so that a button stays stale even after its table has expired.
    game_id = max(moment.now, table.last_id + 1)
    moment.tell(LobbyOpened(game_id))
    lobby = Lobby(game_id, options, host)
    table = replace(table, stage=lobby, last_id=game_id, expected=(), next_up=())
    if host is not None:
        table = join(table, host, moment, reachable=reachable)
    return seat_the_waiting(replace(table, next_up=_without(waiting, host)), moment)


def close(
    table: Table, why: Closing, moment: Moment, by: PlayerId | None = None, notice: str = ""
) -> Table:
    stage = table.stage
    if stage is None:
        return table
    if isinstance(stage, Split):
        return replace(table, stage=split.close(stage, why, by, moment))
    told, scores = players_at(stage), tuple[Score, ...]()
    if isinstance(stage, Game):  # Those who are out are still waiting to hear who wins.
        told = tuple(seat.player for seat in stage.seats if not seat.has_left)
        table = replace(table, last_computers=stage.computers)
        scores = scores_of(stage) if why is Closing.STOPPED else ()
        moment.tell(Unfinished(stage.id, standings(stage), why, by, stage.began_at))
    moment.tell(Closed(why, told, scores, notice))
    return replace(table, stage=None, expected=(), active_at=moment.now)


def join(table: Table, player: PlayerId, moment: Moment, *, reachable: bool = True) -> Table:
    """Take a seat if there is one, or else a place on the waiting list."""
    stage = table.stage
    if stage is None:
        raise Refusal(Why.NO_GAME)
    if player in stage.barred:
        raise Refusal(Why.BARRED)
    if player in (*players_at(stage), *table.next_up):
        return table
    if len(table.next_up) >= MOST_WAITING:
        raise Refusal(Why.WAITING_LIST_FULL)
    if not reachable:
        return _expect(table, player)
    if isinstance(stage, Lobby) and len(stage.players) == stage.most_players and not table.next_up:
        moment.tell(Overflowed(stage.id))
    expected, next_up = _without(table.expected, player), (*table.next_up, player)
    return seat_the_waiting(replace(table, expected=expected, next_up=next_up), moment)


def seat_the_waiting(table: Table, moment: Moment) -> Table:
    lobby = table.stage
    if not isinstance(lobby, Lobby) or not table.next_up:
        return table
    free = lobby.most_players - len(lobby.players)
    for player in table.next_up[:free]:
        moment.tell(Seated(player))
        host = None if lobby.hostless else lobby.host or player
        lobby = replace(lobby, players=(*lobby.players, player), host=host)
    return replace(table, stage=lobby, next_up=table.next_up[free:])


def unseat_the_surplus(table: Table, lobby: Lobby, moment: Moment) -> Table:
    """When it has fewer seats, computers go first. Then the latest to sit down wait for one."""
    computers = [player for player in lobby.players if not is_person(player)]
    room = min(
        lobby.options.table_size - 1, lobby.most_players - len(lobby.players) + len(computers)
    )
    lobby = replace(
        lobby, players=tuple(p for p in lobby.players if p not in computers[max(room, 0) :])
    )
    guests = [player for player in lobby.players if is_person(player) and player != lobby.host]
    surplus = guests[len(guests) - max(0, len(lobby.players) - lobby.most_players) :]
    if len(surplus) + len(table.next_up) > MOST_WAITING:
        raise Refusal(Why.WAITING_LIST_FULL)
    for player in surplus:
        moment.tell(Unseated(player))
    lobby = replace(lobby, players=tuple(p for p in lobby.players if p not in surplus))
    return replace(table, stage=lobby, next_up=(*surplus, *table.next_up))


def undo_leaving(table: Table, game: Game, player: PlayerId, moment: Moment) -> Table:
    stage = absence.undo_leaving(game, player, moment)
    waiting = _without(table.next_up, player) if stage != game else table.next_up
    return replace(table, stage=stage, next_up=waiting)


def arrive(table: Table, player: PlayerId, moment: Moment) -> Table:
    if table.stage is not None and player in table.expected and len(table.next_up) < MOST_WAITING:
        return join(table, player, moment)
    if isinstance(table.stage, Game):
        return replace(table, stage=absence.come_back(table.stage, player, moment))
    return table


def block(table: Table, player: PlayerId, moment: Moment) -> Table:
    if player in table.next_up:
        table = _expect(replace(table, next_up=_without(table.next_up, player)), player)
    match table.stage:
        case Game() as game:
            return replace(table, stage=absence.go_away(game, player, moment))
        case Lobby() as lobby if player in lobby.players:
            lobby = replace(lobby, players=_without(lobby.players, player))
            return _expect(replace(table, stage=lobby), player)
    return table


def leave(
    table: Table,
    player: PlayerId,
    moment: Moment,
    *,
    kicked: bool = False,
    for_good: bool = False,
    by: PlayerId | None = None,
) -> Table:
    stage = table.stage
    is_final = kicked or for_good
    seat = stage.seat_of(player) if isinstance(stage, Game) else None
    known = (
        *table.expected,
        *table.next_up,
        *((stage.host, *_taking_part(stage)) if stage else ()),
    )
    if player not in known and not (is_final and seat and seat.may_return):
        raise Refusal(Why.NO_SUCH_PLAYER if kicked else Why.NOT_PLAYING)
    table = replace(
        table, expected=_without(table.expected, player), next_up=_without(table.next_up, player)
    )
    if stage is None:
        return table
    if kicked and is_person(player):
        stage = replace(stage, barred=(*stage.barred, player))
    if isinstance(stage, Game):
        if kicked and seat and seat.may_return:
            moment.tell(Departed(player, kicked))
        if seat and (is_final or stage.contender(player)):
            stage = stage.with_seat(
                player, may_return=not is_final, left_as_host=stage.host == player
            )
        return replace(table, stage=absence.depart(stage, Departed(player, kicked), moment))
    if isinstance(stage, Split):
        return replace(table, stage=split.depart(stage, player, moment, kicked=kicked, by=by))
    return _leave_lobby(table, stage, player, moment, kicked=kicked)


def kick(table: Table, player: PlayerId, by: PlayerId | None, moment: Moment) -> Table:
    """So that it is no way to a win. Someone who is out keeps their place, and is only barred."""
    game = table.stage
    seats = {seat.player: seat for seat in game.seats} if isinstance(game, Game) else {}
    if not isinstance(game, Game) or player not in seats or seats[player].has_left:
        return leave(table, player, moment, kicked=True, by=by)
    seat, kicker = seats[player], seats.get(by or 0)
    if game.contender(player) is None:
        if player in game.barred:
            raise Refusal(Why.NO_SUCH_PLAYER)
        moment.tell(Departed(player, kicked=True))
        game = absence.depart(game, Departed(player, kicked=True), moment)
        barred = replace(game, barred=(*game.barred, player))
        return replace(table, stage=barred, next_up=_without(table.next_up, player))
    gains = kicker is not None and kicker.total > seat.total
    # A host who can skip, or has changed the timer, can make two misses in a moment.
    can_hurry = game.options.timer is None or game.was_retimed
    was_skipped = can_hurry and seat.misses >= absence.MISSES_UNTIL_AWAY
    if seat.presence is Presence.AWAY and not (gains and was_skipped):
        game = game.with_seat(player, removal=Removal.KICKED_WHILE_AWAY)
        return leave(replace(table, stage=game), player, moment, kicked=True)
    game = game.with_seat(player, removal=Removal.KICKED)
    table = leave(replace(table, stage=game), player, moment, kicked=True)
    assert isinstance(table.stage, Game)
    if len(table.stage.contenders) < FEWEST_PLAYERS:
        return close(table, Closing.STOPPED, moment, by if kicker else None)
    if kicker and gains and not kicker.forfeits:
        moment.tell(Forfeited(kicker.player))
        return replace(table, stage=table.stage.with_seat(kicker.player, forfeits=True))
    return table


def add_computer(lobby: Lobby, level: Level) -> Lobby:
    taken = {number_of(player) for player in lobby.players if not is_person(player)}
    if len(lobby.players) >= lobby.most_players:
        raise Refusal(Why.TABLE_FULL)
    if len(taken) >= lobby.options.table_size - 1:
        raise Refusal(Why.TOO_MANY_COMPUTERS)
    number = min(set(range(1, MOST_PLAYERS + 1)) - taken)
    return replace(lobby, players=(*lobby.players, computer_player(level, number)))


def seat_last_computers(table: Table, lobby: Lobby) -> Lobby:
    """For a rematch. They leave room for the people of the last game."""
    last = table.result.standings if table.result else ()
    returning = [each.player for each in last if is_person(each.player) and not each.left]
    returning += [p for part in table.last_parts for p in part.players if is_person(p)]
    free = lobby.most_players - len({*lobby.players, *table.expected, *returning})
    kept = max(0, min(free, lobby.options.table_size - 1))
    return replace(lobby, players=(*lobby.players, *table.last_computers[:kept]))


def hand_over(stage: Stage, player: PlayerId, moment: Moment) -> Stage:
    if player not in _taking_part(stage) or not is_person(player):
        raise Refusal(Why.NO_SUCH_PLAYER)
    if player != stage.host:
        moment.tell(HostChanged(player))
    return replace(stage, host=player)


def _leave_lobby(
    table: Table, lobby: Lobby, player: PlayerId, moment: Moment, *, kicked: bool
) -> Table:
    if player in lobby.players and is_person(player):
        moment.tell(Departed(player, kicked, from_lobby=True))
    lobby = replace(lobby, players=_without(lobby.players, player))
    if lobby.players if lobby.hostless else lobby.host != player:
        return replace(table, stage=lobby)
    heir = next(filter(is_person, (*lobby.players, *table.next_up, *table.expected)), None)
    if heir is None:
        return close(replace(table, stage=lobby), Closing.EMPTY, moment)
    moment.tell(HostChanged(heir))
    return replace(table, stage=replace(lobby, host=heir))


def _taking_part(stage: Stage) -> tuple[PlayerId, ...]:
    return stage.playing if isinstance(stage, Split) else players_at(stage)


def _expect(table: Table, player: PlayerId) -> Table:
    if player in table.expected:
        return table
    # Only the latest are kept, so people who never arrive cannot fill the list.
    return replace(table, expected=(*table.expected, player)[-MOST_WAITING:])


def _without(players: tuple[PlayerId, ...], player: PlayerId | None) -> tuple[PlayerId, ...]:
    return tuple(other for other in players if other != player)
