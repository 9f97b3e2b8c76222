"""Taking the expiry off the settings and records that earlier releases stored with one.

The bot does the same for each item that it reads. This reaches those that nobody reads in time.
"""

from contextlib import suppress

from handlers.stored.group import GROUPS, Group
from handlers.stored.kinds import KINDS, Damaged, value_of
from handlers.stored.profile import PROFILES
from handlers.stored.repository import NewerFormat
from handlers.stored.stored_table import TABLES
from infra.store import Conflict, Item, OperatorsStore


def rescued(item: Item) -> Item:
    is_kept = item.expires_at and KINDS[item.key.sk].is_kept(value_of(item))
    return item._replace(expires_at=None) if is_kept else item


async def rescue_all(store: OperatorsStore) -> int:
    """Safe beside a running bot, and to repeat. Returns how many items it has saved."""
    saved, kinds = 0, KINDS.keys() - {TABLES.kind}
    # Listed first, since SQLite refuses a write in a scan that a running bot has overtaken.
    for item in [item for item in store.scan() if item.expires_at and item.key.sk in kinds]:
        # After a conflict the bot has written it, and so saved it.
        with suppress(Conflict, Damaged, NewerFormat):
            if (kept := rescued(item)) != item:
                if isinstance(group := value_of(item), Group):
                    kept = GROUPS.pack(item.name, await without_strays(store, item, group), 0, 0)
                await store.write(kept._replace(version=item.version + 1))
                saved += 1
    return saved


async def without_strays(store: OperatorsStore, item: Item, group: Group) -> Group:
    """Whoever's profile has already expired hears of no game, and /forget could not find them."""
    strays = [
        player
        for player in group.subscribers
        if int(item.name) not in (await PROFILES.peek(store, player)).value.notified_by
    ]
    return group.without_notifying(strays)
