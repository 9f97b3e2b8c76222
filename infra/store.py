"""What the bot needs of a database: a consistent read and a conditional write."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol


class Key(NamedTuple):
    pk: str
    sk: str


class Item(NamedTuple):
    key: Key
    version: int
    """1 for the first write, and one more for each after it."""
    format: int
    data: bytes
    expires_at: int | None = None
    """Epoch seconds. The store deletes the item some time after this, so readers check it."""
    erases: bool = False
    """For a write: this ends an erasure, so a file must now drop its copies of older versions."""

    @property
    def name(self) -> str:
        return self.key.pk.partition("#")[2]

    def is_expired_at(self, moment: float) -> bool:
        return self.expires_at is not None and self.expires_at <= moment


class Conflict(Exception):
    """Someone else wrote first. Nothing was written."""


class StoreUnavailable(Exception):
    """Throttled, timed out or unreachable. A write may or may not have happened."""


class Store(Protocol):
    async def read(self, key: Key) -> Item | None:
        """The item as last written, even if it has expired."""

    async def write(self, *items: Item) -> None:
        """Write all or none. Each must follow the stored version, or be a first version."""


class OperatorsStore(Store, Protocol):
    """What only an operator's commands may do. The functions' roles do not allow a scan."""

    scan_is_snapshot: bool
    """Whether a scan sees one moment, even beside a running bot."""

    def scan(self) -> Iterator[Item]:
        """Every item, expired or not, without holding them all in memory."""

    def restore(self, item: Item, over: int) -> None:
        """Write it with its own version, if the stored version is `over`. That is 0 for none."""
