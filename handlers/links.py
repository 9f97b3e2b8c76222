"""The links that lead to a table: an invitation, and the live table's page."""

import hmac
import re
import zlib
from random import Random
from typing import NamedTuple, Self

from engine.players import PlayerId
from handlers.venues import BY_INVITATION, TableKey

# These stand for the keys that hold a person's id.
OWN_TABLE, DAILY_TABLE = "own", "daily"
PRACTICE = "practice"
"""The page of the lesson and of a review, which has no table."""


class PageLinks(NamedTuple):
    """Each is empty where the bot has none."""

    page: str = ""
    main_app: str = ""
    """Opens the page from any chat. The operator must have set it up in BotFather."""

    def button_to(self, key: TableKey) -> str:
        return self.page and f"{self.page}?table={page_name(key)}"

    @property
    def to_practice(self) -> str:
        return self.page and f"{self.page}?table={PRACTICE}"

    def link_to(self, key: TableKey) -> str:
        return self.main_app and f"{self.main_app}?startapp={page_name(key)}"


def page_name(key: TableKey) -> str:
    return str(key) if key.venue.seats_others else DAILY_TABLE if key.venue.is_daily else OWN_TABLE


def table_of_page(name: str, person: PlayerId) -> TableKey:
    """Raises ValueError for a name that no page has."""
    own = {OWN_TABLE: TableKey(person), DAILY_TABLE: TableKey.daily(person)}
    return own.get(name) or TableKey.parse(name)


class Invitation(NamedTuple):
    """Its checksum is no protection. It tells a link that was copied wrongly from an old one."""

    key: TableKey
    secret: int

    def __str__(self) -> str:
        body = f"{self.key}-{self.secret:016x}"
        return f"{body}{zlib.crc32(body.encode()) & 0xFFFF:04x}"

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError for a text that no link of ours has."""
        if found := re.fullmatch("(i[0-9a-f]+)-([0-9a-f]{16})[0-9a-f]{4}", text):
            invitation = cls(TableKey.parse(found[1]), int(found[2], 16))
            if str(invitation) == text:
                return invitation
        raise ValueError("not an invitation")


def new_secret(rng: Random) -> int:
    return rng.getrandbits(63) or 1


def new_table(bot_secret: str, opener: PlayerId, request_id: int) -> TableKey:
    """The same for a repeat of the request, which so opens no second table. It names nobody."""
    digest = hmac.digest(bot_secret.encode(), f"{opener} {request_id}".encode(), "sha256")
    return TableKey.numbered(BY_INVITATION, int.from_bytes(digest[:7]))
