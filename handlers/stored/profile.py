"""What is stored about one person, apart from their statistics."""

from msgspec import Struct

from handlers.stored.once import Applied, queued_at
from handlers.stored.repository import DAY, Repository, fields_appended

MOST_TABLES = 20
"""That may know one person. A finished one makes way for a new one, but a live one never does."""


class Question(Struct, frozen=True, array_like=True):
    """What the bot has just asked, as the commands that a typed yes or no stands for."""

    yes: str
    no: str
    at: int
    game: int | None = None
    """The one that it was asked of."""


class Profile(Struct, frozen=True, array_like=True):
    language: str | None = None
    """Their own choice, or None to follow their Telegram setting."""
    reader: bool = False
    reachable: bool = False
    taught: bool = False
    """Whether a first hand has explained the game to them."""
    tables: dict[str, int] = {}
    """Where they may be seated, and since when. Written before the seat, so there may be none."""
    notified_by: tuple[int, ...] = ()
    """The groups where they have asked for /notify."""
    updates: Applied = ()
    offered_brief: bool = False
    thread: int | None = None
    """Where they last wrote, in a private chat that has threads."""
    has_searched: bool = False
    """Whether they have been told what strangers see of them."""
    reviewed_at: int = 0
    brief: bool = False
    """In screen-reader mode: only what the next pick needs."""
    pictures: bool = True
    question: Question | None = None
    offered_page: bool = False
    hinted_at: int = 0
    """At the live table."""
    hears_talk: bool = True


def _lasts(profile: Profile) -> int | None:
    """An erased one is needed only for as long as Telegram may repeat an update."""
    return DAY if profile == Profile(updates=profile.updates) else None


PROFILES = Repository(
    "person", "profile", Profile, lasts=_lasts, upgrades=[fields_appended, queued_at(6)]
)
