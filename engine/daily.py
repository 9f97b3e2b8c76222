"""The daily deal: one round, the same for everyone, against players who always reply alike."""

import hmac

from engine.computer.players import choose
from engine.computer.position import Level, position_at
from engine.options import Options
from engine.players import RIVALS_WHEN_ALONE
from engine.round import Round, Turn, from_shuffled, play_out

OPTIONS = Options(timer=None, rounds=1)
RIVALS = Level.NORMAL
PLAYERS = 1 + RIVALS_WHEN_ALONE


def deal_of(secret: str, day: int) -> Round:
    """A keyed hash orders the cards, so no day's deal tells of another's, on any Python."""

    def rank(card: int) -> bytes:
        return hmac.digest(secret.encode(), f"{day} {card}".encode(), "sha256")

    return from_shuffled(sorted(OPTIONS.rules.deck(PLAYERS), key=rank), PLAYERS, OPTIONS.rules)


def par_of(dealt: Round) -> int:
    """The ducks that hard takes from the player's seat."""

    def move(round_: Round, seat: int, turn: Turn | None) -> int:
        position = position_at(round_, seat, turn)
        return choose(position, RIVALS if seat else Level.HARD, position.seed)

    return play_out(dealt, move).ducks[0]
