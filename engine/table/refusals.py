"""The ways the engine says no. A refused action changes nothing."""

from enum import Enum, auto


class Why(Enum):
    NO_GAME = auto()
    GAME_IN_PROGRESS = auto()
    NOT_BEGUN = auto()
    ALREADY_BEGUN = auto()
    STALE = auto()
    NOT_HOST = auto()
    NO_HOST = auto()
    TABLE_FULL = auto()
    WAITING_LIST_FULL = auto()
    TOO_MANY_COMPUTERS = auto()
    BLOCKED = auto()
    MAINTENANCE = auto()
    BANNED = auto()
    NEEDS_A_GROUP = auto()
    NOBODY_TO_WAIT_FOR = auto()
    TOO_MANY_TABLES = auto()
    BARRED = auto()
    NOT_INVITED = auto()
    OLD_LINK = auto()
    NOTHING_TO_WATCH = auto()
    ALREADY_PLAYING = auto()
    TOO_MANY_WATCHERS = auto()
    ALREADY_SAID = auto()
    TOO_FEW_PLAYERS = auto()
    NOT_PLAYING = auto()
    NO_SUCH_PLAYER = auto()
    NOT_IN_HAND = auto()
    CARDS_REVEALED = auto()
    NO_ROW_TO_CHOOSE = auto()
    NOT_THAT_ROW = auto()
    DRAFTING = auto()
    NOT_DRAFTING = auto()
    ALREADY_TAKEN = auto()
    DRAFT_NEEDS_ADVANCED = auto()
    NO_SUCH_ROW = auto()
    PAUSED = auto()
    ALL_AWAY = auto()
    NOT_PAUSED = auto()
    TIMER_RUNNING = auto()
    ONLY_THE_TIMER = auto()
    LAST_ROUND = auto()
    NO_PRIVATE_CHAT = auto()
    TOO_LATE_TO_RETURN = auto()
    SEATS_ARE_FIXED = auto()
    HAS_SAT_HERE = auto()
    SOMEONE_IS_OUT = auto()
    ROUNDS_HAVE_NO_LIMIT = auto()


class Refusal(Exception):
    def __init__(self, why: Why) -> None:
        super().__init__(why.name)
        self.why = why
