"""What is stored about one person, apart from their statistics."""

from msgspec import Struct
from msgspec.structs import replace

from engine.computer.review import Puzzle
from engine.lesson import STEPS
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
    words: str = ""
    """The command for any other words, if it was words that were asked for."""


class Practice(Struct, frozen=True, array_like=True):
    """Where they are in the lesson, or among the mistakes of their last review."""

    at: int
    prompt: int
    """Higher for each later state, so that an old button is known."""
    puzzles: tuple[Puzzle, ...] = ()
    """The lesson has none."""
    step: int = 0
    found: int | None = None
    """Once a puzzle is over: their better card or row (from 1), or 0 if they asked for it."""

    @property
    def is_asking(self) -> bool:
        return self.found is None and self.step < len(self.puzzles or STEPS)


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
    practice: Practice | None = None
    knows_of_feedback: bool = False
    """Whether they have been told what it passes on."""

    def practice_at(self, now: int) -> Practice | None:
        """After a day it is forgotten."""
        return self.practice if self.practice and now < self.practice.at + DAY else None

    def practising(
        self, now: int, puzzles: tuple[Puzzle, ...], step: int = 0, found: int | None = None
    ) -> "Profile":
        prompt = max(now, self.practice.prompt + 1 if self.practice else 0)
        return replace(self, practice=Practice(now, prompt, puzzles, step, found))


def _lasts(profile: Profile) -> int | None:
    """An erased one is needed only for as long as Telegram may repeat an update."""
    return DAY if profile == Profile(updates=profile.updates) else None


PROFILES = Repository(
    "person", "profile", Profile, lasts=_lasts, upgrades=[fields_appended, queued_at(6)]
)
