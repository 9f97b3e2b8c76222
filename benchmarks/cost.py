"""What AWS would charge for four-player rounds, from the calls and times of real games.

Two whole games, with the delays, at 20 seconds a turn. Everything from /start to the last wake-up
is counted, and both functions start cold in each game. A Lambda core is taken to be as fast as one
of this machine's. Most wake-ups are queued in case a process dies while it sends, and find nothing
to do.

Then the same with everyone at the live table. Each loads the page once a game, in the lobby, and
closes it a turn's time after the result. It confirms news and tries a quiet socket when the real
one would. Opening and closing a socket run no function.
"""

import math
from collections.abc import Iterable, Iterator
from random import Random
from statistics import mean
from typing import NamedTuple

import yaml

from benchmarks.figures import Figure
from benchmarks.rig.aws import KB
from benchmarks.rig.function import Invocation
from benchmarks.rig.network import USUAL_DELAYS
from benchmarks.rig.play import (
    NAMES,
    game_in,
    play_turn,
    play_turn_at_pages,
    sends_and_edits,
    strangers,
    tap_on,
)
from benchmarks.rig.stack import Stack
from deploy.bundle import ROOT
from engine.cards import HAND_SIZE
from handlers.messages.length import USUAL_TURN
from infra.settings import max_connections

PLAYERS, GAMES = 4, 2
MOST_DOLLARS, MOST_DOLLARS_LIVE = 0.20, 0.50

# Dollars each, in us-east-1 and on arm64, with no free tier.
PRICES = {
    "DynamoDB write units": 0.625e-6,
    "DynamoDB read units": 0.125e-6,
    "Lambda calls": 0.20e-6,
    "Lambda GB-seconds": 0.0000133334,
    "SQS requests": 0.40e-6,
    "Socket messages": 1e-6,
    "Socket connection-minutes": 0.25e-6,
    "Page loads": 1e-6,
}
MB_PER_CORE = 1769
# As in deploy/live-table.yml.
LIVE_MB = 512
TELEGRAM_PER_SECOND = 30


class Played(NamedTuple):
    rounds: int
    used: dict[str, float]
    """Of what has a price."""
    busy: dict[str, float]
    """Each function's billed seconds."""
    sent: int


def cost() -> Iterator[Figure]:
    sizes = memory_sizes()
    with Stack() as stack:
        rounds, used, busy, sent = _play(stack, sizes, at_pages=False)
        floor = _floor(stack, rounds, sizes["webhook"])
    with Stack() as stack:
        live = _play(stack, sizes, at_pages=True)
        to_pages = stack.sockets.used["bytes out"] / live.rounds

    name = "AWS cost of 1,000 four-player rounds"
    yield from _bill(name, _a_round(used, rounds), _a_round(floor, rounds), MOST_DOLLARS)
    name = "The same, with all four at the live table, against the chat"
    yield from _bill(
        name, _a_round(live.used, live.rounds), _a_round(used, rounds), MOST_DOLLARS_LIVE
    )
    yield Figure("Data sent to the pages, which is not priced", f"{to_pages / KB:.0f} KB a round")
    length = (HAND_SIZE - 1) * USUAL_TURN
    yield Figure(
        f"Tables that fill Telegram's {TELEGRAM_PER_SECOND} messages a second",
        f"{TELEGRAM_PER_SECOND * length * rounds / sent:.0f}, at {sent / rounds:.0f} a round",
        is_headline=True,
    )
    seconds = busy["webhook"] / rounds
    yield Figure(
        f"Tables that fill the webhook's {max_connections()} connections",
        f"{max_connections() * length / seconds:.0f}, at {seconds:.1f} s a round",
        is_headline=True,
    )


def _play(stack: Stack, sizes: dict[str, int], *, at_pages: bool) -> Played:
    rng, rounds = Random(1), 0
    functions = {"webhook": stack.webhook, "wakeup": stack.wakeup, "live": stack.live}
    stack.pace = USUAL_TURN / PLAYERS
    stack.network.delays = USUAL_DELAYS
    people = strangers(stack, NAMES[:PLAYERS], rng)
    for _ in range(GAMES):
        # The classic ending keeps all four in until the last round.
        group = stack.lobby(*people, options="ending=classic")
        pages = {person: stack.open_page(person) for person in people if at_pages}
        people[0].says("/begin", group)
        while game := game_in(stack, group):
            if at_pages:
                play_turn_at_pages(stack, group, pages, rng)
            else:
                play_turn(stack, group, people, rng)
            rounds += game.turn_number == 1
        stack.wait(USUAL_TURN)
        for page in pages.values():
            stack.close_page(page)
        stack.wait(3600)  # The last wake-up is paid for too.
        for function in functions.values():
            function.stop()
    busy = {name: sum(_billed(each.invocations, sizes[name])) for name, each in functions.items()}
    aws, gateway = stack.aws.used, stack.sockets.used
    used = {
        "DynamoDB write units": aws["write units"],
        "DynamoDB read units": aws["read units"],
        "Lambda calls": sum(len(function.invocations) for function in functions.values()),
        "Lambda GB-seconds": sum(busy[name] * sizes[name] / 1024 for name in busy),
        # Each wake-up is sent, received and deleted, in a batch of its own.
        "SQS requests": aws["SendMessage"] + 2 * len(stack.wakeup.invocations),
        "Socket messages": gateway["messages"],
        "Socket connection-minutes": gateway["connection-minutes"],
        "Page loads": gateway["page loads"],
    }
    return Played(rounds, used, busy, len(sends_and_edits(stack.telegram.calls)))


def _bill(
    title: str, used: dict[str, float], baseline: dict[str, float], most: float
) -> Iterator[Figure]:
    """The total and its parts, from what a round uses."""
    dollars, least = (
        {name: 1000 * price * usage[name] for name, price in PRICES.items()}
        for usage in (used, baseline)
    )
    total = sum(dollars.values())
    figures = f"${total:.3f}", f"${sum(least.values()):.3f}", f"${most:.2f}"
    yield Figure(title, *figures, total <= most, is_headline=True)
    for name in filter(used.get, PRICES):
        yield Figure(
            name,
            f"${dollars[name]:.3f}, for {used[name]:.1f} a round",
            f"${least[name]:.3f}, for {baseline[name]:.1f}",
        )


def _floor(stack: Stack, rounds: int, size: int) -> dict[str, float]:
    """What the floor would use for the same number of picks and cold starts, and nothing else."""
    people = stack.people(*NAMES[:PLAYERS])
    stack.game(*people, options="timer=1h")
    stack.wait(60)  # The deal's wake-up is the bot's.
    aws = stack.aws.used
    aws.clear()
    for person in people * 5:
        stack.deliver(tap_on(person, person.choices[0]), stack.floor)
    cold, *warm = _billed(stack.floor.invocations, size)
    picks, sampled = rounds * PLAYERS * (HAND_SIZE - 1), len(stack.floor.invocations)
    return {
        "DynamoDB write units": picks * aws["write units"] / sampled,
        "DynamoDB read units": picks * aws["read units"] / sampled,
        "Lambda calls": picks,
        "Lambda GB-seconds": (GAMES * cold + (picks - GAMES) * mean(warm)) * size / 1024,
    }


def _billed(invocations: Iterable[Invocation], size: int) -> Iterator[float]:
    """Seconds on Lambda, where a function has a share of a core and so computes more slowly."""
    for invocation in invocations:
        yield math.ceil(1000 * (invocation.seconds + invocation.cpu * (slowdown(size) - 1))) / 1000


def slowdown(size: int) -> float:
    return max(1, MB_PER_CORE / size)


def _a_round(used: dict[str, float], rounds: int) -> dict[str, float]:
    return {name: used.get(name, 0) / rounds for name in PRICES}


def memory_sizes() -> dict[str, int]:
    # The base loader reads CloudFormation's tags as plain values.
    stack = yaml.load((ROOT / "serverless.yml").read_text(), yaml.BaseLoader)
    sizes = {name: int(function["memorySize"]) for name, function in stack["functions"].items()}
    return {"live": LIVE_MB} | sizes
