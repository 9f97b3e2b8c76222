"""Coming late, stepping out, undoing a leave and finishing early."""

import re
from fractions import Fraction
from functools import partial
from itertools import count
from random import Random

import pytest
from msgspec.structs import replace
from openskill.models import BradleyTerryFull

from engine.table.actions import Actor, Kick
from engine.table.state import Presence
from engine.table.step import step
from handlers.stored.search import SEARCHES, THE_SEARCH
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS
from tests.races import interleaved
from tests.world import World

DAY = 24 * 3600


def to_round(world, group, number, *people):
    world.play(*people, until=lambda: not group.stage or group.stage.round_number == number)


def totals(group):
    return {seat.player: seat.total for seat in group.stage.seats}


def an_evening(world, table, people, late):
    """Three rounds. `table` is the group, or None at an invited table."""
    alice, bob, celia, david = people

    def has_dealt(number):
        return lambda: f"Round {number} is dealt" in alice.transcript

    late.says("/join now", table)
    bob.says("/auto", table)
    world.play(alice, celia, david, until=lambda: "Bob (auto)" in alice.transcript)
    assert "Bob (auto)" in alice.transcript and "did not pick in time" not in bob.transcript
    bob.says("/back", table)
    celia.says("/leave", table)
    celia.says("/back", table)
    world.play(*people, until=has_dealt(2))
    world.play(*people, late, until=has_dealt(3))
    for person in (david, late):
        person.says("/finish", table)
    assert "Still needed: 1" in (table or late).last_text
    alice.taps("Make this the last round")
    assert "Agreed: round 3 is the last" in bob.last_text
    world.play(*people, late)
    assert "Round 4" not in alice.transcript and "(came in round 2)" in alice.last_text


def places_by_the_reports(reader, people, late):
    """From each round's ducks as they were told, and no total of the bot's."""
    text, ducks = reader.transcript.replace("You:", f"{reader.name}:"), {}
    rounds = {p: list(map(int, re.findall(rf"{p.name}: (\d+) this round", text))) for p in people}
    ducks = {person: sum(taken) for person, taken in rounds.items()}
    own = re.findall(rf"{late.name}: (\d+) this round", text)
    ducks[late] = max(taken[0] for taken in rounds.values()) + sum(map(int, own))
    for person, total in ducks.items():
        assert re.search(rf"\d\. {person.name}: {total} duck", text)
    return {person: 1 + sum(n < total for n in ducks.values()) for person, total in ducks.items()}


def check_ratings(world, places, late):
    model, rated = BradleyTerryFull(), [person for person in places if person is not late]
    after = model.rate([[model.rating()] for _ in rated], ranks=[places[p] for p in rated])
    for person, (skill,) in zip(rated, after, strict=True):
        person.says("/stats")
        assert f"Rating: {round(1000 + 40 * (skill.mu - 3 * skill.sigma))} " in person.last_text
    stats = world.run(CAREERS.get(world.bot, late.id)).stats
    assert (stats.games, stats.wins, stats.skill) == (1, places[late] == 1, None)


def test_an_evening_in_a_group(world):
    *people, eve = world.people("Alice", "Bob", "Celia", "David", "Eve")
    group = world.group(*people, eve)
    people[0].says("/season start", group)
    people[0].says("/new limit=200", group)
    for person in people[1:]:
        person.says("/join", group)
    people[0].says("/begin", group)
    eve.says("/join", group)
    assert "/join@SixTakesBot now" in group.last_text and "Deal me in" in group.last_message.labels
    an_evening(world, group, people, eve)
    places = places_by_the_reports(people[0], people, eve)
    check_ratings(world, places, eve)
    season = world.run(SEASONS.get(world.bot, group.home))
    points = {season.entrants[rank.entrant].player: rank.points for rank in season.standings()}

    def halves_beaten(person):
        others = [places[other] for other in people if other is not person]
        return sum(2 * (other > places[person]) + (other == places[person]) for other in others)

    assert points == {person.id: Fraction(100 * halves_beaten(person), 6) for person in people}
    people[0].says("/again", group)
    assert group.stage.options.rounds is None


def test_an_evening_by_invitation_with_talk(world):
    *people, eve = world.people("Alice", "Bob", "Celia", "David", "Eve")
    link = world.invited(*people, options="limit=200")
    people[1].says("/say Eve is on her way")
    people[0].says("/begin")
    eve.does("follow", link)
    assert eve.last_message.labels[0] == "Deal me in"
    an_evening(world, None, people, eve)
    check_ratings(world, places_by_the_reports(people[0], people, eve), eve)
    eve.says("/say Thanks for waiting")
    assert "Bob says:\nEve is on her way" in people[2].transcript
    assert people[2].last_text.endswith("Eve says:\nThanks for waiting")
    people[0].says("/again")
    assert "asks for another game" in people[2].last_text and "another game" in eve.last_text


def test_two_latecomers_for_one_seat_and_one_who_thinks_better(world):
    alice, bob, celia, david, eve = people = world.people("Alice", "Bob", "Celia", "David", "Eve")
    group = world.group(*people)
    alice.says("/new draft=on limit=200", group)
    bob.says("/join", group)
    for _ in range(3):
        alice.says("/bot easy", group)
    alice.says("/begin", group)
    celia.says("/join now", group)
    david.says("/join now", group)
    assert group.last_text == "The table is full."
    celia.says("/leave", group)
    celia.says("/join", group)
    eve.says("/join now", group)
    eve.says("/join now", group)
    for person in (alice, bob):
        person.says("/auto", group)
    to_round(world, group, 2, alice, bob)
    assert [seat.player for seat in group.stage.seats[5:]] == [eve.id]
    assert totals(group)[eve.id] == max(totals(group).values())
    assert world.stored(group).table.next_up == (celia.id,)


def test_a_latecomer_is_told_if_someone_goes_out_first(world):
    *people, late = world.people("Alice", "Bob", "Celia", "David", "Eve", "Finn")
    group = world.game(*people, options="limit=20")
    late.does("join", group)
    late.taps("Deal me in", group)
    to_round(world, group, 2, *people)
    assert "Someone is out" in late.last_text and late.id not in totals(group)
    assert world.stored(group).table.next_up == (late.id,)
    late.says("/join now", group)
    assert "nobody more is dealt in" in group.last_text


@pytest.mark.parametrize(
    ("options", "reason"),
    [("rounds=1", "This round is the last"), ("tables=auto draft=on", "Nobody can be dealt")],
)
def test_where_nobody_is_dealt_in(world, options, reason):
    *people, late = world.people(*"ABCDEFGH")
    group = world.game(*people, options=options)
    late.does("join", group)
    late.says("/join now", group)
    assert reason in group.last_text
    late.says("/join", group)
    assert "next game" in group.last_text and "now" not in group.last_text


def test_a_latecomer_who_is_forgotten_is_not_dealt_in(world, people):
    alice, bob, celia = people
    group = world.game(alice, bob, options="limit=200")
    celia.does("join", group)
    celia.says("/join now", group)
    celia.says("/forget yes")
    to_round(world, group, 2, alice, bob)
    assert len(group.stage.seats) == 2 and str(celia.id) not in repr(world.stored(group))


def test_someone_erased_in_mid_game_comes_late_as_a_new_person(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="limit=200")
    for text, chat in (("/forget yes", None), ("/start", None), ("/join now", group)):
        celia.says(text, chat)
    to_round(world, group, 2, alice, bob)
    assert len(group.stage.seats) == 4 and len(celia.choices) == 10
    assert totals(group)[celia.id] == max(totals(group)[person.id] for person in (alice, bob))


def test_a_leave_can_be_undone_only_in_its_round(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="limit=200")
    celia.says("/leave")
    assert "/back undoes" in celia.last_text
    world.play(alice, bob, until=lambda: group.stage.turn_number == 4)
    celia.taps("I am back")
    assert len(celia.choices) == 7 and "Celia is back" in group.last_text
    celia.says("/leave")
    celia.says("/join now", group)
    assert "You have had a seat" in group.last_text
    to_round(world, group, 2, alice, bob)
    celia.says("/back")
    assert "too late" in celia.last_text and not group.stage.contender(celia.id)


@pytest.mark.parametrize("then", ["kick", "ban", "leaves the group", "blocks the bot"])
def test_a_leave_cannot_be_undone_after(world, people, then):
    alice, _, celia = people
    group = world.game(*people)
    celia.says("/leave", group)
    if then in ("kick", "ban"):
        alice.says(
            f"/{then}", group, reply_to=[m for m in group.chat.messages if not m.from_bot][-1]
        )
    else:
        celia.does(*(("leave", group) if then == "leaves the group" else ("block",)))
    celia.says("/back", group if then == "blocks the bot" else None)
    assert not group.stage.contender(celia.id)


def test_a_leave_is_undone_at_one_of_several_tables(world):
    people = world.people(*"ABCDEFGHIJK")
    group = world.game(*people, options="tables=auto")
    leaver = people[3]
    for _ in range(2):
        leaver.says("/leave", group)
        assert leaver.id not in group.stage.playing
        leaver.says("/back", group)
        assert leaver.id in group.stage.playing and leaver.is_asked
        world.wait(20)
    assert group.transcript.count("D is back") == 2


def test_stepping_out_twice_is_no_return_and_no_miss(world, people):
    _, bob, _ = people
    group = world.game(*people)
    bob.says("/auto")
    bob.says("/auto")
    assert "is back" not in group.transcript and bob.last_text == "The computer is playing for you."
    assert group.stage.contender(bob.id).misses == 0


def test_a_late_tap_on_finish_my_draft_is_no_stepping_out(world, people):
    alice, bob, _ = people
    group = world.game(alice, bob, options="draft=on")
    for person in (alice, bob):
        person.says("/auto")
    bob.says("Finish my draft")
    assert "No draft" in bob.last_text and bob.id in group.stage.awaited


def test_finishing_takes_more_than_half_of_those_who_are_there(world):
    alice, bob, celia, _ = people = world.people("Alice", "Bob", "Celia", "David")
    group = world.game(*people, options="limit=200")
    for person in (alice, bob, bob):
        person.says("/finish")
    assert not group.stage.is_last_round and celia.transcript.count("asks that") == 1
    old = celia.last_message
    to_round(world, group, 2, *people)
    assert "Too late" in celia.taps("Make this the last round", on=old).text
    for person in (alice, bob):
        person.says("/finish")
    bob.says("/finish off")
    celia.says("/auto")
    assert not group.stage.is_last_round
    bob.says("/finish")
    assert group.stage.is_last_round


def test_someones_going_can_make_the_majority(world, people):
    alice, bob, celia = people
    group = world.game(*people)
    alice.says("/finish")
    bob.says("/leave")
    assert not group.stage.is_last_round
    celia.says("/auto")
    assert "Agreed" in group.transcript


def test_a_stopped_game_says_how_it_stood_and_names_finish(world, people):
    group = world.game(*people)
    world.play(*people, until=lambda: any(totals(group).values()) and not group.stage.chooser)
    ducks = totals(group)[people[1].id]
    people[0].says("/stop")
    assert "/finish" in people[0].last_text and group.stage
    people[0].says("yes")
    assert f"Bob: {ducks} this round" in group.last_text and "/finish" in group.last_text


def test_the_host_changes_the_timer_in_mid_game(world, people):
    alice, bob, _ = people
    group = world.game(*people)
    world.wait(50)
    bob.says("/options timer=off", group)
    alice.says("/options limit=5", group)
    assert "only its timer" in group.last_text and group.stage.options.timer == 90
    alice.taps("Host's menu", group)
    alice.taps("Timer", group)
    alice.taps("Timer: 30 seconds", group)
    assert "Time left: 30 seconds" in bob.last_text
    world.wait(29)
    assert not group.stage.round.turns and not group.stage.chooser
    alice.says("/options timer=off")
    world.wait(3600)
    assert len(group.stage.awaited) == 3 and "timer is now off" in group.last_text


def test_a_new_timer_reaches_every_table_of_a_split(world):
    people = world.people(*"ABCDEFGHIJK")
    group = world.game(*people, options="tables=auto")
    people[0].says("/options timer=2m", group)
    assert all("Time left: 2 minutes" in person.last_text for person in people)


def test_a_short_timer_is_no_way_to_kick_the_leader_for_a_win(world, people):
    alice, bob, celia = people
    group = world.game(*people, options="limit=200")
    world.play(*people, until=lambda: len(set(totals(group).values())) == 3)
    leader, _, host = sorted((alice, bob, celia), key=lambda person: totals(group)[person.id])
    alice.says(f"/host {host.name}", group)
    host.says("/options timer=5", group)
    game = world.stored(group).table
    away = game.stage.with_seat(leader.id, presence=Presence.AWAY, misses=2)
    after, _ = step(replace(game, stage=away), Kick(Actor(host.id), leader.id), 0, Random())
    assert after.stage.seat_of(host.id).forfeits


@pytest.mark.parametrize("reader", ["off", "brief"])
def test_passing_the_limit_is_told_once_and_so_is_why_a_solo_game_ends(reader):
    with World(seed=3) as world:
        alice = world.person("Alice")
        alice.says(f"/reader {reader}")
        alice.says("/new normal limit=12")
        world.play(alice)
        assert alice.transcript.count("so this round is your last") == 1
        assert "only computers are left" in alice.transcript


def test_a_paused_solo_game_is_there_after_89_days_and_not_after_90(world):
    alice = world.person("Alice")
    alice.says("/new easy")
    alice.says("/pause")
    for days in (29, 29, 29, 2):  # One wake-up of the chain stands for those between.
        world.now += days * DAY
        world.wait(0)
    assert alice.stage.halt
    world.now += DAY
    world.wait(900)
    assert alice.stage is None


def test_any_friend_pauses_and_resumes_but_in_a_group_only_the_host(world, people):
    alice, bob, celia = people
    world.invited(*people)
    alice.says("/begin")
    bob.says("/pause")
    assert "Bob has paused the game" in celia.last_text
    celia.taps("Resume")
    assert "The game goes on" in alice.last_text
    bob.says("/stop")
    assert "Only the host" in bob.last_text
    group = world.game(*people)
    bob.says("/pause", group)
    assert "Only the host" in group.last_text


def test_someone_who_found_nobody_is_told_once_when_another_looks(world, people):
    alice, bob, celia = people
    for person in (alice, celia):
        person.says("/find")
        world.wait(61)
        person.taps("Tell me when someone looks")
    assert alice.transcript.count("Someone is looking") == 1
    celia.says("/find off")
    bob.says("/find")
    assert alice.transcript.count("Someone is looking") == 1
    assert "Someone is looking" not in celia.transcript
    alice.taps("Find players")
    world.wait(60)
    assert alice.is_asked and bob.is_asked


def test_back_from_stepping_out_in_mid_turn_nobody_is_told_that_they_were_slow():
    with World(3) as world:
        alice, bob, celia = world.people("Alice", "Bob", "Celia")
        world.invited(alice, bob, celia, options="timer=off")
        alice.says("/begin")
        bob.says("/auto")
        alice.moves(1)
        celia.moves()
        assert alice.must_take_row
        bob.says("/back")
        alice.moves(1)
        assert "you (auto)" in bob.transcript and "in time" not in bob.transcript


def test_asking_again_to_finish_after_taking_it_back_is_answered(world, people):
    group = world.game(*people)
    for text in ("/finish", "/finish off", "/finish"):
        people[1].says(text, group)
    assert "Still needed: 1." in group.last_text


@pytest.mark.parametrize("text", ["/find off", "/find notify"])
def test_a_slow_end_to_a_search_leaves_no_game_that_has_been_dealt_meanwhile(text):
    for calls in count(1):
        with World() as world:
            alice = world.person("Alice")
            alice.says("/find")
            world.wait(61)
            both = [partial(world.respond, *alice.account.say(x)) for x in (text, "/begin")]
            if not interleaved(world, *both, first_makes=calls):
                break
            assert "You have left the game" not in alice.transcript, calls
    assert calls > 2


def test_a_late_repeat_of_the_link_that_seated_someone_takes_no_seat_in_the_next_game(world):
    alice, bob = world.person("Alice"), world.person("Bob", started=False)
    group = world.group(alice, bob)
    alice.says("/new rounds=1", group)
    bob.says("/join", group)
    updates = bob.does("follow", group.last_text.split()[-1])
    alice.says("/begin", group)
    world.play(alice, bob)
    alice.says("/again", group)
    world.post(updates)
    assert group.stage.players == (alice.id,)


def test_two_who_look_at_one_instant_bring_one_message_between_them():
    for calls in count(1):
        with World() as world:
            alice, *others = world.people("Alice", "Bob", "Celia")
            alice.says("/find notify")
            finds = [partial(world.respond, *each.account.say("/find")) for each in others]
            if not interleaved(world, *finds, first_makes=calls):
                break
            assert alice.transcript.count("Someone is looking") == 1, calls
    assert calls > 2


@pytest.mark.parametrize("then", ["/forget yes", "a day passes"])
def test_asking_to_be_told_ends(world, people, then):
    alice, bob, _ = people
    alice.says("/find notify")
    alice.says(then) if then.startswith("/") else world.wait(DAY)
    bob.says("/find")
    assert "Someone is looking" not in alice.transcript
    assert not world.run(SEARCHES.get(world.bot, THE_SEARCH)).to_tell


def test_a_latecomer_is_told_when_the_round_becomes_the_last(world, people):
    alice, bob, celia = people
    group = world.game(alice, bob)
    celia.does("join", group)
    celia.says("/join now", group)
    celia.says("/hand")
    assert "with the next round" in celia.last_text
    for person in (alice, bob):
        person.says("/finish")
    assert "This round is the last. I cannot deal you in" in celia.last_text
    celia.says("/join", group)
    assert group.last_text == "A seat in the next game is kept for Celia."


def test_a_host_who_undoes_a_leave_is_the_host_again(world, people):
    group = world.game(*people)
    for command in ("/leave", "/back"):
        people[0].says(command)
    assert group.stage.host == people[0].id


def test_asking_again_and_again_is_announced_once(world, people):
    world.game(*people)
    for command in ("/finish", "/finish off") * 3:
        people[0].says(command)
    assert people[1].transcript.count("asks that") == 1


def test_no_button_ends_a_game_by_a_slip(world, people):
    alice, bob, _ = people
    world.invited(alice, bob)
    alice.says("/begin")
    bob.says("stop")
    assert bob.last_message.labels == ["Step out", "Make this the last round", "Pause"]
    alice.says("More")
    alice.taps("Stop the game")
    assert "Stop it?" in alice.last_text and "stopped" not in bob.transcript
    alice.says("yes")
    assert "stopped" in bob.last_text


def test_asking_to_be_told_while_someone_looks(world, people):
    people[0].says("/find")
    people[1].says("/find notify")
    assert "Someone is looking" in people[1].last_text
