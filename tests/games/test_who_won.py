"""Points, kicks, the season that a game belongs to, and what a rating or a trend is worth."""

import re
import zlib
from fractions import Fraction
from types import SimpleNamespace

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from engine.table.events import GameEnded, Standing, Tally
from handlers.records.seasons import with_season_game
from handlers.stored.season import SEASONS, Season
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES, Person
from infra.store import Item
from tests.games.test_many_players import seated_at
from tests.games.test_seasons import in_season, quick_game, sheet

# At a table of seven, places 3 and 3, 1 and 5, and 4 and 2 each beat eight rivals of twelve.
NIGHT = ({1: 3, 2: 1, 3: 4, 4: 2, 5: 5, 6: 6, 7: 7}, {1: 3, 2: 5, 3: 2, 4: 7, 5: 6, 6: 1, 7: 4})


def test_equal_points_share_a_title_however_they_would_round(world):
    season, people = Season().started("Club", 0), {p: Person(f"P{p}x") for p in range(1, 8)}
    for places in NIGHT:
        standings = tuple(Standing(p, place, place, Tally()) for p, place in places.items())
        season = with_season_game(
            season, GameEnded(1, standings, None), people, 1, 0, was_warned=False
        )
    alice = world.person("Alice")
    group = world.group(alice)
    world.run(SEASONS.update(world.bot, group.home, lambda _: season))
    alice.says("/results", group)
    column = [(row[4], float(row[6])) for row in sheet(group)[1:]]
    sums = {name: round(sum(p for n, p in column if n == name), 4) for name, _ in column}
    assert sums["P1x"] == sums["P2x"] == sums["P3x"] == 133.3333
    alice.says("/season end", group)
    assert "Champion of season 1: P1x, P2x, P3x (points 133.3)." in group.last_text


@pytest.mark.parametrize("is_running", [True, False])
def test_a_running_season_of_format_1_is_recomputed_and_a_named_champion_stands(is_running):
    def rounded(places):
        return [[p - 1, place, 0, round(100 * (7 - place) / 6)] for p, place in places.items()]

    entrants = [[p, f"P{p}x"] for p in range(1, 8)]
    titles = [] if is_running else [[1, entrants[:1], 134]]
    fields = [1, is_running, "", entrants, [[0, 1, rounded(each)] for each in NIGHT], 0, titles, []]
    item = Item(SEASONS.key(1), 1, 1, zlib.compress(msgpack.encode(fields)))
    season = SEASONS.open(item, 0).value
    best = [rank.points for rank in season.standings() if rank.place == 1]
    assert best == ([Fraction(400, 3)] * 3 if is_running else [134])
    assert [title.points for title in season.titles] == ([] if is_running else [134])


def with_ducks(world, group, **ducks):
    def edit(stored):
        game = stored.table.stage
        for player, person in stored.people.items():
            game = game.with_seat(player, total=ducks.get(person.name, 0))
        return replace(stored, table=replace(stored.table, stage=game))

    world.run(TABLES.update(world.bot, group.home, edit))


def career(world, person):
    return world.run(CAREERS.get(world.bot, person.id)).stats


def points(person):
    person.says("/results")
    return {row[4]: row[6] for row in sheet(person)[1:]}


def test_kicking_the_only_rival_ends_the_game_as_if_stopped(world):
    alice, bob = world.people("Alice", "Bob")
    group = in_season(world, alice, bob)
    quick_game(world, group, alice, bob, finish=False)
    with_ducks(world, group, Alice=18)
    alice.says("/kick Bob", group)
    assert "was stopped" in group.last_text and "wins" not in group.transcript.partition("dealt")[2]
    assert career(world, alice).games == career(world, bob).games == 0
    assert points(alice) == {"Alice": "", "Bob": ""}


@pytest.mark.parametrize("how", ["/kick Bob", "/ban Bob", "remove"])
def test_whoever_kicks_a_leader_gets_nothing_and_is_told(world, people, how):
    alice, bob, celia = people
    group = in_season(world, *people)
    quick_game(world, group, *people, finish=False)
    with_ducks(world, group, Alice=90, Celia=500)
    if how == "remove":
        alice.does("remove", bob.account, group.chat)
    else:
        alice.says(how, group)
    assert "gives you no win, rating or points" in alice.last_text
    celia.says("/scores")
    assert "Bob: 0 this round, 0 in all (removed from the game)" in celia.last_text
    world.play(alice, celia)
    assert "Game over, with no winner." in celia.last_text
    assert re.search(r"3\. Bob: .*\(removed in round 1\)", celia.last_text)
    assert "left" not in celia.transcript.replace("Time left", "")
    mine = career(world, alice)
    assert (mine.games, mine.wins, mine.skill, career(world, bob).games) == (1, 0, None, 0)
    assert points(alice) == {"Alice": "0", "Celia": "0", "Bob": ""}


def test_bystanders_are_scored_as_if_the_kicked_had_never_sat_down(world, people):
    alice, _, celia = people
    group = in_season(world, *people)
    quick_game(world, group, *people, finish=False)
    with_ducks(world, group, Alice=200, Bob=300)
    alice.says("/kick Bob", group)
    world.play(alice, celia)
    assert points(alice) == {"Celia": "100", "Alice": "0", "Bob": ""}
    assert career(world, celia).wins == 1 and career(world, alice).skill


def test_kicking_someone_who_is_away_scores_as_their_leaving(world):
    alice, bob = world.people("Alice", "Bob")
    group = in_season(world, alice, bob)
    quick_game(world, group, alice, bob, finish=False)
    with_ducks(world, group, Alice=18)
    bob.does("block")
    alice.says("/kick Bob", group)
    assert "You win!" in alice.last_text and points(alice) == {"Alice": "100", "Bob": "0"}
    assert career(world, bob).games == 1


def test_skipping_a_leader_until_they_are_away_is_no_way_to_a_win_either(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob, options="timer=off")
    while "is away" not in group.transcript:
        alice.says("/skip", group)
        world.wait(10)
        if alice.id in group.stage.awaited:
            alice.moves()
    with_ducks(world, group, Alice=90)
    alice.says("/kick Bob", group)
    assert "was stopped" in group.last_text and career(world, alice).wins == 0


def test_a_host_gains_nothing_by_a_kick_at_one_of_several_tables_either(world):
    people = world.people(*(f"P{number:02}x" for number in range(11)))
    group, host = world.game(*people, options="tables=auto board=text timer=off"), people[0]
    rival = next(other for other in people[1:] if seated_at(other) == seated_at(host))
    part = SimpleNamespace(home=f"{group.home}t{seated_at(host)}")
    with_ducks(world, part, P00x=9)
    host.says(f"/kick {rival.name}", group)
    assert "gives you no win" in host.last_text


def test_a_season_that_is_ended_in_mid_night_waits_for_every_table(world):
    world.pace = 0.5
    people = world.people(*(f"P{number:02}x" for number in range(11)))
    group = in_season(world, *people)
    people[0].says("/new tables=auto rounds=1 board=text timer=off", group)
    for person in people[1:]:
        person.says("/join", group)
    people[0].says("/begin", group)
    world.play(*(person for person in people if seated_at(person) == 1))
    world.wait(80)
    people[0].says("/season end", group)
    assert "when those being played are over" in group.last_text
    people[0].says("/season start", group)
    assert "Champion" not in group.transcript
    world.play(*people)
    world.wait(120)
    assert group.transcript.count("Champion of season 1") == 1 and "is over" in group.last_text
    people[0].says("/results 1")
    assert len(sheet(people[0])) == 1 + 11
    people[0].says("/season")
    assert "No game has counted" in people[0].last_text and "Champion" in people[0].last_text
    world.wait(2000)
    assert not world.wakeups.queued


def test_it_waits_for_two_topics_and_for_no_game_that_was_dealt_later(world, people):
    alice, bob, celia = people
    group = world.group(*people, kind="forum")
    topics = [
        None,
        *(alice.account.open_topic(group.chat, name) and max(group.chat.topics) for name in "AB"),
    ]

    def deal(topic, guest):
        for person, words in ((alice, "/new timer=off"), (guest, "/join"), (alice, "/begin")):
            person.says(words, group, topic=topic)

    alice.says("/season start", group)
    deal(topics[0], bob)
    deal(topics[1], celia)
    alice.says("/season end", group)
    deal(topics[2], bob)
    world.wait(60)
    bob.says("/leave", group)
    world.wait(60)
    assert "Champion" not in group.transcript
    celia.says("/leave", group, topic=topics[1])
    world.wait(60)
    assert "Champion of season 1: Alice (points 200)." in group.last_text
    bob.says("/leave", group, topic=topics[2])
    assert len(world.run(SEASONS.get(world.bot, group.home)).games) == 2


def test_a_game_that_was_dealt_before_a_season_began_is_not_its(world, people):
    alice, bob, _ = people
    group = world.game(alice, bob, options="rounds=1 board=text")
    alice.says("/season start", group)
    world.play(alice, bob)
    bob.says("/season")
    assert "No game has counted yet" in bob.last_text


def test_a_rating_is_provisional_until_it_rests_on_some_games(world):
    host, *guests = people = world.people(*"ABCDE")
    group, marked = world.group(*people), []
    for _ in range(7):
        quick_game(world, group, *people, finish=False)
        for guest in guests:
            guest.says("/leave")
        for words in ("/stats", "/top"):
            guests[1].says(words)
        marked.append("(provisional)" in guests[1].last_text)
        host.says("/stats")
        assert ("(provisional)" in host.last_text) == (career(world, host).skill.doubt > 6)
    assert marked[0] and not marked[-1]


def test_games_with_hints_are_no_sign_of_progress(world):
    alice = world.person("Alice")
    for number in range(4):
        alice.says("/new easy quick board=text")
        if number > 1:
            alice.says("/hint")
        world.play(alice)
    alice.says("/stats")
    assert "falling" not in alice.last_text and "your progress: 2" in alice.last_text
    assert re.search(r"Against easy: ahead in \d of 2", alice.last_text)
    assert "Games: 4" in alice.last_text
