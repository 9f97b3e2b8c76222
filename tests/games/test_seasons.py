"""A club's month, and what a season does at its edges."""

import csv
import re
from collections import Counter
from fractions import Fraction
from math import floor
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.season import points_for
from handlers.stored import season as stored
from handlers.stored.season import SEASONS, Entrant, Line, Played, Season, Title
from tests.world import visible

WEEK = 7 * 86400


def points_from(text):
    """Worked out from the standings that a group was told, as a player would."""
    points = Counter()
    for result in text.split("Game over")[1:]:
        places = {n: int(p) for p, n in re.findall(r"^(\d+)\. (.+?): \d+ duck", result, re.M)}
        for name, place in places.items():
            rivals = [other for rival, other in places.items() if rival != name]
            beaten = sum(other > place for other in rivals) + Fraction(rivals.count(place), 2)
            points[name] += 100 * beaten / len(rivals)
    return points


def tenths(points):
    return f"{floor(10 * points + Fraction(1, 2)) / 10:g}"


def sheet(chat):
    content = chat.last_message.document.content
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))


def in_season(world, *people):
    group = world.group(*people)
    people[0].says("/season start", group)
    return group


def quick_game(world, group, host, *guests, finish=True):
    world.wait(60)
    host.says("/new quick board=text", group)
    for guest in guests:
        guest.says("/join", group)
    host.says("/begin", group)
    if finish:
        world.play(host, *guests)


def test_a_month_of_game_nights_has_the_champion_that_its_results_give(world):
    world.pace = 0.3
    organiser, *members = club = world.people(
        *(f"Member {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWX")
    )
    pest, late = members.pop(), members[-1]
    group, told = world.group(*club, kind="group", title="Club"), []
    world.telegram.watchers.append(
        lambda m: m.from_bot and m.chat.id < 0 and not m.edit_date and told.append(visible(m.text))
    )
    organiser.says("/season start", group)
    for night, count in enumerate((14, 19, 23, 16)):
        world.wait(WEEK)
        organiser.says(
            "/new tables=auto start=2h rounds=1 timer=1h board=text"
            if not night
            else "/new start=2h",
            group,
        )
        coming = [organiser, *members[: count - 1]]
        for member in coming[1:]:
            member.says("/join", group)
        pest.says("/join", group)
        if not night:
            organiser.says(f"/ban {pest.name}", group)
        world.wait(7200)
        assert all(person.is_asked for person in coming) and not pest.prompt
        if late not in coming:
            late.says("/join", group)
        if night == 1:
            coming.pop().says("/leave")
        if night == 2:
            organiser.does("migrate", group)
        world.play(*coming)
        world.wait(60)
        assert "Every table has finished" in group.last_text
    points = points_from("\n".join(told))
    assert "\n".join(told).count("Game over") == 2 + 2 + 3 + 2 and len(points) == 23

    organiser.says("/season", group)
    first_page = group.last_text
    organiser.taps("Page 2", group)
    shown = re.findall(r"\d+\. (.+): points ([\d.]+)", first_page + group.last_text)
    assert (
        dict(shown) == {name: tenths(total) for name, total in points.items()} and len(shown) == 23
    )
    late.says("/season")
    place = 1 + sum(total > points[late.name] for total in points.values())
    assert late.last_text.splitlines()[1].startswith(f"Your place: {place} of 23.")
    organiser.says("/results", group)
    assert len(sheet(group)) == 1 + 14 + 19 + 23 + 16
    organiser.says("/season end", group)
    champion, best = points.most_common(1)[0]
    assert f"Champion of season 1: {champion} (points {tenths(best)})." in group.last_text
    world.wait(60)
    organiser.says("/season start", group)
    organiser.says("/season", group)
    assert "Club, season 2" in group.last_text and champion in group.last_text


@given(st.lists(st.integers(1, 10), min_size=2, max_size=10))
def test_points_average_fifty_at_any_table_and_follow_the_places(places):
    points = [points_for(place, places) for place in places]
    assert abs(sum(points) / len(points) - 50) <= 0.5
    assert all(
        (a < b) == (p > q)
        for a, p in zip(places, points, strict=True)
        for b, q in zip(places, points, strict=True)
    )


def test_the_file_keeps_names_as_text_and_lists_a_stopped_game(world):
    admin, *players = world.people("Olga", "=1+1", "ليلى", "a;@SUM(1)", "007")
    group = in_season(world, admin, *players)
    quick_game(world, group, *players)
    quick_game(world, group, *players, finish=False)
    admin.says("/stop", group)
    admin.says("/results", group)
    heading, *rows = sheet(group)
    assert heading[4:] == ["Player", "Ducks", "Points", "Stopped by"]
    assert {row[4] for row in rows} == {"'=1+1", "ليلى", "a\uff1b@SUM(1)", "'007"}
    assert [(row[0], bool(row[6]), row[7]) for row in rows[3:5]] == [
        ("1", True, ""),
        ("2", False, "Olga"),
    ]
    for person in (admin, players[1]):
        person.says("/forget yes")
        assert person.name not in world.all_stored() and str(person.id) not in world.all_stored()


def test_only_admins_run_a_season_and_an_old_button_ends_no_later_one(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    world.pace = 15
    bob.says("/season", group)
    assert "Only a group admin" in bob.taps("Start a season", group).text
    world.post(alice.says("/season بدء", group))
    alice.says("/season", group)
    old = group.last_message
    alice.says("/season end", group)
    assert "no champion" in group.last_text
    alice.says("/season start", group)
    assert "Too late" in alice.taps("End the season", on=old).text
    assert group.transcript.count("has begun") == 2


def test_computers_and_games_outside_the_season_give_no_points(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    quick_game(world, group, alice, bob)
    for command in ("/season start", "/new quick", "/bot easy", "/begin"):
        alice.says(command, group)
    world.play(alice)
    world.wait(70)
    alice.says("/season", group)
    assert "No game has counted yet" in group.last_text


def test_top_and_stats_give_ones_own_rank_and_top_takes_no_period(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    quick_game(world, group, alice, bob)
    bob.says("/top", group)
    place = re.search(r"(\d)\. Bob", group.last_text)[1]
    assert group.last_text.endswith(f"Bob: rank {place} of 2")
    bob.says("/stats")
    assert bob.last_text.endswith(f"Friday Games: rank {place} of 2")
    bob.says("/top month", group)
    assert "/season" in group.last_text and "rating" not in group.last_text


@pytest.mark.parametrize("how", ["typed", "tapped", "privately"])
def test_a_full_season_says_so_before_the_deal(world, monkeypatch, how):
    monkeypatch.setattr(stored, "MOST_GAMES", 1)
    alice, bob = world.people("Alice", "Bob")
    group = in_season(world, alice, bob)
    quick_game(world, group, alice, bob)
    world.wait(60)
    assert "is full" not in group.transcript
    if how == "tapped":
        alice.taps("Play again", group)
    else:
        alice.says("/again", group if how == "typed" else None)
    assert "this game will not count" in group.last_text
    bob.says("/join", group)
    alice.says("/quick", group)
    world.play(alice, bob)
    world.wait(60)
    alice.says("/season", group)
    assert "Games left out: 1" in group.last_text and "games 2" not in group.last_text


def test_a_game_whose_lobby_gave_no_warning_counts_though_the_season_has_filled(world, monkeypatch):
    alice, bob = world.people("Alice", "Bob")
    group = in_season(world, alice, bob)
    quick_game(world, group, alice, bob)
    quick_game(world, group, alice, bob, finish=False)
    monkeypatch.setattr(stored, "MOST_GAMES", 1)
    world.play(alice, bob)
    bob.says("/season")
    assert "games 2" in bob.last_text
    alice.says("/new", group)
    world.wait(60)
    lobby = group.last_message
    assert "will not count" in lobby.text
    alice.says("/season end", group)
    world.wait(60)
    assert "will not count" not in lobby.text


def test_an_earlier_seasons_games_can_still_be_had_and_erased(world):
    alice, bob, celia = world.people("Alice", "Bob", "Celia")
    group = in_season(world, alice, bob, celia)
    for players in ((alice, bob), (alice, celia)):
        quick_game(world, group, *players)
        alice.says("/season end", group)
        world.wait(80)
        alice.says("/season", group)
        alice.taps("Start a season", group)

    def players(chat):
        return {row[4] for row in sheet(chat)[1:]}

    world.wait(80)
    alice.says("/results", group)
    assert players(group) == {"Alice", "Celia"} and "season 2" in group.last_text
    alice.taps("Results of season 1", group)
    assert players(group) == {"Alice", "Bob"}
    for words in ("/results 1", "Results of season 1"):
        bob.says("/help")
        bob.says(words)
        assert players(bob) == {"Alice", "Bob"}
    bob.says("/results 4")
    assert "no season 4" in bob.last_text
    bob.says("/mydata")
    assert b'"season": 1' in bob.last_message.document.content
    bob.says("/forget yes")
    alice.says("/results 1")
    assert players(alice) == {"Alice", "A former player"} and "Bob" not in world.all_stored()


def test_the_largest_season_fits_in_an_item_and_its_pages_in_a_message(world):
    rng, alice = Random(1), world.person("Alice")
    group = world.group(alice)
    entrants = tuple(
        Entrant(rng.getrandbits(52), rng.randbytes(12).hex())
        for _ in range(stored.MOST_ENTRANTS + 10)
    )
    games = tuple(
        Played(
            rng.getrandbits(31),
            4,
            tuple(
                Line(rng.randrange(1000), n, rng.randrange(999), rng.randrange(101))
                for n in range(10)
            ),
        )
        for _ in range(stored.MOST_GAMES)
    )
    titles = tuple(Title(n, entrants[n : n + 10], 99999) for n in range(stored.MOST_SEASONS))
    season = Season(101, True, "Club", entrants, games, titles=titles)
    assert len(SEASONS.pack("", season, 0, 0).data) < 100_000
    world.run(SEASONS.update(world.bot, group.home, lambda _: season))
    alice.says("/season", group)
    assert "Page 1 of 50" in group.last_text


def test_a_kick_wins_no_points(world):
    alice, bob, celia = people = world.people("Alice", "Bob", "Celia")
    group = in_season(world, *people)
    quick_game(world, group, bob, alice, celia, finish=False)
    for name in ("Alice", "Celia"):
        bob.says(f"/kick {name}", group)
    bob.says("/results")
    assert {row[4]: row[6] for row in sheet(bob)[1:]} == {"Bob": "", "Alice": "", "Celia": ""}


def test_a_season_does_not_end_while_the_group_could_not_be_told(world):
    alice, bob = world.people("Alice", "Bob")
    group = in_season(world, alice, bob)
    for _ in range(5):
        bob.says("/season", group)
    alice.says("/season end", group)
    assert "try again in a minute" in alice.last_text
    world.wait(75)
    alice.says("/season end", group)
    assert "Season 1 is over" in group.last_text
