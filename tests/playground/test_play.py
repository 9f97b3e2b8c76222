"""`sixtakes play`: the command, and a whole game with the real bot in Chromium."""

import logging
import os
import queue
import re
import signal
import subprocess
import sys
import time

import httpx
import pytest
from playwright.sync_api import expect

from cli.play import serve
from playground.telegram.http import listen
from tests.playground.browsing import PHONE, button, expect_in_sight, message, send, violations

# A shell's background job inherits a deaf ear for Ctrl-C, which a terminal's command does not.
AS_IN_A_TERMINAL = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
MAIN = f"{AS_IN_A_TERMINAL}; from cli.main import main; main()"
PLAY = [sys.executable, "-c", MAIN, "play", "--no-browser"]
A_MOVE = '.key:is([data-data^="pick:"], [data-data^="take:"])'
FOCUS_A_MOVE = """move => {
    const prompts = document.querySelectorAll(`#private .message:not(.tapped):has(${move})`);
    for (const message of prompts) {
        message.classList.add("tapped");
        message.querySelector(move).focus();
    }
    return prompts.length > 0;
}"""


@pytest.fixture
def playground(page, in_background, caplog):
    ready = queue.Queue()
    in_background(serve(listen(), ready.put, pace=0.01))
    page.goto(ready.get(timeout=60))
    button(page, "New game").wait_for()
    yield page
    logged = caplog.get_records("call")
    assert [record.getMessage() for record in logged if record.levelno >= logging.WARNING] == []


def play_to_the_end(page, chat):
    """Returns the message in this chat that names the winner."""
    winner = page.locator(f"{chat} .bubble", has_text=re.compile("Game over. .*win"))
    # Each new prompt is tapped once, with the keyboard.
    prompt = page.locator(f"#private .message:not(.tapped) {A_MOVE}")
    taps, deadline = 0, time.monotonic() + 120
    while time.monotonic() < deadline:
        winner.or_(prompt).first.wait_for()
        if winner.count():
            break
        # Found and focused in one step, since an edit can take a keyboard away at any moment.
        if page.evaluate(FOCUS_A_MOVE, A_MOVE):
            page.keyboard.press("Enter")
            taps += 1
    expect(winner).to_have_count(1)
    assert taps >= 9
    return winner


def test_one_person_plays_a_game_to_its_winner(playground):
    send(playground, "#group", "/new limit=5 ending=classic")
    button(playground, "Join").wait_for()
    playground.locator(".welcome .play").click()
    play_to_the_end(playground, "#group")
    expect_in_sight(playground.locator("#group strong", has_text="Game over"))
    for chat in ("#group", "#private"):
        expect_in_sight(button(playground.locator(chat), "Play again"))
    expect(playground.locator("#group img")).not_to_have_count(0)
    assert violations(playground) == []


def test_a_game_alone_against_the_hard_computer(playground):
    send(playground, "#private", "/new rounds=1")
    button(playground, "Hard").click()
    assert play_to_the_end(playground, "#private").inner_text().count("(computer): ") >= 3


def test_one_person_and_nine_computers(playground):
    for switch in playground.get_by_role("switch").all():
        switch.set_checked(False)
    send(playground, "#private", "/start")
    send(playground, "#group", "/new rounds=1")
    for seated, level in enumerate(("easy", "normal", "hard") * 3, 1):
        send(playground, "#group", f"/bot {level}")
        expect(playground.locator("#group .bubble", has_text="has joined")).to_have_count(seated)
    send(playground, "#group", "/begin")
    assert (
        len(
            set(re.findall(r"\w+ \(computer\)", play_to_the_end(playground, "#group").inner_text()))
        )
        == 9
    )


def test_a_club_of_forty_plays_at_four_tables_for_a_season(playground):
    button(playground, "Fill the group to 40").click()
    expect(playground.get_by_role("switch")).to_have_count(40)
    playground.get_by_role("switch").first.check()
    send(playground, "#group", "/season start")
    send(playground, "#group", "/new tables=auto rounds=1 board=text")
    button(playground, "Join").wait_for()
    playground.locator("#people .play").click()
    message(playground, "Every table has finished").first.wait_for(timeout=180_000)
    results = playground.locator("#group .log").inner_text().split("Game over")[1:]
    placed = [re.findall(r"^\d+\. (\w+): \d+ duck", result, re.M) for result in results]
    assert list(map(len, placed)) == [10, 10, 10, 10]
    everyone = playground.locator(".who bdi").all_inner_texts()
    assert sorted(name for table in placed for name in table) == sorted(everyone)
    send(playground, "#group", "/results")
    with playground.expect_download() as download:
        playground.get_by_role("link", name="season-1.csv").click()
    assert len(download.value.path().read_bytes().splitlines()) == 1 + 40


def test_the_bot_follows_the_pages_language_and_a_block_in_mid_game(playground):
    playground.locator(".welcome .play").click()
    expect(playground.locator("#private .message", has_text="Row 4")).to_be_focused()
    send(playground, "#private", "/language en")
    expect(message(playground, "I will write to you in English")).to_be_visible()
    button(playground, "العربية").click()
    expect(message(playground, "سأكتب لك بالعربية")).to_be_visible()
    button(playground, "حظر البوت").click()
    button(playground, "إلغاء حظر البوت").click()
    expect(playground.locator("#group .message", has_text="Alice is back")).to_have_count(1)
    expect(playground.locator("#private .message", has_text="الصف 4")).not_to_have_count(0)


def test_a_person_is_added_in_any_language_and_each_message_says_which_it_is_in(playground):
    for name, language, code in (("Léa", "Français", "fr"), ("Bia", "Português", "pt-br")):
        playground.locator("#new-name").fill(name)
        playground.locator("#add select").select_option(label=language)
        playground.locator("#add button").click()
        playground.locator(".who", has_text=name).click()
        expect(playground.locator("#private .text", has_text="/invite")).to_have_attribute(
            "lang", code
        )
    send(playground, "#private", "/language fa")
    expect(playground.locator("#private .bubble .text").last).to_have_attribute("lang", "fa")
    expect(playground.locator("#group .text").first).to_have_attribute("lang", "en")


def test_the_command_deals_in_both_languages_despite_settings_and_stops_cleanly(tmp_path):
    settings = {
        "TELEGRAM_BOT_TOKEN": "not a token",
        "TELEGRAM_API_URL": "not an address",
        "SIXTAKES_ALLOWED_CHATS": "1",
        "SIXTAKES_DB": str(tmp_path / "games.db"),
    }
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*PLAY, "--port", "0"], env=os.environ | settings, **pipes) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
                for language, word in (("en", "Row 4"), ("ar", "الصف 4")):
                    client.post("/acts", json={"act": "open", "language": language, "afresh": True})
                    host = client.get("/changes/0").json()["people"][0]["id"]
                    client.post("/acts", json={"act": "play", "person": host})
                    chats = client.get("/changes/0").json()["chats"]
                    assert [word in str(chat["changed"][-1]) for chat in chats] == [True] * 5
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1] == ""
        finally:
            process.kill()
    assert process.returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_a_busy_port_is_named():
    with listen() as taken:
        port = str(taken.getsockname()[1])
        result = subprocess.run([*PLAY, "--port", port], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Port {port} is in use.")


def test_the_live_table_opens_beside_the_chats_and_plays_a_card(playground):
    table, private = playground.frame_locator("#app iframe"), playground.locator("#private")
    send(playground, "#group", "/new timer=off")
    button(playground, "Join").wait_for()
    playground.locator(".welcome .play").click()
    # The message about their seat has the button too.
    hand = private.locator(".message", has_text="turn 1").last
    button(hand, "Live table").press("Enter")
    expect(table.locator("#home")).to_be_focused()
    expect_in_sight(private)
    button(playground, "Dark theme").click()
    expect(table.locator("html")).to_have_attribute("data-theme", "dark")
    table.locator("[data-play]").last.click()
    next_turn = table.locator("#subtitle", has_text="turn 2")
    next_turn.or_(table.locator("[data-take]")).first.wait_for()
    if not next_turn.count():
        table.locator("[data-take]").first.click()
    expect(table.locator("#hand [data-play]")).to_have_count(9)
    button(playground, "Close").press("Enter")
    expect(private.locator(".message", has_text="turn 2").last).to_be_visible()
    expect(private.locator(":focus")).to_have_count(1)

    button(playground.locator("#group"), "Live table").last.click()
    expect(playground.locator("#app iframe")).to_have_count(1)
    expect(table.locator("#hand [data-play]")).to_have_count(9)
    playground.locator(".who", has_text="Bob").click()
    expect(playground.locator("#app")).to_be_hidden()


def test_on_a_phone_the_live_table_takes_the_screen_until_it_shares_a_link(playground):
    playground.set_viewport_size(PHONE)
    send(playground, "#private", "/invite")
    button(playground, "Live table").click()
    assert playground.locator("#app").bounding_box() == {"x": 0, "y": 0, **PHONE}
    expect(playground.locator("#private")).to_be_hidden()
    button(playground.frame_locator("#app iframe"), "Share the link").click()
    expect(playground.locator("#group .bubble", has_text="?start=join_")).to_be_visible()
    expect(playground.locator("#app")).to_be_hidden()


def test_a_shared_link_seats_the_others(playground):
    send(playground, "#private", "/invite quick")
    button(playground, "Share the link").click()
    expect(playground.locator("#group .bubble", has_text="?start=join_")).to_have_count(1)
    playground.locator("#private .bubble", has_text="Players: 4 of 10").wait_for()
    send(playground, "#private", "/begin")
    play_to_the_end(playground, "#private")


def test_people_on_auto_play_can_be_found(playground):
    send(playground, "#private", "/find")
    winner = play_to_the_end(playground, "#private")
    expect(winner).to_contain_text("Celia")
