"""The upgrades of a table's item. Positions are those of the format that each starts from."""

from collections.abc import Iterable, Iterator

from handlers.stored.once import queued_at
from handlers.stored.repository import Fields

_TABLE, _OUTBOX, _WAKEUP, _UPDATES, _TAPS, _CLOCK_LEAD, _ANNOUNCE_AT = 1, 3, 4, 5, 6, 10, 14
_PANEL = 9
_STAGE, _ACTIVE_AT, _LAST_ROUND = 0, 2, 6
_LOBBY_TAG, _GAME_TAG, _SPLIT_TAG = 1, 2, 3
_OPTIONS, _ROUND, _PROMPT, _QUESTION, _DEALT_AT, _ORDERS = 2, 6, 8, 9, 13, 6
_SEATS, _BARRED, _TURNS = 4, 5, 4
_PENDING, _LEASE, _WAITS, _GROUP_SENDS, _POSTED = 0, 2, 3, 4, 5
# Format 1 lists the table's own chat, and the counting of a result, among the people.
_CHAT, _COUNTING = 0, -1


def to_format_2(stored: Fields) -> None:
    outbox = stored[_OUTBOX]
    if len(stored) == _CLOCK_LEAD:  # Release 95dcaa9 wrote this field in format 1 too.
        stored.append(0)
    stored.append(_results_taken_from(outbox))
    _name_the_chat(outbox)
    outbox[_POSTED] = {"chat": outbox[_POSTED]} if outbox[_POSTED] else {}
    _make_rules_a_value(stored[_TABLE])


def _results_taken_from(outbox: Fields) -> list[Fields]:
    results = []
    for _, event, recipients in outbox[_PENDING]:
        if _COUNTING in recipients:
            recipients.remove(_COUNTING)
            results.append(event)
    outbox[_PENDING] = [entry for entry in outbox[_PENDING] if entry[2]]
    outbox[_WAITS].pop(_COUNTING, None)
    return results


def _name_the_chat(outbox: Fields) -> None:
    for _, _, recipients in outbox[_PENDING]:
        recipients[:] = ["chat" if recipient == _CHAT else recipient for recipient in recipients]
    outbox[_WAITS] = {"chat" if to == _CHAT else to: wait for to, wait in outbox[_WAITS].items()}


def _make_rules_a_value(table: Fields) -> None:
    """A round gains its rules, a turn may hold several choices, and the question gets a name."""
    stage, last = table[_STAGE], table[_LAST_ROUND]
    if last:
        _give_rules(last[0], advanced=last.pop(2))
    if stage and stage[0] == _GAME_TAG:
        _give_rules(stage[_ROUND], advanced=stage[_OPTIONS][0])
        stage[_QUESTION] = [int(stage[_QUESTION] is not None), stage[_QUESTION]]


def _give_rules(round_: Fields, *, advanced: bool) -> None:
    round_.append([advanced])
    for turn in round_[_TURNS]:
        turn[1] = [] if turn[1] is None else [turn[1]]


def to_format_3(stored: Fields) -> None:
    """Times become Telegram's, update ids get their queues, and a seat says if it was kicked."""
    for fields, positions in _times_in(stored):
        for position in positions:
            if position < len(fields) and fields[position]:
                fields[position] -= stored[_CLOCK_LEAD]
    del stored[_CLOCK_LEAD]
    stored[_PANEL] = "on" if stored[_PANEL] else "off"
    queued_at(_UPDATES)(stored)
    stage = stored[_TABLE][_STAGE]
    for seat in stage[_SEATS] if stage and stage[0] == _GAME_TAG else ():
        if seat[0] in stage[_BARRED]:  # That alone said that they were kicked.
            seat[9:] = [*(seat[9:] or ([], False)), 1]


def _times_in(stored: Fields) -> Iterator[tuple[Fields, Iterable[int]]]:
    table, outbox = stored[_TABLE], stored[_OUTBOX]
    yield stored, [_ANNOUNCE_AT]
    yield stored[_WAKEUP] or [], [1]  # due
    yield from ((tap, [1]) for tap in stored[_TAPS].values())
    yield outbox[_LEASE] or [], [1]  # until
    yield from ((wait, [0]) for wait in outbox[_WAITS].values())
    yield outbox[_GROUP_SENDS], range(len(outbox[_GROUP_SENDS]))
    yield table, [_ACTIVE_AT]
    yield table[_LAST_ROUND] or [], [2]  # ended_at
    tag, stage = table[_STAGE] and table[_STAGE][0], table[_STAGE]
    if tag == _LOBBY_TAG:
        yield stage, [7, 8, 9]  # deals_at, closes_at, remind_at
    elif tag == _GAME_TAG:
        yield stage, [_DEALT_AT]
        yield stage[_PROMPT], [1, 2, 3]  # opened_at, deadline, remind_at
    elif tag == _SPLIT_TAG:
        yield from ((order, [2]) for order in stage[_ORDERS])
