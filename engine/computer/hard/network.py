"""A small network that forecasts the rest of a round, for each card a hand could play now.

Each layer reads a card beside a context that the whole hand shares: first the table's features,
then the sum of the hand's last layer. So one set of weights fits a hand of any size.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from engine.computer.hard.fast_rules import Ints
from engine.computer.hard.features import Features, Floats

COST, OWN_DUCKS = 0, 1
"""The two forecasts. The best card is the one of least cost, as `cost_of` counts it."""
# Below 1, because ducks meant for a rival are less sure than one's own, and harder to learn from.
SPITE = 0.7

POOLING = 0.2
# Small enough for a layer to stay in the processor's cache.
_CARDS_AT_ONCE = 1024


class Layer(NamedTuple):
    card: Floats
    context: Floats
    bias: Floats


Network = Sequence[Layer]


def cost_of(taken: Ints | Floats) -> Floats:
    """The first player's ducks, less most of the rivals' mean."""
    cost: Floats = taken[0] - SPITE * taken[1:].mean(axis=0)
    return cost


@cache
def trained_network() -> Network:
    """The weights that `python -m training.self_play` wrote."""
    with (files(__package__) / "weights.npz").open("rb") as file, np.load(file) as stored:
        arrays = [array.astype(np.float32) for array in stored.values()]
    return tuple(Layer(*arrays[first : first + 3]) for first in range(0, len(arrays), 3))


def activations(network: Network, features: Features) -> Iterator[tuple[Floats, Floats]]:
    """Each layer's input by card and its context, and last the forecasts."""
    cards, context = features
    for layer in network:
        yield cards, context
        cards = (layer.card @ cards.reshape(len(cards), -1)).reshape(-1, *cards.shape[1:])
        cards += (layer.context @ context + layer.bias)[:, None]
        if layer is not network[-1]:
            # Three times as fast as comparing with a plain 0.
            np.maximum(cards, np.zeros(cards.shape, np.float32), out=cards)
            context = np.einsum("fct->ft", cards) * POOLING
    yield cards, context


def forecast(network: Network, features: Features) -> Floats:
    """The ducks still to come, by forecast, card played now and table."""
    _, hand_size, tables = features.cards.shape
    step = _CARDS_AT_ONCE // hand_size
    forecasts = np.empty((2, hand_size, tables), np.float32)
    for first in range(0, tables, step):
        part = np.s_[..., first : first + step]
        *_, (forecasts[part], _) = activations(
            network, Features(features.cards[part], features.table[part])
        )
    return forecasts


def best_forecast(network: Network, features: Features) -> Floats:
    """The ducks still to come if the best card is played, by forecast and table."""
    forecasts = forecast(network, features)
    return forecasts[:, forecasts[COST].argmin(axis=0), np.arange(forecasts.shape[-1])]
