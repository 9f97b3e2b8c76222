"""Nobody loses a move, a seat or a rating to trouble that the bot knows of."""

import re
import time

import pytest
from telegram.error import TimedOut

from tests.world import World

DOWN = 502, {"ok": False, "description": "Bad Gateway"}


@pytest.fixture
def four(world):
    return world.people("Alice", "Bob", "Celia", "David")


def nobody_missed_anything(group, people):
    told = "".join(chat.transcript for chat in (group, *people))
    return not re.search(r"\(auto\)|did not \w+ in time|is away|has left", told)


def outage(world, seconds, *, hangs=False):
    def fail(*_):
        if hangs:
            raise TimedOut
        return DOWN

    world.wire.intercept = fail
    world.wait(seconds)
    world.wire.intercept = None


@pytest.mark.parametrize("begins_after", [0, 30, 75])
@pytest.mark.parametrize("seconds", [300, 1200])
def test_after_an_outage_the_game_goes_on_for_all(world, four, begins_after, seconds):
    group = world.game(*four)
    world.wait(begins_after)
    outage(world, seconds)
    four[0].moves()
    world.wait(60)
    assert group.stage.turn_number == 1 and len(group.stage.awaited) >= 3
    for person in four:
        person.says("/hand")
    world.play(*four)
    world.wait(60)
    assert "Game over" in group.last_text and nobody_missed_anything(group, four)


@pytest.mark.parametrize("seconds", [300, 1200, 7200])
@pytest.mark.parametrize("timer", [5, 90])
def test_hands_arrive_within_a_minute_of_telegrams_return_with_nobody_prodding(
    world, four, seconds, timer
):
    group = world.lobby(*four, options=f"timer={timer}")
    world.wire.intercept = lambda *_: DOWN
    four[0].says("/begin", group)
    outage(world, seconds, hangs=True)
    back = world.now
    while not all(person.is_asked for person in four):
        world.wait(1)
    assert world.now - back <= 60 and nobody_missed_anything(group, four)


def test_a_players_time_starts_when_their_hand_arrives(world, four):
    *others, david = four
    group = world.lobby(*four)
    world.telegram.throttle(david.chat, 200)
    others[0].says("/begin", group)
    world.play(*others)
    while not david.is_asked:
        world.wait(1)
    assert "Time left: 90 seconds" in david.last_text and "running out" not in david.transcript
    world.wait(88)
    assert group.stage.awaited == (david.id,) and nobody_missed_anything(group, four)
    world.wait(2)
    assert len(group.stage.picks) == 4 or group.stage.turn_number == 2


def test_a_chat_that_stays_shut_holds_the_table_up_once_and_is_blamed_for_nothing(world, four):
    *others, david = four
    group = world.lobby(*four)
    world.telegram.throttle(david.chat, 800)
    others[0].says("/begin", group)
    world.play(*others)
    world.wait(600)
    world.play(*others, until=lambda: group.stage.turn_number > 4)
    assert "I cannot reach David" in group.transcript
    others[0].says("/who")
    assert "Away: David" in others[0].last_text
    others[0].says("/pause", group)
    world.wait(300)
    others[0].says("/resume", group)
    assert "does not count as a miss" in david.transcript and "in time" not in david.transcript
    assert david.id in group.stage.awaited and "David is back" in group.transcript


def test_moves_that_wait_for_a_failing_webhook_are_waited_for(world, people):
    group = world.game(*people)
    account = world.telegram.account
    account.pending = [p.account.tap(p.prompt, p.prompt.buttons[0])[0] for p in people]
    for _ in range(30):
        account.webhook_error = int(world.now), "Wrong response from the webhook: 503"
        world.wait(10)
    waiting, account.pending = account.pending, []
    world.post(waiting)
    assert group.stage.prompt.number == 2 and nobody_missed_anything(group, people)


def test_a_new_round_quotes_its_extra_time_and_keeps_to_it(world, people):
    group = world.game(*people, options="rounds=2")
    world.play(*people, until=lambda: group.stage.round_number == 2)
    assert "Time left: 110 seconds" in people[0].last_text
    prompt = group.stage.prompt.number
    world.wait(109)
    assert group.stage.prompt.number == prompt
    world.wait(1)
    assert group.stage.prompt.number > prompt


@pytest.mark.parametrize(
    "refusal",
    [
        "have no write access to the chat",
        "CHAT_SEND_PLAIN_FORBIDDEN",
        "CHAT_GUEST_SEND_FORBIDDEN",
        "FROZEN_METHOD_INVALID",
        "CHANNEL_PRIVATE",
        "USER_BANNED_IN_CHANNEL",
    ],
)
def test_a_report_that_a_chat_refuses_with_400_is_kept(world, people, refusal):
    group = world.game(*people, options="timer=off")

    def refuse(_, parameters):
        if int(parameters["chat_id"]) == group.home:
            return 400, {"ok": False, "description": f"Bad Request: {refusal}"}
        return None

    world.wire.intercept = refuse
    world.play(*people, until=lambda: group.stage.turn_number > 2)
    world.wire.intercept = None
    world.wait(60)
    assert group.turns_told == [1, 2]


@pytest.mark.parametrize("lead", [10, 120, -120])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_wrong_clock_neither_refuses_a_typed_card_nor_plays_a_stale_one(lead, from_the_start):
    with World() as world:
        world.clock_lead = lead * from_the_start
        alice, bob = people = world.people("Alice", "Bob")
        group = world.game(*people, options="timer=1h rounds=1")
        world.clock_lead = lead
        world.play(*people, typed=True, until=lambda: group.stage.turn_number > 3)
        assert group.stage.turn_number == 4 and "Too late" not in alice.transcript + bob.transcript
        stale = alice.account.say(str(alice.choices[-1]))
        world.play(*people, typed=True, until=lambda: group.stage.turn_number > 4)
        world.post(stale)
        assert "Too late" in alice.last_text and group.stage.picks == ()


def test_a_clock_that_is_set_back_an_hour_makes_no_loop_and_no_wait(world, people, monkeypatch):
    group = world.game(*people)
    world.pace = 0.5
    world.play(*people, until=lambda: group.stage.turn_number > 7)
    for _ in range(6):
        people[0].says("/rows", group)
    writes, write = [], world.store.write

    def counted(*items):
        writes.append(items)
        assert len(writes) < 60, "A busy loop"
        return write(*items)

    monkeypatch.setattr(world.store, "write", counted)
    world.clock_lead = -3600
    world.play(*people, until=lambda: group.stage.turn_number > 8)
    world.wait(139)
    assert group.turns_told[:8] == list(range(1, 9)) and "running out" in people[0].transcript
    people[0].says("/scores", group)
    world.wait(80)
    people[0].says("/rows", group)
    assert group.last_text.startswith("Row 1")


def test_a_clock_that_jumps_forward_times_nobody_out(world, people):
    group = world.game(*people)
    world.clock_lead = 3600
    world.wait(40)
    world.play(*people, until=lambda: group.stage.turn_number > 1)
    assert nobody_missed_anything(group, people)


def test_a_listener_whose_confirmation_is_refused_is_told_that_the_pick_stands(world, people):
    alice, bob, _ = people
    for listener in (alice, bob):
        listener.says("/reader")
    world.game(*people)
    for listener in (alice, bob):
        world.telegram.throttle(listener.chat, 20)
    answer = alice.moves()
    assert answer.alert and answer.text.startswith(f"You picked {alice.choices[0]}.")
    bob.moves(typed=True)
    world.wait(25)
    assert "Your pick stands" in bob.last_text and f"You picked {bob.choices[0]}." in bob.last_text


def test_a_setting_whose_confirmation_is_refused_is_not_called_failed(world):
    alice = world.person("Alice")
    world.telegram.throttle(alice.chat, 20)
    assert alice.taps("Screen-reader mode").text.startswith("Screen-reader mode is on")


def test_when_only_the_question_about_waiting_moves_fails_the_game_goes_on(world, people):
    group = world.game(*people)
    world.wire.intercept = lambda method, _: DOWN if method == "getWebhookInfo" else None
    world.play(*people[:2])
    world.wait(1100)
    assert group.stage.prompt.number > 1 and "paused" not in group.transcript


def test_a_move_that_may_still_lie_unread_is_no_miss_when_the_waiting_ends(world, people):
    group = world.game(*people)
    account = world.telegram.account
    account.pending = [p.account.tap(p.prompt, p.prompt.buttons[0])[0] for p in people]
    while group.stage.prompt.number == 1:
        account.webhook_error = int(world.now), "Wrong response from the webhook: 503"
        world.wait(10)
    assert [seat.misses for seat in group.stage.seats] == [0, 0, 0]


def test_one_persons_shut_chat_is_no_crowd_however_many_tables_they_sit_at(world, four):
    alice, *hosts = four
    groups = [world.lobby(host, alice) for host in hosts]
    world.telegram.throttle(alice.chat, 20)
    for host, group in zip(hosts, groups, strict=True):
        host.says("/begin", group)
    assert not world.bot.allowance.is_short


def test_pauses_and_a_restart_are_no_crowd(world):
    hosts = world.people(*"ABCDE")
    groups = [world.game(host, world.person("Bob")) for host in hosts]
    for words in ("/pause", "/resume"):
        world.wait(30)
        for host, group in zip(hosts, groups, strict=True):
            host.says(words, group)
    assert not world.bot.allowance.is_short
    world.now += 200
    world.wait(0)
    assert groups[0].stage.prompt.reprieves and not world.bot.allowance.is_short


def test_after_a_crowd_an_untimed_table_gets_its_reports_and_no_tick_is_left_wrong(world, four):
    alice, bob = world.people("Eve", "Fred")
    group = world.game(alice, bob, options="timer=off")
    first, second, *_ = alice.choices
    alice.moves(first)
    for host in four:
        lobby = world.lobby(host, world.person("Guest"))
        world.telegram.throttle(host.chat, 5)
        host.says("/begin", lobby)
    assert world.bot.allowance.is_short
    alice.moves(second)
    assert f"You picked {second}." in alice.last_text
    bob.moves()
    world.wait(1)
    world.play(alice, bob, until=lambda: group.stage.turn_number > 1)
    assert group.turns_told == []
    world.wait(130)
    assert group.turns_told == [1]


def test_a_miss_on_the_ninth_turn_is_explained_though_the_tenth_follows_at_once(world, people):
    group = world.game(*people, options="rounds=2")
    world.play(*people, until=lambda: group.stage.turn_number == 9)
    world.play(*people[:2])
    world.wait(91)
    world.play(*people, until=lambda: group.stage.round_number == 2)
    assert people[2].transcript.count("You did not pick in time") == 1


def test_a_clock_that_is_set_back_does_not_refill_the_groups_replies(world, people):
    group = world.game(*people)
    world.wait(80)
    for _ in range(6):
        people[0].says("/rows", group)
    world.clock_lead, sent = -3600, len(group.messages)
    people[0].says("/scores", group)
    assert len(group.messages) == sent


@pytest.mark.parametrize("jump", [-3600, 3600])
def test_a_clock_that_is_set_before_the_second_draft_refuses_no_take(world, jump):
    alice, bob = people = world.people("Alice", "Bob")
    group = world.game(*people, options="draft=on rounds=2")
    world.play(*people, until=lambda: group.stage.round_number == 2)
    world.clock_lead = jump
    card = bob.choices[0]
    bob.says(str(card))
    assert group.stage.hand_of(bob.id) == (card,) and "Too late" not in bob.transcript
    deadline = group.stage.prompt.deadline
    assert group.stage.awaited == (alice.id,) and abs(deadline - (world.now + 90)) <= 1


def refuse_in(world, chat, description, when=lambda _: True):
    def refuse(_, parameters):
        if int(parameters.get("chat_id", 0)) == chat.id and when(parameters):
            return 400, {"ok": False, "description": f"Bad Request: {description}"}
        return None

    world.wire.intercept = refuse


def test_a_question_that_is_refused_for_an_unknown_reason_has_not_reached_its_player(world, people):
    alice, bob, celia = people
    group = world.lobby(*people)
    refuse_in(world, bob, "PEER_FLOOD")
    alice.says("/begin", group)
    world.play(alice, celia)
    world.wait(400)
    assert group.stage.turn_number == 1 and group.stage.awaited == (bob.id,)
    world.wait(210)
    world.play(alice, celia, until=lambda: group.stage.turn_number > 3)
    assert "I cannot reach Bob" in group.transcript and "is away" not in group.transcript
    world.wire.intercept = None
    world.wait(45)
    assert bob.is_asked and group.stage.contender(bob.id).misses == 0
    assert "Round 1 is dealt" in bob.transcript


@pytest.mark.parametrize("fault", ["malformed", "unwritable"])
def test_a_message_that_can_never_go_gives_way_to_a_note_and_the_question(
    world, people, monkeypatch, fault
):
    alice, bob, _ = people
    group, world.expects_errors = world.lobby(*people), True
    if fault == "malformed":
        refuse_in(world, bob, "can't parse entities", lambda given: "is dealt" in str(given))
    else:
        monkeypatch.setattr("handlers.messages.story.for_player.goal", None)
    alice.says("/begin", group)
    world.wait(5)
    assert "could not be reported" in bob.last_text and len(bob.choices) == 10
    assert group.stage.prompt.deadline >= bob.last_message.date + 90


def test_a_slow_machine_is_no_crowd_on_the_virtual_clock(world, four, monkeypatch):
    real, late = time.monotonic, [0]
    monkeypatch.setattr(time, "monotonic", lambda: real() + late[0])

    def take_real_time(method, _):
        late[0] += 2 * (method == "sendPhoto" or len(world.telegram.calls) % 2)

    world.wire.intercept = take_real_time
    for host in four:
        world.game(host, world.person("Guest"))
    assert not world.bot.allowance.is_short
