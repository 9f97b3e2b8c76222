"""Whether the store is open. While it is closed, for a move or an import, nobody is served.

Every read also checks that it is open, unless it finds a table that has an expiry. That keeps a
plain pick to one read. It works because closing the store takes the expiry off each live table. The
table's next write, once the store is open again, puts it back.
"""

from handlers.bot import Bot
from handlers.stored.retry import TryLater
from infra.store import Item, Key

KEY = Key("bot#all", "closure")
# For how many seconds a process takes an open store to be open still.
TRUSTED_FOR = 3


class StoreClosed(TryLater):
    pass


def closes(item: Item | None) -> bool:
    """Only a blank item has an expiry."""
    return item is not None and item.expires_at is None


async def check_open(bot: Bot) -> None:
    if (now := bot.clock.steady()) >= bot.store_is_open.until:
        if closes(await bot.store.read(KEY)):
            raise StoreClosed("the store is closed, and `sixtakes doctor` says why")
        bot.store_is_open.until = now + TRUSTED_FOR


async def read_if_open(bot: Bot, key: Key) -> Item | None:
    item = await bot.store.read(key)
    if not (item and item.expires_at and key.sk == "table"):
        await check_open(bot)
    return item
