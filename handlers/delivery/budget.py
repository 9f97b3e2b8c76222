"""Keeping a group under Telegram's 20 sends and edits a minute.

A table and the replies to commands each have a share of their own, so no number of commands
can take a report's place. The shares add up to 19, which leaves room for one message that a stalled
process sends late. Within the table's share, less important messages are held back first.
"""

from collections.abc import Sequence

from infra.connection import CALL_TIMEOUT

MINUTE = 60

FOR_LOBBY = 10
FOR_REPORTS = 12
FOR_RESULT = 13
FOR_REPLIES = 6

# A share's last sends are spread over the rest of the minute. A fast table then gets merged
# reports at a steady pace, instead of a burst and a long silence.
SPREAD_OUT = 3

# A lease's holder records its sends after this many, so a crash can hide no more.
SENDS_PER_LEASE = 2

# Telegram also allows a chat only five messages in a burst, and one is kept for a report.
REPLY_BURST = 4
BURST_SECONDS = 3

# A reply is counted before it is sent, so it counts for a little longer.
REPLY_MINUTE = MINUTE + CALL_TIMEOUT + 1


def recent(sends: Sequence[int], now: int, window: int = MINUTE) -> tuple[int, ...]:
    return tuple(sorted(sent for sent in sends if sent + window > now))


def free_at(sends: Sequence[int], share: int) -> int:
    """When one more send will fit in this share."""
    latest = max(sends, default=0)
    counted = recent(sends, latest)
    spare = share - len(counted)
    # The latest may lie ahead, when a crashed process might still send, so all of them count.
    has_space = sorted(sends)[-share] + MINUTE if len(sends) >= share else 0
    if not 0 < spare <= SPREAD_OUT or share == FOR_RESULT:
        return has_space
    return max(has_space, latest + (counted[0] + MINUTE - latest) // (spare + 1))


def may_reply(replies: Sequence[int], now: int, leaving: int = 0) -> bool:
    return (
        len(recent(replies, now, REPLY_MINUTE)) < FOR_REPLIES - leaving
        and len(recent(replies, now, BURST_SECONDS)) < REPLY_BURST
    )
