"""Which card a computer player takes in a draft. Every level is instant, so no draft drags."""

from random import Random

from engine.cards import Card, ducks_on
from engine.computer.odds import unseen_cards
from engine.computer.position import Level, Position
from engine.rules import Sides


def draft_move(position: Position, level: Level, seed: int) -> Card:
    held, rng = set().union(*position.hands), Random(seed)
    left = [card for card in unseen_cards(position) if card not in held]
    rng.shuffle(left)

    def spread(card: Card) -> int:
        """A hand from all over the deck has a card for every row."""
        return min((abs(card - other) for other in position.hand), default=0)

    if level is not Level.HARD:
        return left[0] if level is Level.EASY else max(left, key=spread)
    # Each did best of nine simple habits, in simulated rounds under its rules.
    if position.sides is Sides.BOTH:
        return min(left)
    return max(left, key=lambda card: (ducks_on(card), spread(card)))
