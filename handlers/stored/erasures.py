"""The list of who has been erased, which an export carries and an import obeys.

Each entry is an item of its own, named by a keyed hash of the person's id. It holds its key, since
an import needs no token, and may bring together lists that two stores have made.
"""

import hmac

from msgspec import Struct

from engine.players import PlayerId
from handlers.bot import Bot
from handlers.stored.controls import EVERYWHERE
from handlers.stored.repository import Repository
from infra.store import Item


class Erasure(Struct, frozen=True, array_like=True):
    key: str = ""
    at: int = 0
    is_done: bool = False
    """If so, whatever else its store holds of the person has come since."""
    daily: int = 0
    """The day of a deal that they had seen, so that /forget gives no second first try."""


class ErasureKey(Struct, frozen=True, array_like=True):
    """For new entries. It is written with each, so its version shows an export any change."""

    key: str = ""


ERASURES = Repository("erased", "erasure", Erasure)
ERASURE_KEY = Repository("bot", "erasures", ErasureKey)


def erasure_name(key: str, person: PlayerId) -> str:
    return hmac.digest(key.encode(), str(person).encode(), "sha256")[:16].hex()


async def erasure_of(bot: Bot, person: PlayerId) -> Erasure:
    """Blank if there has been none. For use inside `persist`."""
    key = (await ERASURE_KEY.load(bot, EVERYWHERE)).value.key
    return (await ERASURES.load(bot, erasure_name(key, person))).value if key else Erasure()


async def erasure_items(bot: Bot, person: PlayerId, *, is_done: bool, daily: int = 0) -> list[Item]:
    """To write together. For use inside `persist`."""
    shared, shared_version = await ERASURE_KEY.load(bot, EVERYWHERE)
    key, now = shared.key or bot.rng.randbytes(16).hex(), bot.now()
    earlier, version = await ERASURES.load(bot, name := erasure_name(key, person))
    erasure = Erasure(key, max(now, earlier.at + 1), is_done, max(daily, earlier.daily))
    return [
        ERASURES.pack(name, erasure, version, now),
        ERASURE_KEY.pack(EVERYWHERE, ErasureKey(key), shared_version, now),
    ]
