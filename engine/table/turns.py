"""One turn: secret picks, the reveal, any choices of a row, and the placing."""

from msgspec.structs import replace

from engine.cards import ROW_COUNT, Card
from engine.computer.players import choose
from engine.computer.position import Level
from engine.players import PlayerId, is_person, level_of
from engine.round import Progress, Turn, play_turn, progress
from engine.table.events import Phrase, Play, Remark, RoundDealt, RowAwaited, Take, TurnPlayed
from engine.table.refusals import Refusal, Why
from engine.table.state import Ask, Game, Moment, Presence, Prompt, Question
from engine.table.views import position_of, revealed_cards

# With less time than this, a reminder would arrive too late to help.
SHORTEST_REMINDED_TIMER = 10


def pick(game: Game, player: PlayerId, card: Card) -> Game:
    check_may_move(game, player)
    if game.question.ask is not Ask.CARD:
        raise Refusal(Why.CARDS_REVEALED if game.chooser else Why.DRAFTING)
    if card not in game.hand_of(player):
        raise Refusal(Why.NOT_IN_HAND)
    return game.with_seat(player, pick=card, misses=0, stood_in=False)


def take_row(game: Game, player: PlayerId, row: int, moment: Moment) -> Game:
    check_may_move(game, player)
    if game.chooser != player:
        raise Refusal(Why.NO_ROW_TO_CHOOSE)
    if row not in range(ROW_COUNT):
        raise Refusal(Why.NO_SUCH_ROW)
    position = position_of(game, player)
    if row not in position.placing.choices(position.revealed[0], position.rows):
        raise Refusal(Why.NOT_THAT_ROW)
    return _choose(game.with_seat(player, misses=0), row, moment)


def say(game: Game, player: PlayerId, phrase: Phrase) -> Game:
    """Those who are out may speak too."""
    is_here = any(seat.player == player and not seat.has_left for seat in game.seats)
    if not is_here or player in game.barred:
        raise Refusal(Why.NOT_PLAYING)
    remark = Remark(player, phrase)
    if remark in game.remarks:
        return game
    if any(earlier.player == player for earlier in game.remarks):
        raise Refusal(Why.ALREADY_SAID)
    return replace(game, remarks=(*game.remarks, remark))


def next_step(game: Game, moment: Moment) -> Game:
    """The reveal, or one choice of a row."""
    if (chooser := game.chooser) is None:
        return _reveal(game, moment)
    if not is_person(chooser):
        return _choose(game, instant_move(game, chooser, moment), moment)
    position, game = position_of(game, chooser), _noting_absence(game, chooser)
    question = replace(game.question, missed_by=(*game.question.missed_by, chooser))
    row = position.placing.default_row(position.revealed[0], position.rows)
    return _choose(replace(game, question=question), row, moment)


def open_play(game: Game, moment: Moment) -> Game:
    """The hands are complete, and the first turn begins."""
    round_, players = game.round, tuple(seat.player for seat in game.dealt_in)
    drafted = round_.hands if round_.rules.draft else ()
    moment.tell(RoundDealt(game.round_number, players, round_.rows, game.options, drafted))
    return ask_anew(replace(game, question=Question()), moment)


def ask_anew(game: Game, moment: Moment) -> Game:
    return restart_timer(
        replace(game, prompt=Prompt(game.prompt.number + 1, moment.now)), moment.now
    )


def restart_timer(game: Game, now: int) -> Game:
    timer, allowed = game.options.timer, game.time_allowed
    if timer is None or allowed is None:
        return game
    deadline = now + allowed
    remind_at = deadline - timer // 3 if timer >= SHORTEST_REMINDED_TIMER else None
    return replace(game, prompt=replace(game.prompt, deadline=deadline, remind_at=remind_at))


def check_may_move(game: Game, player: PlayerId) -> None:
    if game.contender(player) is None:
        raise Refusal(Why.NOT_PLAYING)
    if game.halt:
        raise Refusal(Why.PAUSED)


def instant_move(game: Game, player: PlayerId, moment: Moment) -> int:
    level = Level.EASY if level_of(player) is Level.EASY else Level.NORMAL
    return choose(position_of(game, player), level, moment.rng.getrandbits(32))


def _reveal(game: Game, moment: Moment) -> Game:
    for seat, hand in zip(game.dealt_in, game.round.hands, strict=True):
        if seat.pick is None and len(hand) == 1:
            game = game.with_seat(seat.player, pick=hand[0])
        elif seat.pick is None:
            card = instant_move(game, seat.player, moment)
            game = game.with_seat(seat.player, pick=card, stood_in=is_person(seat.player))
            game = _noting_absence(game, seat.player)
    return _place_cards(game, moment)


def _noting_absence(game: Game, player: PlayerId) -> Game:
    """Of someone for whom a move is made."""
    seat = game.contender(player)
    if seat and seat.presence is not Presence.AWAY:
        return game
    return replace(game, question=replace(game.question, absent=(*game.question.absent, player)))


def _choose(game: Game, row: int, moment: Moment) -> Game:
    question = replace(game.question, choices=(*game.question.choices, row))
    return _place_cards(replace(game, question=question), moment)


def _ask_for_a_row(game: Game, so_far: Progress, chooser: PlayerId, moment: Moment) -> Game:
    question = replace(game.question, ask=Ask.ROW, player=chooser)
    game = ask_anew(replace(game, question=question), moment)
    # A computer chooses within moments, so only the wait for a person is worth a message.
    if any(map(is_person, game.awaited)):
        cards, placing = revealed_cards(game), game.round.rules.placing
        rows = so_far.rows if so_far.placements else ()
        is_tie = bool(placing.fits(cards[0][1], so_far.rows))
        moment.tell(
            RowAwaited(
                game.round_number, game.turn_number, cards, rows, is_tie, placing.misfit_side
            )
        )
    return game


def _place_cards(game: Game, moment: Moment) -> Game:
    """As far as the choices so far allow."""
    seats, turn_number = game.dealt_in, game.turn_number
    stood_in = tuple(hand for hand, seat in enumerate(seats) if seat.stood_in)
    turn = Turn(game.picks, game.question.choices, stood_in)
    if (so_far := progress(game.round, turn)).chooser is not None:
        return _ask_for_a_row(game, so_far, seats[so_far.chooser].player, moment)
    round_, placements = play_turn(game.round, turn)
    plays = []
    for hand, placement in placements.items():
        seat = seats[hand]
        total = seat.total + placement.ducks
        missed = seat.player in game.question.missed_by
        play = Play(seat.player, placement, total, seat.stood_in, seat.has_left, missed)
        plays.append(replace(play, was_absent=seat.player in game.question.absent))
        game = game.with_seat(seat.player, total=total, pick=None, stood_in=False)
        take = Take(seat.player, placement.ducks)
        game = replace(
            game,
            worst_of_round=_worse(game.worst_of_round, take),
            worst_of_game=_worse(game.worst_of_game, take),
        )
    moment.tell(
        TurnPlayed(
            game.round_number, turn_number, tuple(plays), round_.rows, game.options, game.remarks
        )
    )
    return ask_anew(replace(game, round=round_, question=Question(), remarks=()), moment)


def _worse(worst: Take | None, take: Take) -> Take | None:
    return take if take.ducks > (worst.ducks if worst else 0) else worst
