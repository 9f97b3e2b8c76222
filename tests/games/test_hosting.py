import re

import pytest


def players(world, group, topic=None):
    game = world.stored(group, topic).table.stage
    return list(getattr(game, "players", None) or [seat.player for seat in game.contenders])


@pytest.mark.parametrize("how", ["reply", "button", "number", "name"])
def test_a_kicked_player_cannot_rejoin_that_game(world, people, how):
    alice, bob, celia = people
    group = world.lobby(*people)
    if how == "reply":
        alice.says("/kick", group, reply_to=group.chat.messages[-1])
    elif how == "button":
        alice.says("/kick", group)
        alice.taps("Celia", group)
    else:
        alice.says("/kick 3" if how == "number" else "/kick celia", group)
    assert "removed" in celia.last_text and "removed" in celia.taps("Join", group).text
    assert players(world, group) == [alice.id, bob.id]
    alice.says("/stop", group)
    celia.taps("New game", group)
    assert players(world, group) == [celia.id]


def test_the_hosts_role_is_handed_over(world, people):
    alice, bob, celia = people
    group = world.group(*people)
    bob.says("/new", group)
    celia.says("/join", group)
    bob.says("/host Celia", group)
    assert "You are now the host" in celia.last_text
    assert "Only the host" in bob.taps("Start", group).text
    celia.taps("Start", group)
    assert bob.is_asked and not alice.is_asked


@pytest.mark.parametrize("tapped", [True, False])
def test_a_pause_stops_the_clock(world, people, tapped):
    alice, bob, _ = people
    group = world.game(*people)
    if tapped:
        alice.taps("Host's menu", group)
    alice.taps("Pause", group) if tapped else alice.says("/pause", group)
    world.wait(3600)
    assert "paused" in bob.moves().text and "(auto)" not in group.transcript
    alice.taps("Resume", group) if tapped else alice.says("/resume")
    assert bob.is_asked and "90 seconds" in bob.last_text


def test_with_no_timer_the_host_stops_waiting(world, people):
    alice, bob, _ = people
    group = world.game(*people, options="timer=off")
    alice.moves(alice.choices[-1])
    world.wait(86400)
    assert "Only the host" in bob.taps("Stop waiting", group).text
    alice.says("/skip", group)
    assert "Round 1, turn 1" in group.last_text


@pytest.mark.parametrize("command", ["/lobby", "/new"])
def test_a_lobby_comes_back_to_the_bottom(world, people, command):
    group = world.lobby(*people)
    buried = group.last_message
    people[1].says(command, group)
    assert buried.deleted and group.chat.messages[-1].text == buried.text


def test_a_latecomer_gets_a_seat_in_the_rematch(world, people):
    alice, bob, celia = people
    group = world.game(alice, bob, options="limit=1 timer=5m")
    celia.does("join", group)
    celia.says("/join", group)
    assert "next game" in group.last_text
    world.play(alice, bob)
    world.wait(60)
    assert "Worst take" in group.last_text
    bob.says("/again")
    alice.taps("Play again", group)
    assert players(world, group) == [bob.id, celia.id, alice.id]
    assert "Limit: 1\n" in group.last_text and "5 minutes" in group.last_text


def test_a_group_keeps_its_options_except_a_quick_games(world, people):
    alice, bob, _ = people
    group = world.game(alice, bob, options="limit=33")
    alice.says("/stop", group)
    alice.says("/new advanced=off", group)
    bob.says("/join", group)
    alice.taps(next(x for x in group.last_message.labels if x.startswith("Quick")), group)
    alice.taps("Start", group)
    world.play(alice, bob)
    assert "Game over" in bob.last_text and "round 2" not in bob.transcript
    world.wait(60)
    alice.says("/new", group)
    assert "Limit: 33" in group.last_text and "never dealt" not in group.last_text


@pytest.mark.parametrize(
    ("options", "reason"),
    [("limit=0", "1 to 999"), ("<b>=1", "<b>"), ("rounds=3 ending=classic", "without a limit")],
)
def test_bad_options_are_refused_with_the_reason(world, people, options, reason):
    group = world.lobby(people[0], options=options)
    assert reason in group.last_text and group.stage is None


@pytest.mark.parametrize(
    ("options", "goal", "rule"),
    [
        ("ending=classic limit=9", "ends at 9", "anyone reaches 9"),
        ("rounds=2", "2 rounds", "set number of rounds"),
    ],
)
def test_reports_and_rules_follow_the_variant(world, people, options, goal, rule):
    group = world.game(*people, options=options)
    people[1].says("/rules")
    assert goal in group.last_text and rule in people[1].last_text
    world.play(*people)
    assert "Game over" in people[2].last_text and "(out)" not in people[2].transcript


def test_the_lobby_says_how_long_the_game_usually_lasts(world, people):
    def rounds(options):
        lobby = world.lobby(*people, options=options).last_text
        return int(re.search(r"Usual length: \D*(\d+) round", lobby)[1])

    assert rounds("rounds=2") == 2
    assert rounds("limit=20") < rounds("ending=classic") < rounds("limit=66") < rounds("limit=300")


def test_a_busy_group_hears_only_each_rounds_result(world, people):
    group = world.game(*people, options="reports=round rounds=2")
    before = len(group.messages)
    world.play(*people)
    assert len(group.messages) == before + 2 and "turn" not in group.last_text
    assert people[0].transcript.count(", Bob: ") == 20


def test_admins_restrict_who_opens_games(world, people):
    alice, bob, _ = people
    group = world.group(*people)
    bob.says("/settings new=admins", group)
    assert "Only a group admin" in group.last_text
    alice.says("/settings", group)
    alice.taps("Only admins open games", group)
    assert "only an admin" in bob.taps("New game", group).text
    alice.says("/settings new=anyone", group)
    bob.says("/new", group)
    assert players(world, group) == [bob.id]


def test_each_topic_is_a_table_and_its_messages_stay_in_it(world):
    alice, bob, celia, david = people = world.people("Alice", "Bob", "Celia", "David")
    forum = world.group(*people, kind="forum")
    for name in ("Red", "Blue"):
        alice.does("open_topic", forum, name)
    tables = dict(zip(forum.chat.topics, ((alice, bob), (celia, david)), strict=True))
    for topic, (host, guest) in tables.items():
        host.says("/new rounds=1", forum, topic=topic)
        guest.taps("Join", forum)
        host.taps("Start", forum)
        guest.says("/who", forum, topic=topic)
    world.pace = 4
    world.play(alice, bob)
    david.does("leave", forum)
    world.wait(60)
    for topic, pair in tables.items():
        told = " ".join(message.text for message in forum.messages if message.topic == topic)
        assert "Game over" in told and {p for p in people if p.name in told} == set(pair)
    assert [message for message in forum.messages if not message.topic] == forum.messages[:1]

    red, blue = tables
    alice.says("/settings topic=here", forum, topic=red)
    bob.says("/new", forum, topic=blue)
    assert "another topic" in forum.last_text
    bob.says("/new", forum, topic=red)
    assert players(world, forum, red) == [bob.id]


@pytest.mark.parametrize("how", ["button", "link", "command"])
def test_notify_brings_one_message_with_a_way_to_join(world, people, how):
    alice, bob, celia = people
    group = world.group(*people)
    for person in (bob, celia):
        person.says("/notify", group)
    celia.says("/notify off")
    alice.says("/new", group)
    assert "Friday Games" in bob.last_text and "is open" not in celia.transcript
    {
        "button": lambda: bob.taps("Join"),
        "link": lambda: bob.does("follow", bob.last_text.split()[-1]),
        "command": lambda: bob.says("/join"),
    }[how]()
    assert players(world, group) == [alice.id, bob.id]
    for command in ("/begin", "/stop", "/new"):
        alice.says(command, group)
    assert bob.transcript.count("is open") == 1


def test_a_rematch_after_a_stopped_game_keeps_its_computers_but_leaves_room_for_people(
    world, people
):
    alice, bob, celia = people
    group = world.lobby(alice, bob, options="rounds=1")
    for _ in range(8):
        alice.says("/bot easy", group)
    for words in ("/begin", "/stop", "/again"):
        alice.says(words, group)
        world.wait(60)
    assert len(group.stage.players) == 9
    bob.says("/join", group)
    alice.says("/begin", group)
    celia.does("join", group)
    celia.says("/join", group)
    world.play(alice, bob)
    alice.says("/again", group)
    bob.says("/join", group)
    assert len(group.stage.players) == 10 and {bob.id, celia.id} < set(group.stage.players)


def test_a_host_who_is_sent_to_the_private_chat_can_still_choose_a_quick_game(world):
    alice, bob = world.person("Alice", started=False), world.person("Bob")
    group = world.group(alice, bob)
    alice.says("/new", group)
    bob.says("/join", group)
    alice.does("follow", alice.taps("Start", group).url)
    alice.taps("Quick game: one round")
    assert group.stage.options.rounds == 1
