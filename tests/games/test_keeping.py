"""Settings, bans and records go only when someone removes them."""

import itertools
import json
import logging

import pytest

from handlers.operating import orders
from handlers.operating.rescue import rescue_all
from handlers.stored import league
from handlers.stored.group import GROUPS
from handlers.stored.kinds import KINDS
from handlers.stored.profile import PROFILES
from infra import logs
from tests.races import interleaved
from tests.world import World

DAY = 86400


def pass_days(world, days):
    """With the store deleting whatever expires, as DynamoDB would."""
    world.wait(days * DAY)
    world.store.sweep()


def one_round(world, group, host, *guests):
    host.says("/new", group)
    for guest in guests:
        guest.says("/join", group)
    host.says("/begin", group)
    world.play(host, *guests)
    world.wait(120)


def with_old_expiries(world):
    """As earlier releases stored them."""
    for item in list(world.store.scan()):
        if item.key.sk in ("profile", "group", "league"):
            expiring = item._replace(version=item.version + 1, expires_at=world.now + 400 * DAY)
            world.run(world.store.write(expiring))


@pytest.fixture
def club(world):
    alice, bob, lina, mallory = people = world.people("Alice", "Bob", "Lina", "Mallory")
    group = world.lobby(alice, bob, mallory, options="rounds=1 board=text timer=45")
    group.chat.members.add(lina.id)
    lina.says("/reader brief")
    lina.says("/notify always", group)
    alice.says("/ban Mallory", group)
    alice.says("/settings new=admins", group)
    alice.says("/begin", group)
    world.play(alice, bob)
    return group, *people


def check_all_is_kept(world, club, games):
    group, alice, bob, lina, mallory = club
    bob.says("/new", group)
    assert "only an admin" in group.last_text
    heard = len(lina.messages)
    alice.says("/new", group)
    assert (group.stage.options.timer, group.stage.options.rounds) == (45, 1)
    assert len(lina.messages) == heard + 1 and "A new game is open" in lina.last_text
    mallory.says("/join", group)
    assert "banned" in group.last_text
    bob.says("/stats", group)
    assert f"Games: {games}\n" in group.last_text
    assert world.run(PROFILES.get(world.bot, lina.id)).brief
    lina.says("/forget yes")
    assert str(lina.id) not in world.all_stored()


def test_a_group_that_plays_every_month_for_three_years(world, club):
    group, alice, bob, *_ = club
    for _ in range(36):
        pass_days(world, 31)
        one_round(world, group, alice, bob)
    check_all_is_kept(world, club, games=37)


def test_a_group_that_comes_back_after_three_years(world, club):
    pass_days(world, 3 * 365)
    check_all_is_kept(world, club, games=1)


def test_what_was_stored_with_an_expiry_is_rescued_though_nobody_plays(world, club):
    with_old_expiries(world)
    assert world.run(rescue_all(world.store)) == 6 and world.run(rescue_all(world.store)) == 0
    pass_days(world, 3 * 365)
    check_all_is_kept(world, club, games=1)


def test_or_else_as_soon_as_it_is_read(world, club):
    group, alice, bob, *_ = club
    with_old_expiries(world)
    pass_days(world, 399)
    one_round(world, group, alice, bob)
    pass_days(world, 3 * 365)
    check_all_is_kept(world, club, games=2)


def test_a_rescue_drops_the_id_of_someone_whose_profile_is_already_gone(world, club):
    group, _, _, lina, _ = club
    with_old_expiries(world)
    with world.store.connection(AssertionError) as db:
        db.execute("DELETE FROM items WHERE pk = ?", (f"person#{lina.id}",))
    world.run(rescue_all(world.store))
    assert str(lina.id) not in world.all_stored()
    assert world.run(GROUPS.get(world.bot, group.home)).banned


def test_every_players_record_is_kept_and_no_write_grows_with_them(world, monkeypatch):
    monkeypatch.setattr(league, "MOST_ON_A_PAGE", 3)
    people = world.people(*(f"Player {letter}" for letter in "ABCDEFGH"))
    group = world.group(*people)
    people[0].says("/new rounds=1 board=text", group)
    for pair in (*zip(people[::2], people[1::2], strict=True), (people[0], people[-1])):
        one_round(world, group, *pair)
    pages = [item for item in world.store.scan() if item.key.sk == "league"]
    assert sorted(len(KINDS["league"].open(item, 0).value.members) for item in pages) == [2, 3, 3]
    members = world.run(league.members_of(world.bot, group.home))
    assert [members[p.id].stats.games for p in people] == [2, 1, 1, 1, 1, 1, 1, 2]
    people[0].says("/top", group)
    assert all(person.name in group.last_text for person in people)
    people[4].says("/forget yes")
    assert "Player E" not in world.all_stored() and "Player H" in world.all_stored()


@pytest.mark.parametrize("shut_out", ["ban", "block", "block the group"])
@pytest.mark.parametrize("asks", ["/join", "/watch", "/new"])
@pytest.mark.parametrize("goes_first", ["the request", "the ban"])
def test_a_ban_or_a_block_wins_every_race_for_a_seat(shut_out, asks, goes_first):
    for calls in itertools.count():
        with World(judge=None) as world:
            if not race_for_a_seat(world, shut_out, asks, goes_first, calls):
                break
    assert calls > 2


def race_for_a_seat(world, shut_out, asks, goes_first, calls):
    alice, mallory = world.people("Alice", "Mallory")
    group = world.group(alice, mallory)
    if asks != "/new":
        alice.says("/new", group)
    mallory.account.say("Hello", group.chat)
    (ban,) = alice.account.say("/ban@SixTakesBot", group.chat, reply_to=group.chat.messages[-1])
    (request,) = mallory.account.say(f"{asks}@SixTakesBot", group.chat)
    sides = [
        lambda: world.respond(request),
        {
            "ban": lambda: world.respond(ban),
            "block": lambda: orders.block(world.bot, mallory.id),
            "block the group": lambda: orders.block(world.bot, group.home),
        }[shut_out],
    ]
    if not interleaved(
        world, *sides[:: 1 if goes_first == "the request" else -1], first_makes=calls
    ):
        return False
    stored = world.stored(group)
    seated = stored.table.stage.players if stored.table.stage else ()
    assert mallory.id not in (*seated, *stored.watchers, *stored.table.expected), calls
    return True


@pytest.mark.parametrize("venue", ["group", "invitation"])
def test_forget_is_no_way_back_into_a_game_after_a_kick(world, people, venue):
    alice, bob, celia = people
    group = world.lobby(*people) if venue == "group" else None
    link = None if group else world.invited(*people)

    def asks_for_a_seat():
        bob.says("/join", group) if group else bob.does("follow", link)

    alice.says("/kick Bob", group)
    bob.says("/forget yes")
    assert str(bob.id) not in world.all_stored()
    bob.says("/start")
    asks_for_a_seat()
    assert "were removed" in (group or bob).last_text
    if group:
        alice.says("/stop", group)
        celia.says("/new", group)
        asks_for_a_seat()
        assert bob.id in group.stage.players


def test_the_log_names_a_solo_table_without_its_persons_id(world, capsys, caplog, monkeypatch):
    alice, bob = world.people("Alice", "Bob")
    caplog.set_level(logging.INFO, "handlers")
    monkeypatch.setattr(logging.getLogger("handlers"), "handlers", [logs._JsonLines()])
    for person in (alice, bob, alice):
        person.says("/new easy")
        person.says("/stop")
    printed = capsys.readouterr().out
    tables = [json.loads(line)["table"] for line in printed.splitlines()]
    assert tables[0] == tables[-1] and len(set(tables)) == 2
    assert str(alice.id) not in printed and str(bob.id) not in printed
