"""Players who miss a move, go away, come back or leave, and the pauses that follow."""

from msgspec.structs import replace

from engine.players import PlayerId, is_person
from engine.table import turns
from engine.table.events import (
    BackInReach,
    CameBack,
    CutOff,
    Departed,
    Dropped,
    HostChanged,
    Paused,
    Resumed,
    Stalled,
    WentAway,
)
from engine.table.progress import move_on
from engine.table.refusals import Refusal, Why
from engine.table.state import Game, Halt, Moment, Presence, Seat

MISSES_UNTIL_AWAY = 2
# With the computer playing for all but one, a round can be over in a moment.
SHORTEST_ROUND_MISSED = 5 * 60


def time_out(game: Game, moment: Moment, *, excused: bool = False) -> Game:
    """Stop waiting: the computer moves for everyone awaited.

    It is a miss for those who knew, unless they are `excused` because their move may lie unread.
    """
    awaited = [s for s in game.dealt_in if s.player in game.awaited and is_person(s.player)]
    unasked = [seat.player for seat in awaited if seat.player in moment.contact.unasked]
    if unasked and _people(game, Presence.HERE) == unasked:
        return stall(game, moment)
    for seat in awaited:
        if seat.player in unasked:
            moment.tell(CutOff(seat.player))
            game = game.with_seat(seat.player, presence=Presence.CUT_OFF)
        # The row for a card that they did not pick is the same miss.
        elif not seat.stood_in and not excused:
            game = game.with_seat(seat.player, misses=seat.misses + 1)
            if seat.misses + 1 >= MISSES_UNTIL_AWAY:
                game = go_away(game, seat.player, moment)
    return move_on(game, moment)


def stall(game: Game, moment: Moment) -> Game:
    """Nobody can be reached, so nobody is played for. The first delivery ends the pause."""
    for player in _people(game, Presence.HERE):
        game = game.with_seat(player, presence=Presence.CUT_OFF)
    return pause(game, Halt.ALL_AWAY, moment)


def step_out(game: Game, player: PlayerId, moment: Moment) -> Game:
    if game.contender(player) is None:
        raise Refusal(Why.NOT_PLAYING)
    if game.round.is_drafting:
        raise Refusal(Why.DRAFTING)
    return go_away(game, player, moment, by_choice=True)


def go_away(game: Game, player: PlayerId, moment: Moment, *, by_choice: bool = False) -> Game:
    seat = game.contender(player)
    if seat is None or seat.presence is Presence.AWAY:
        return game
    moment.tell(WentAway(player, by_choice))
    return game.with_seat(player, presence=Presence.AWAY)


def come_back(game: Game, player: PlayerId, moment: Moment) -> Game:
    seat = game.contender(player)
    if seat is None or seat.presence is Presence.HERE:
        return game
    if seat.presence is Presence.AWAY:
        moment.tell(CameBack(player))
    elif game.halt is not Halt.ALL_AWAY:
        moment.tell(BackInReach(player))
    if game.halt is not Halt.ALL_AWAY:
        return _here(game, player)
    # All may have been kept away by the same thing, so the first one back gets no head start.
    for other in (*_people(game, Presence.AWAY), *_people(game, Presence.CUT_OFF)):
        if other == player or other not in moment.contact.blocked:
            game = _here(game, other)
    return resume(game, moment)


def undo_leaving(game: Game, player: PlayerId, moment: Moment) -> Game:
    """The computer's moves stand."""
    seat = game.seat_of(player)
    if seat is None or player in game.barred:
        raise Refusal(Why.NOT_PLAYING)
    if not seat.has_left:
        return game
    if not seat.may_return:
        raise Refusal(Why.TOO_LATE_TO_RETURN)
    if player in moment.contact.blocked:
        raise Refusal(Why.NO_PRIVATE_CHAT)
    game = game.with_seat(player, presence=Presence.AWAY, may_return=False, has_returned=True)
    game = come_back(game, player, moment)
    if seat.left_as_host:
        moment.tell(HostChanged(player))
        return replace(game, host=player)
    return game


def has_missed_the_round(game: Game, seat: Seat, now: int) -> bool:
    return seat.away_since_deal and now >= game.dealt_at + SHORTEST_ROUND_MISSED


def depart(game: Game, how: Departed | Dropped, moment: Moment) -> Game:
    """A pick they had made stands. Someone already out keeps their place in the standings."""
    player = how.player
    if game.contender(player):
        moment.tell(how)
        game = game.with_seat(player, presence=Presence.LEFT)
    heir = next((seat.player for seat in game.contenders if is_person(seat.player)), None)
    if game.host == player and heir is not None:
        if len(game.contenders) > 1:
            moment.tell(HostChanged(heir))
        game = replace(game, host=heir)
    return game


def pause(game: Game, halt: Halt, moment: Moment, by: PlayerId | None = None) -> Game:
    all_away = halt is Halt.ALL_AWAY
    if game.halt is not halt:
        is_stalled = all_away and _people(game, Presence.CUT_OFF)
        moment.tell(Stalled() if is_stalled else Paused(all_away, by))
    return replace(game, halt=halt, prompt=replace(game.prompt, deadline=None, remind_at=None))


def resume(game: Game, moment: Moment) -> Game:
    moment.tell(Resumed())
    return turns.restart_timer(
        replace(game, halt=None, prompt=replace(game.prompt, late_by=0)), moment.now
    )


def _here(game: Game, player: PlayerId) -> Game:
    return game.with_seat(player, presence=Presence.HERE, misses=0, away_since_deal=False)


def _people(game: Game, presence: Presence) -> list[PlayerId]:
    return [s.player for s in game.contenders if is_person(s.player) and s.presence is presence]
