"""The upgrades of a table's item. Positions are those of the format that each starts from."""

from handlers.stored.formats import Fields

_TABLE, _OUTBOX, _CLOCK_LEAD = 1, 3, 10
_STAGE, _LAST_ROUND = 0, 6
_GAME_TAG, _OPTIONS, _ROUND, _QUESTION = 2, 2, 6, 9
_TURNS = 4
_PENDING, _WAITS, _POSTED = 0, 3, 5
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
