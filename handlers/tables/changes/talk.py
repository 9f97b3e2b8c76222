"""How often a table's friends may talk. Only the times are kept."""

from msgspec.structs import replace

from engine.players import PlayerId
from engine.table.refusals import Refusal, Why
from handlers.stored.stored_table import Said, StoredTable

# Telegram lets a chat have a burst of five messages and then one a second. The rest is for hands.
MOST_AT_A_TABLE, WITHIN = 2, 3
MOST_A_MINUTE = 6
# So that a second tap on an offer sends nothing.
MOST_KEPT, KEPT_FOR = 30, 10 * 60


def claimed(stored: StoredTable, player: PlayerId, message: int, now: int) -> StoredTable:
    if player not in stored.company:
        raise Refusal(Why.NOT_PLAYING)
    own = [said for said in stored.talk if said.player == player]
    if message and any(said.message == message for said in own):
        raise Refusal(Why.ALREADY_SENT)
    is_busy = sum(now < said.at + WITHIN for said in stored.talk) >= MOST_AT_A_TABLE
    if is_busy or sum(now < said.at + 60 for said in own) >= MOST_A_MINUTE:
        raise Refusal(Why.TALKS_TOO_FAST)
    return replace(stored, talk=(*stored.talk, Said(player, now))[-MOST_KEPT:])


def passed_on(stored: StoredTable, player: PlayerId, message: int) -> StoredTable:
    claims = [n for n, said in enumerate(stored.talk) if said.player == player]
    done = (
        replace(s, message=message) if [n] == claims[-1:] else s for n, s in enumerate(stored.talk)
    )
    return replace(stored, talk=tuple(done))


def recent(stored: StoredTable, now: int) -> tuple[Said, ...]:
    return tuple(s for s in stored.talk if now < s.at + KEPT_FOR and s.player in stored.people)
