"""The daily deal."""

import re
import zlib
from collections import Counter

import pytest
from msgspec import msgpack

from engine.daily import deal_of, par_of
from engine.round import as_dealt
from handlers.stored.daily import MOST_RANKED, SECRET, Day, Ranking
from handlers.stored.days import shard_name
from handlers.stored.repository import DAY
from handlers.stored.stored_table import TABLES
from handlers.venues import TableKey
from tests.pages import PAGE_URL
from tests.world import World

DATE = "2027-01-15"


def table_of(person):
    world = person.world
    return world.run(TABLES.get(world.bot, str(TableKey.daily(person.id)))).table


def plays(person, command="/daily", pick=0):
    """Returns the round."""
    person.says(command)
    while table_of(person).stage:
        person.moves(person.choices[pick])
    person.world.wait(5)
    return table_of(person).last_round.round


def result_of(person):
    """Ducks, par, place, players and streak."""
    said = r"result: (\d+|given up).*\nPar.*: (\d+).*\n.*: (\d+) of (\d+).\nDays in a row: (\d+)"
    return tuple(int(n) if n.isdecimal() else n for n in re.findall(said, person.transcript)[-1])


def until_midnight(world, less=0):
    world.wait(DAY - world.now % DAY - less)


def test_two_who_pick_alike_get_the_same_round_and_share_a_place(world, people):
    alice, bob, celia = people
    first, second, other = plays(alice), plays(bob), plays(celia, pick=-1)
    assert first == second != other and as_dealt(first) == as_dealt(other)
    ducks, par = first.ducks[0], par_of(as_dealt(first))
    assert result_of(alice) == (ducks, par, 1, 1, 1) and result_of(bob) == (ducks, par, 1, 2, 1)
    assert result_of(celia) == (other.ducks[0], par, 1 + 2 * (ducks < other.ducks[0]), 3, 1)
    result, review = alice.messages[-2:]
    assert f"6 Takes, {DATE}: {ducks} ducks, par {par}. https://t.me/" in result.text
    assert "Share" in result.labels and f"Your round: {ducks} ducks" in review.text
    alice.says("/stats")
    assert "No finished games" in alice.last_text


def test_only_the_first_try_counts(world):
    alice = world.person("Alice")
    first = plays(alice)
    counted = result_of(alice)
    alice.says("/daily")
    assert table_of(alice).stage is None and result_of(alice) == counted
    second = plays(alice, "/daily again", pick=-1)
    assert second.ducks[0] != first.ducks[0] and as_dealt(second) == as_dealt(first)
    assert result_of(alice) == counted and "Only your first try counts." in alice.transcript


@pytest.mark.parametrize("command", [("/stop", "yes"), ("/leave", "yes")])
def test_a_try_that_is_given_up_counts_and_ranks_last(world, command):
    alice, bob = world.people("Alice", "Bob")
    plays(bob)
    alice.says("/daily")
    alice.moves()
    for text in command:
        alice.says(text)
    assert result_of(alice)[::2] == ("given up", 2, 1) and "Share" not in alice.last_message.labels
    plays(alice, "/daily again")
    assert result_of(alice)[::2] == ("given up", 2, 1)


def test_a_deal_begun_before_midnight_is_that_days_and_streaks_count_days(world):
    alice, bob = world.people("Alice", "Bob")
    plays(bob)
    until_midnight(world, less=10)
    alice.says("/daily")
    dealt = table_of(alice).stage.round
    world.wait(60)
    alice.says("/daily yesterday")
    assert "First finish this earlier deal" in alice.last_text
    assert as_dealt(plays(alice)) == dealt and result_of(alice)[3:] == (2, 1)
    alice.taps("Try the deal again")
    assert "There is a new deal" in alice.last_text and table_of(alice).stage is None
    assert as_dealt(plays(alice)) != dealt and result_of(alice)[2:] == (1, 1, 2)
    world.wait(2 * DAY)
    plays(alice)
    assert result_of(alice)[-1] == 1


def test_yesterdays_best_line_is_the_first_try_with_fewest_ducks(world, people):
    rounds = [plays(person, pick=pick) for person, pick in zip(people, (0, -1, 1), strict=True)]
    best = min(rounds, key=lambda round_: round_.ducks[0])
    people[0].says("/daily yesterday")
    assert "Nobody finished" in people[0].last_text
    until_midnight(world)
    people[0].taps("Yesterday's best")
    text = people[0].last_text
    assert f"{DATE}\nThe best first try: {best.ducks[0]} duck" in text and "Players: 3." in text
    line = re.findall(r"(?m)^(\d+) (?:went|took)", text)
    assert list(map(int, line)) == [turn.cards[0] for turn in best.turns]


def test_the_deal_outlasts_a_restart_and_a_new_token_and_is_no_other_bots(world):
    alice = world.person("Alice")
    dealt = as_dealt(plays(alice))
    with World(seed=2, store=world.store) as restarted, World(seed=3) as other:
        restarted.telegram.token = "654321:another-token"
        restarted.person("Alice")
        bob = restarted.person("Bob")
        assert as_dealt(plays(bob)) == dealt and result_of(bob)[3] == 2
        assert as_dealt(plays(other.person("Celia"))) != dealt
    secret = world.run(SECRET.get(world.bot, "all")).key
    assert deal_of(secret, int(world.now // DAY)) == dealt and secret not in alice.transcript


def test_it_has_no_hints_options_or_skipping_and_leaves_another_game_alone(world):
    alice = world.person("Alice")
    alice.says("/daily")
    assert "Hint" not in alice.last_message.labels
    for text in ("/hint", "/options timer=5", "/skip"):
        alice.says(text)
        assert "the same for everyone" in alice.last_text
    alice.says("/new easy")
    assert alice.stage and table_of(alice).stage.turn_number == 1


def test_it_writes_to_nobody_who_has_not_asked(world):
    alice, bob = world.people("Alice", "Bob")
    plays(alice)
    bob.says("/daily")
    heard = len(alice.messages), len(bob.messages)
    world.wait(8 * DAY)
    assert (len(alice.messages), len(bob.messages)) == heard and table_of(bob).stage is None


def test_a_group_ranks_its_own_people_with_one_tap_to_play(world):
    alice, sam, other_sam, stranger = world.people("Alice", "Sam", "Sam", "Eve")
    group, ducks = world.group(alice, sam, other_sam), plays(alice).ducks[0]
    plays(stranger)
    sam.says("/daily", group)
    assert "Nobody here is listed yet" in group.last_text
    link = other_sam.taps("Daily deal", group).url
    other_sam.does("follow", link)
    assert other_sam.is_asked
    other_sam.says("/stop yes")
    plays(sam)
    alice.says("/daily", group)
    ranks = re.findall(r"(\d)\. (.*): (.*)", group.last_text)
    assert [(place, told) for place, _, told in ranks] == [
        *[("1", f"{ducks} ducks")] * 2,
        ("3", "given up"),
    ]
    assert len({name for _, name, _ in ranks}) == 3 and "Eve" not in group.last_text
    until_midnight(world)
    alice.says("/daily", group)
    assert "Nobody here" in group.last_text


def test_forgetting_leaves_only_a_count(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    alice.says("/daily", group)
    plays(alice)
    alice.says("/mydata")
    assert b'"streak": 1' in alice.last_message.document.content
    alice.says("/daily again")
    alice.says("/forget yes")
    assert "Alice" not in world.all_stored() and str(alice.id) not in world.all_stored()
    plays(alice, pick=-1)
    assert "not ranked, since you had seen this deal" in alice.transcript
    alice.says("/daily", group)
    assert "Nobody here" in group.last_text
    plays(bob)
    assert result_of(bob)[3] == 2
    until_midnight(world)
    plays(alice)
    assert result_of(alice)[2:4] == (1, 1)


def test_no_item_grows_with_the_players():
    ranking, played = Ranking(), deal_of("secret", 1)
    for player in range(2_000):
        ranking = ranking.with_try(10**12 + player, 1, player * 7 % 60)
    shard = Day(dict.fromkeys(range(100), 100_000), played, 9)
    assert len(ranking.ducks) == MOST_RANKED and set(ranking.ducks.values()) == {0}
    assert all(len(zlib.compress(msgpack.encode(item))) < 1024 for item in (ranking, shard))


def test_a_hundred_thousand_players_spread_their_writes():
    """DynamoDB takes 500 transactional writes a second to one key."""
    keys = (str(TableKey.daily(5_000_000_000 + 7 * person)) for person in range(100_000))
    writes = Counter(shard_name(1, key) for key in keys)
    even_if_all_finish_in_a_minute = max(writes.values()) / 60
    assert even_if_all_finish_in_a_minute < 500 / 4


def test_at_the_live_table():
    with World(page_url=PAGE_URL) as world:
        alice = world.person("Alice")
        alice.says("/daily")
        page = alice.opens_page()
        assert page.table == "daily" and not page.view["mayHint"]
        world.play(page)
        world.wait(10)
        ducks = table_of(alice).last_round.round.ducks[0]
        assert page.view["details"][0] == f"Your result: {ducks} ducks."
        assert sum("Your place so far: 1 of 1." in text for text in page.heard) == 1
        page.presses("Try the deal again")
        assert len(page.view["hand"]) == 10


@pytest.mark.parametrize("text", ["/leave", "leave"])
def test_leaving_asks_before_it_gives_up_the_try(world, text):
    alice = world.person("Alice")
    alice.says("/daily")
    alice.says(text)
    assert "still counts" in alice.last_text and table_of(alice).stage
    alice.says("yes")
    assert table_of(alice).stage is None


def test_after_midnight_a_page_offers_the_new_deal():
    with World(page_url=PAGE_URL) as world:
        alice = world.person("Alice")
        alice.says("/daily")
        page = alice.opens_page()
        world.play(page)
        world.wait(DAY - world.now % DAY - 10)
        page.connects()
        world.wait(20)
        page.presses("Try the deal again")
        page.presses("Daily deal")
        assert len(page.view["hand"]) == 10
