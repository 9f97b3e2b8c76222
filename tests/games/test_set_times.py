"""A length of time that a host has typed is shown as it is, and kept."""

import pytest

from handlers.chat.parse.options import read_options
from handlers.chat.parse.vocabulary import voices
from handlers.languages import languages
from handlers.messages.speech.voice import Voice

MINUTE, HOUR, DAY = 60, 60 * 60, 24 * 60 * 60


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("1.5h", "90 minutes"),
        ("2m30", "150 seconds"),
        ("3m30", "3 minutes, 30 seconds"),
        ("3h30", "3 hours, 30 minutes"),
        ("3.5d", "3 days, 12 hours"),
        ("1d 1m 5s", "1 day, 65 seconds"),
    ],
)
def test_the_lobby_and_the_confirmation_show_the_whole_timer(world, typed, shown):
    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    alice.says("/new", group)
    lobby = group.last_message
    alice.says(f"/options timer={typed} limit=33", group)
    assert group.last_text == f"Timer: {shown}\nLimit: 33"
    assert f"Timer: {shown}" in lobby.text.splitlines()


def test_a_start_in_an_hour_and_a_half_is_at_that_moment(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.group(alice, bob)
    world.pace = 0
    alice.says("/new start=1h30m", group)
    bob.says("/join", group)
    world.wait(90 * MINUTE - 5)
    assert "The game has begun" not in group.transcript
    world.wait(10)
    assert "The game has begun" in group.transcript


@pytest.mark.parametrize("voice", voices(), ids=languages())
def test_what_is_shown_reads_back_as_the_same_length(voice):
    for days in (0, 1, 2, 6):
        for hours in (0, 1, 2, 3, 23):
            for rest in (5, MINUTE, 2 * MINUTE, 3 * MINUTE + 30, 21 * MINUTE, HOUR - 1, HOUR):
                seconds = days * DAY + hours * HOUR + rest
                shown = voice.duration(seconds, exact=True)
                assert read_options(f"timer={shown}") == {"timer": seconds}, shown


def test_time_that_is_running_out_is_still_rounded_down():
    assert Voice("").duration(11 * HOUR + 59 * MINUTE + 12) == "11 hours"
