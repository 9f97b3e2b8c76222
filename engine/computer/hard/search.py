"""Looks one turn ahead over many deals of the unseen cards, and lets the network judge the rest."""

import numpy as np

from engine.cards import ROW_COUNT
from engine.computer.hard import duel, fast_rules
from engine.computer.hard.deals import deal_unseen
from engine.computer.hard.fast_rules import Ints, pack_cards, pack_rows, spread
from engine.computer.hard.features import Floats, Unseen, describe
from engine.computer.hard.network import (
    COST,
    OWN_DUCKS,
    SPITE,
    best_forecast,
    cost_of,
    forecast,
    trained_network,
)
from engine.computer.hard.rivals import Style, draw_styles, play_styled_turn, rival_choice
from engine.computer.hard.win_chance import chance_of_winning, plays_to_win
from engine.computer.odds import is_a_duel, unseen_cards
from engine.computer.position import Position

DEALS = 300
"""The playouts for each candidate. Twice as many would gain next to nothing."""
CANDIDATES = 4
# Near the end, ducks only break ties between moves with much the same odds of winning.
DUCKS_PER_LOG_ODDS = 100


def search(position: Position, seed: int) -> list[tuple[int, float]]:
    """The likeliest cards to play, or the rows (from 0) to take, each with its cost."""
    if is_a_duel(position):
        return duel.search(position, seed)
    rng = np.random.default_rng(abs(seed))
    return _weigh_cards(position, rng) if position.played is None else _weigh_rows(position, rng)


def _weigh_cards(position: Position, rng: np.random.Generator) -> list[tuple[int, float]]:
    rows, hand = pack_rows(position.rows), pack_cards(sorted(position.hand))
    unseen = pack_cards(unseen_cards(position))
    at_a_glance = describe(rows[:, None], hand[:, None], Unseen(unseen[:, None]), position.players)
    costs = forecast(trained_network(), at_a_glance)[COST, :, 0]
    candidates = costs.argsort(kind="stable")[:CANDIDATES]

    # Every candidate meets the same picks by the rivals, so luck cancels between them.
    styles = draw_styles((position.players - 1) * DEALS, rng)
    picks, still_unseen = _imagine_picks(position, styles, rng)
    cards = np.stack(np.broadcast_arrays(hand[candidates, None], *picks))
    styles = np.vstack([np.full(DEALS, Style.SKILLED), styles.reshape(picks.shape)])
    after, taken = play_styled_turn(spread(rows, *cards.shape[1:]), cards, styles[:, None])

    left = fast_rules.hands_left(hand)[:, candidates, None].repeat(DEALS, axis=2)
    later = _ducks_to_come(after, left, still_unseen, position.players)
    tried = fast_rules.end_of(hand[candidates]).tolist()
    return list(zip(tried, _costs(position, taken, later).tolist(), strict=True))


def _weigh_rows(position: Position, rng: np.random.Generator) -> list[tuple[int, float]]:
    # A card that is too low is the turn's lowest, so sorting puts the chooser first.
    cards = spread(pack_cards(sorted(position.revealed)), ROW_COUNT, 1)
    rows = spread(pack_rows(position.rows), ROW_COUNT, 1)
    after, taken = fast_rules.play_turn(rows, cards, np.arange(ROW_COUNT)[:, None])

    hand = pack_cards(sorted(position.hand))[:, None, None].repeat(ROW_COUNT, axis=1)
    later = _ducks_to_come(after, hand, pack_cards(unseen_cards(position))[:, None], len(cards))
    # A position does not say which rival played which card, so try them in many orders.
    seats = rng.permuted(spread(np.arange(1, len(cards)), DEALS), axis=0)
    taken = taken[np.vstack([np.zeros(DEALS, np.intp), seats]), :, 0].swapaxes(1, 2)
    return list(enumerate(_costs(position, taken, later).tolist()))


def _imagine_picks(position: Position, styles: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Deal out the unseen cards, and have each rival pick from what that rival would see.

    Returns the picks by rival and deal, and the cards that stay unseen after each deal's turn.
    """
    seats, undealt = deal_unseen(position, DEALS, rng)
    costs = forecast(trained_network(), describe(*seats))[COST]
    choice = rival_choice(styles, seats.rows, seats.hands, costs, rng)
    each_seat = np.arange(len(choice))
    kept = fast_rules.hands_left(seats.hands)[:, choice, each_seat].reshape(-1, DEALS)
    return seats.hands[choice, each_seat].reshape(-1, DEALS), np.concatenate([kept, undealt])


def _ducks_to_come(rows: Ints, hand: Ints, unseen: Ints, players: int) -> Floats:
    """The network's forecasts after this turn, by forecast, candidate and deal."""
    shape = (2, *rows.shape[1:])
    if not len(hand):
        return np.zeros(shape, np.float32)
    features = describe(rows, hand, Unseen(unseen), players)
    return best_forecast(trained_network(), features).reshape(shape)


def _costs(position: Position, taken: Ints, later: Floats) -> Floats:
    """How bad each candidate is, given each player's ducks this turn and the forecasts."""
    costs: Floats = (cost_of(taken) + later[COST]).mean(axis=-1)
    stakes = position.stakes
    if not stakes or not plays_to_win(position):
        return costs
    rivals = len(stakes.rivals)
    totals = taken[: 1 + rivals] + np.array([stakes.mine, *stakes.rivals])[:, None, None]
    to_come = np.stack([later[OWN_DUCKS], *[(later[OWN_DUCKS] - later[COST]) / SPITE] * rivals])
    turns_left = len(position.hand) - (position.played is None)
    chances = chance_of_winning(totals + to_come, turns_left, stakes).mean(axis=-1)
    costs -= DUCKS_PER_LOG_ODDS * np.log((chances + 1e-4) / (1 - chances + 1e-4))
    return costs
