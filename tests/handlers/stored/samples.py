"""The frozen samples in `formats/`, and whether an opened item still means what its sample did.

Each line of `<format>[-<kind>].jsonl` has an item's key and stored data, and its `meaning`:
every field under the name that it had then. Never edit or regenerate a released format's file.
A renamed class or an added field needs nothing here. A renamed or reshaped field needs a line in
`MOVED`, which says where today's code keeps the same fact.
"""

import base64
import json
import re
from enum import Enum
from pathlib import Path

from msgspec import Struct

from handlers.stored.league import Member
from handlers.stored.once import Queue
from handlers.stored.stored_table import TABLE_CHAT, Panel
from infra.store import Item, Key

FOLDER = Path(__file__).with_name("formats")


def _numbered(recipient):
    return 0 if recipient is TABLE_CHAT else recipient


# By the release that wrote the sample, and its names for the class and the field.
MOVED = {
    ("724a0e9", "Room", "alarm"): lambda stored: stored.wakeup,
    ("724a0e9", "Room", "showing_options"): lambda stored: stored.panel is Panel.FIRST,
    ("later", "StoredTable", "showing_options"): lambda stored: stored.panel is Panel.FIRST,
    ("724a0e9", "Outbox", "letters"): lambda outbox: outbox.pending,
    ("724a0e9", "Outbox", "waits"): lambda outbox: {
        _numbered(to): w for to, w in outbox.waits.items()
    },
    ("724a0e9", "Outbox", "posted"): lambda outbox: outbox.posted.get(TABLE_CHAT),
    ("724a0e9", "Letter", "to"): lambda entry: tuple(map(_numbered, entry.to)),
    ("724a0e9", "Placement", "too_low"): lambda placement: placement.misfit,
    ("724a0e9", "Turn", "chosen_row"): lambda turn: next(iter(turn.choices), None),
    ("724a0e9", "FinishedRound", "advanced"): lambda finished: finished.round.rules.advanced,
    ("724a0e9", "Career", "record"): lambda career: career.stats,
}


def samples(number):
    files = sorted((*FOLDER.glob(f"{number}.jsonl"), *FOLDER.glob(f"{number}-*.jsonl")))
    return [
        sample | {"meaning": by_telegrams_clock(sample["meaning"]), "release": release}
        for file in files
        for release in ["724a0e9" if file.name == "1.jsonl" else "later"]
        for sample in map(json.loads, file.read_text("utf-8").splitlines())
    ]


def item_of(sample, number):
    return Item(Key(*sample["key"]), 1, number, base64.b64decode(sample["data"]))


def by_telegrams_clock(meaning, lead=0):
    """A table that noted its host's lead meant each of its times less that lead."""
    if isinstance(meaning, list):
        return [by_telegrams_clock(each, lead) for each in meaning]
    if not isinstance(meaning, dict):
        return meaning
    lead, facts = meaning.get("clock_lead", lead), {}
    for name, fact in meaning.items():
        if name == "group_sends":
            facts[name] = [time - lead for time in fact]
        elif lead and re.fullmatch(r"(\w+_)?at|until|due|deadline", name):
            facts[name] = fact and fact - lead
        elif name != "clock_lead":
            facts[name] = by_telegrams_clock(fact, lead)
    return facts


def as_meant(value, meaning, release):
    """Today's value in the words of the meaning, with every fact that the meaning states."""
    match value, meaning:
        case (Queue(numbers=ids),), [int(), *_]:  # Update ids were once a plain list.
            return list(ids)
        case Member(), list():  # It was once a pair.
            return [as_meant(*pair, release) for pair in zip(value, meaning, strict=False)]
        case Struct(), {"is": name, **fields}:
            moved = {field: MOVED.get((release, name, field)) for field in fields}
            facts = {f: find(value) if find else getattr(value, f) for f, find in moved.items()}
            return {"is": name} | {f: as_meant(facts[f], fields[f], release) for f in fields}
        case dict(), dict():
            return {str(k): as_meant(v, meaning.get(str(k)), release) for k, v in value.items()}
        case tuple(), list() if len(value) == len(meaning):
            return [as_meant(*pair, release) for pair in zip(value, meaning, strict=True)]
    return meaning_of(value)


def meaning_of(value):
    match value:
        case Struct():
            fields = {name: meaning_of(getattr(value, name)) for name in value.__struct_fields__}
            return {"is": type(value).__name__, **fields}
        case dict():
            return {str(key): meaning_of(entry) for key, entry in value.items()}
        case tuple():
            return [meaning_of(entry) for entry in value]
        case Enum():
            return value.name
    return value


def freeze(repository, value):
    """Add a sample to the file of its kind, in the newest format."""
    item = repository.pack("sample", value, 0, now=0)
    data = base64.b64encode(item.data).decode()
    line = json.dumps({"key": item.key, "data": data, "meaning": meaning_of(value)})
    with (FOLDER / f"{item.format}-{repository.kind}.jsonl").open("a", encoding="utf-8") as file:
        print(line, file=file)
