"""Games that a release stored in mid-turn, or exported then, play on by their old buttons.

`mid-turn-1` is from 724a0e9. The other two are from 95dcaa9, on hosts whose clocks were wrong.
"""

import base64
import json

import msgspec
import pytest

from handlers.operating.archive import items_in
from handlers.operating.rescue import rescue_all
from handlers.operating.restore import contents_of, restore
from handlers.stored.group import GROUPS
from handlers.stored.profile import PROFILES
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS
from infra.store import Item, Key
from infra.wakeups import Wakeup
from tests.handlers.stored.samples import FOLDER


def as_stored(world, name, frozen):
    for item in frozen["items"]:
        data, key = base64.b64decode(item["data"]), Key(*item["key"])
        world.store.restore(Item(key, item["version"], item["format"], data, item["expires_at"]), 0)
    for queued in frozen["wakeups"]:
        wakeup = msgspec.json.decode(queued["body"], type=Wakeup)
        world.run(world.wakeups.send(wakeup, max(0, queued["due"] - world.now)))
    world.run(rescue_all(world.store))  # As a deploy and a start both do.


def as_exported(world, name, frozen):
    lines = (FOLDER / f"export-of-{name}.jsonl").read_text("utf-8").splitlines()
    items = list(items_in(enumerate(lines, 1), opening=True))
    file = contents_of(items)
    world.run(restore(world.bot, world.store, lambda: items, file, force=False, is_in_use=False))


def take_up(world, name, load):
    """Returns what was frozen, the group, its people, and a message for each old button."""
    frozen = json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    people = [world.person(person, started=False) for person in frozen["people"]]
    group = world.group(*people)
    assert (group.home, [p.id for p in people]) == (frozen["group"], [*frozen["people"].values()])
    world.now = frozen["now"]
    with world.store.connection(AssertionError) as db:
        db.execute("DELETE FROM items")
    load(world, name, frozen)
    for _ in range(500):
        world.telegram.updates("message", {})
    for person in people:
        person.account.say("/start")
    return frozen, group, people, {person: person.chat.messages[-1] for person in people}


def play_on(world, frozen, group, people, old):
    (_, bob, celia), buttons = people, frozen["buttons"]
    celia.does("tap", old[celia], buttons["Celia's card of the turn before"])
    assert celia.account.last_tap.text.startswith(("Too late", "Already done"))
    assert group.stage.picks[0] == frozen["picked"]
    bob.does("tap", old[bob], buttons["Bob's card"])
    told = []  # The group's turns are swept away afterwards.
    world.telegram.watchers.append(lambda m: m.chat is group.chat and told.append(m.text))
    celia.says(str(frozen["hands"]["Celia"][-1]))
    world.play(*people)
    world.wait(60)
    reports = group.transcript + "".join(told)
    card = buttons["Bob's card"]["callback_data"].rpartition(":")[2]
    assert f"\n{frozen['picked']}, Alice" in reports
    assert f"\n{card}, Bob" in reports
    assert " wins!" in group.last_text and "(auto)" not in reports
    return [world.run(CAREERS.get(world.bot, person.id)).stats.games for person in people]


@pytest.mark.parametrize("load", [as_stored, as_exported])
def test_a_game_of_724a0e9_with_a_turn_still_to_be_told(world, load):
    frozen, group, people, old = take_up(world, "mid-turn-1", load)
    alice, _, celia = people
    world.wait(10)
    assert group.turns_told == [2, 3] and celia.choices == frozen["hands"]["Celia"]
    celia._answered.add(celia.prompt)
    alice.does("tap", group.last_message, frozen["buttons"]["Scores"])
    assert "Celia: 7 this round" in alice.account.last_tap.text
    assert play_on(world, frozen, group, people, old) == [1, 1, 1]


@pytest.mark.parametrize("load", [as_stored, as_exported])
@pytest.mark.parametrize("name", ["mid-turn-1-with-later-fields", "mid-turn-2"])
def test_a_clubs_second_game_of_95dcaa9(world, name, load):
    frozen, group, people, old = take_up(world, name, load)
    alice, bob, _ = people
    game = group.stage
    assert game.prompt.deadline == world.now + frozen["seconds_left"]
    assert [seat.total for seat in game.seats] == list(frozen["totals"].values())
    assert list(map(list, game.round.hands)) == list(frozen["hands"].values())
    assert play_on(world, frozen, group, people, old) == [2, 2, 2]
    assert "Bob: “Ouch" in group.transcript
    world.wait(500 * 86400)
    world.store.sweep()
    kept = world.run(GROUPS.get(world.bot, group.home))
    assert kept.admins_only and kept.subscriptions[bob.id].always
    assert bool(kept.banned) == (name == "mid-turn-2")
    assert world.run(PROFILES.get(world.bot, alice.id)).reader
    assert len(world.run(SEASONS.get(world.bot, group.home)).games) == 2
