"""/forget finds an id by its field's type, so no stored field may hide one in another type."""

from enum import Enum
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import pytest
from msgspec import Struct, defstruct, msgpack
from msgspec.structs import fields

from engine.players import PlayerId
from engine.table.events import RowAwaited
from handlers.stored.stored_table import TABLE_CHAT, TABLES, Recipient, StoredTable
from handlers.tables.changes.erasure import FIRST_ALIAS, _renamed, anonymised
from tests.handlers.stored.samples import item_of, samples

ALICE, BOB, ALIAS = 7, 8, FIRST_ALIAS

# The fields whose plain numbers are nobody's id. One that holds a person is typed `PlayerId`.
NOT_PEOPLE = {
    # The id of a private chat is its person's, but /forget empties such a table altogether.
    "Chat": "id topic",
    "FinishedRound": "ended_at number out",
    "DailyResult": "day ducks par place players streak",
    "Report": "game",
    "Game": "id round_number dealt_at began_at",
    "GameEnded": "game began_at",
    "DealtIn": "ducks",
    "DraftOpened": "round",
    "FinishAgreed": "round",
    "FinishAsked": "round",
    "Litter": "place current since finished due",
    "Said": "at message",
    "Terms": "limit gone turn had_picked",
    "TimerChanged": "timer",
    "LastTap": "checksum at marked",
    "Lease": "token until",
    "Lobby": "id deals_at closes_at remind_at",
    "LobbyOpened": "game",
    "NextWakeup": "token due",
    "Options": "limit timer rounds",
    "Order": "number at",
    "Outbox": "last_number group_sends",
    "Overflowed": "game",
    "Page": "due opened_after probe_at",
    "PartEnded": "number",
    "PartStalled": "number",
    "PendingEvent": "number",
    "Person": "thread handle asked_in",
    "Placement": "card row taken",
    "Play": "total",
    "Posted": "id posting checksum",
    "Prompt": "number opened_at deadline remind_at reprieves late_by",
    "Question": "choices",
    "Queue": "id hour numbers",
    "Reminded": "game prompt",
    "Round": "opening rows hands ducks",
    "RoundDealt": "round rows drafted",
    "RoundEnded": "round",
    "RowAwaited": "round turn cards rows",
    "Score": "in_round total",
    "SeasonOver": "season",
    "SeasonWait": "season game not_before",
    "Seat": "first_round last_round total misses pick wishes",
    "Split": "id last_order began_at",
    "Stakes": "mine rivals limit",
    "Standing": "first_round place total",
    "StartsSoon": "game",
    "StoredTable": "earlier_round "
    "posting secret announce_at last_order past_the_season barred interruptions",
    "Table": "last_id active_at",
    "TablesDrawn": "game",
    "Take": "ducks",
    "TakeMissed": "card",
    "Tally": "rounds ducks best",
    "Turn": "cards choices stood_in",
    "TurnPlayed": "round turn rows",
    "Unfinished": "game began_at",
    "Wait": "until failures",
}


def leaves(declared, field=""):
    """Each field with each type in it that erasure does not look inside."""
    if get_origin(declared) in (tuple, dict, Union, UnionType):
        for part in get_args(declared):
            yield from leaves(part, field)
    elif isinstance(declared, type) and issubclass(declared, Struct):
        for each in fields(declared):
            yield from leaves(each.type, f"{declared.__name__}.{each.name}")
    else:
        yield field, declared


def could_hide_an_id(struct):
    return {
        (field, kind)
        for field, kind in leaves(struct)
        if kind not in (PlayerId, bool, str, NoneType, ...)
        and not (isinstance(kind, type) and issubclass(kind, Enum))
    }


def test_every_number_in_a_table_is_a_player_id_or_is_known_to_be_nobodys():
    listed = {(f"{cls}.{name}", int) for cls, names in NOT_PEOPLE.items() for name in names.split()}
    found = could_hide_an_id(StoredTable)
    assert not found - listed, "Type a person as PlayerId, and list other numbers in NOT_PEOPLE"
    assert not listed - found, "These are no longer stored"


@pytest.mark.parametrize(
    "declared",
    [int, int | None, tuple[PlayerId, int], dict[int, str], list[PlayerId], tuple, Any],
    ids=str,
)
def test_a_field_that_erasure_would_pass_over_is_noticed(declared):
    will = defstruct("Will", [("heir", declared)])
    estate = defstruct("Estate", [("wills", tuple[will | None, ...])])
    assert [field for field, _ in could_hide_an_id(estate)] == ["Will.heir"]


class Will(Struct, frozen=True):
    heir: PlayerId
    player: int = ALICE


@pytest.mark.parametrize(
    ("declared", "before", "after"),
    [
        (PlayerId, ALICE, ALIAS),
        (PlayerId, BOB, BOB),
        (int, ALICE, ALICE),
        (PlayerId | None, ALICE, ALIAS),
        (PlayerId | None, None, None),
        (tuple[Recipient, ...], (TABLE_CHAT, ALICE), (TABLE_CHAT, ALIAS)),
        (tuple[tuple[PlayerId, ...], ...], ((BOB, ALICE), ()), ((BOB, ALIAS), ())),
        (tuple[PlayerId, int] | None, (ALICE, ALICE), (ALIAS, ALICE)),
        (tuple[PlayerId, ...] | None, (ALICE,), (ALIAS,)),
        (dict[PlayerId, int], {ALICE: ALICE}, {ALIAS: ALICE}),
        (dict[int, PlayerId], {ALICE: ALICE}, {ALICE: ALIAS}),
        (dict[str, Will | None], {"last": Will(ALICE)}, {"last": Will(ALIAS)}),
    ],
    ids=str,
)
def test_an_id_is_found_by_its_type_alone(declared, before, after):
    estate = defstruct("Estate", [("anything", declared)])
    assert _renamed(estate(before), ALICE, ALIAS) == estate(after)


def test_an_heir_is_renamed_and_a_number_that_is_only_called_player_is_not():
    assert _renamed(Will(heir=ALICE, player=ALICE), ALICE, ALIAS) == Will(heir=ALIAS, player=ALICE)


def test_a_card_with_the_number_of_an_id_is_kept():
    awaited = RowAwaited(1, 1, ((BOB, ALICE), (ALICE, 9)))
    assert _renamed(awaited, ALICE, ALIAS).cards == ((BOB, ALICE), (ALIAS, 9))


def test_no_frozen_table_keeps_the_id_of_someone_erased():
    frozen = (sample for sample in samples(3) if sample["key"][1] == TABLES.kind)
    tables = [TABLES.open(item_of(sample, 3), 0).value for sample in frozen]
    # A small id's bytes could be a card's.
    cases = [(table, player) for table in tables for player in table.people if player > 2**32]
    assert cases
    for table, player in cases:
        assert msgpack.encode(player) in msgpack.encode(table)
        assert msgpack.encode(player) not in msgpack.encode(anonymised(table, player))
