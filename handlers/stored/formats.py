"""The way from an item's older formats up to its newest, in which every write is made.

An item is positional MessagePack, since named fields would cost a quarter more writes. An upgrade
works on the decoded lists and knows no class, so the classes can be renamed and reshaped.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from msgspec import msgpack

Fields: TypeAlias = list[Any]
Upgrade: TypeAlias = Callable[[Fields], None]
"""From one format to the next. It edits the item's lists in place."""


def fields_appended(item: Fields) -> None:
    """The upgrade to a format that only adds fields at the end: decoding gives their defaults."""


def upgraded(data: bytes, upgrades: Sequence[Upgrade]) -> bytes:
    if not upgrades:
        return data
    item = msgpack.decode(data)
    for upgrade in upgrades:
        upgrade(item)
    return msgpack.encode(item)
