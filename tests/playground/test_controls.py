"""Replying, blocking, filling the group, starting over, reloading and changing language."""

from playwright.sync_api import expect

from tests.playground.browsing import (
    PHONE,
    button,
    expect_in_sight,
    message,
    send,
    start,
    violations,
)


def test_a_reply_quotes_its_message_and_passes_privacy_mode(page, bot):
    lobby = bot.says("Lobby", chat_id=bot.group)
    reply = message(page, "Lobby").first.get_by_role("button", name="Reply to")
    box = page.locator("#group input")
    reply.press("Enter")
    expect(box).to_be_focused()
    expect(box).to_have_accessible_description("Reply to \u20686 Takes\u2069 Lobby")
    with page.expect_response("**/acts"):
        send(page, "#group", "limit=33")
    assert bot.updates[-1]["message"]["reply_to_message"]["message_id"] == lobby
    expect(message(page, "limit=33")).to_contain_text("In reply to")
    expect(page.locator("#group .replying")).to_be_hidden()

    for give_up in (
        lambda: page.keyboard.press("Escape"),
        lambda: button(page, "Cancel the reply").click(),
        lambda: page.locator(".who", has_text="Bob").click(),
        lambda: bot.call("deleteMessage", chat_id=bot.group, message_id=lobby),
    ):
        reply.click()
        expect(page.locator("#group .replying")).to_be_visible()
        give_up()
        expect(page.locator("#group .replying")).to_be_hidden()


def test_blocking_tells_the_bot_and_closes_the_chat_until_it_is_undone(page, bot):
    start(page)
    button(page, "Block the bot").press("Enter")
    expect(button(page, "Unblock the bot")).to_be_focused()
    expect(page.locator("#private input")).to_be_hidden()
    expect(page.locator(".who", has_text="Alice")).to_contain_text("Blocked the bot")
    button(page, "/start").click()
    expect(page.locator("#private .toast")).to_contain_text("The bot is blocked")
    with page.expect_response("**/acts"):
        button(page, "Unblock the bot").press("Enter")
    expect(page.locator("#private input")).to_be_visible()
    expect(page.locator("#private .message:focus")).to_have_count(1)
    blocked, unblocked, written = bot.updates[-3:]
    assert blocked["my_chat_member"]["new_chat_member"]["status"] == "kicked"
    assert unblocked["my_chat_member"]["new_chat_member"]["status"] == "member"
    assert written["message"]["text"] == "/start"


def test_forty_people_take_one_press_and_two_tab_stops(page, bot):
    button(page, "Fill the group to 40").press("Enter")
    expect(page.get_by_text("The group is full: 40 people")).to_be_focused()
    expect(page.locator("#announcer")).not_to_contain_text("joined")
    people, switches = page.locator(".who"), page.get_by_role("switch")
    expect(people).to_have_count(40)
    page.locator("#people .play").focus()
    for key, reached in (
        ("Tab", people.first),
        ("ArrowDown", people.nth(1)),
        ("End", people.last),
        ("Enter", people.last),
        ("Tab", switches.last),
        ("ArrowUp", switches.nth(38)),
        ("Home", switches.first),
        ("Tab", page.locator("#group .skip")),
    ):
        page.keyboard.press(key)
        expect(reached).to_be_focused()
        expect_in_sight(reached)
    expect(people.last).to_have_attribute("aria-pressed", "true")
    expect_in_sight(page.locator("#people .play"))
    assert violations(page) == []


def test_starting_over_asks_first(page, bot):
    start(page)
    for decline in ("Enter", "Escape"):
        button(page, "Start over").press("Enter")
        expect(button(page, "Cancel")).to_be_focused()
        page.keyboard.press(decline)
        expect(button(page, "Start over")).to_be_focused()
    send(page, "#private", "Still here")
    expect(page.locator("#private .message")).to_have_count(2)
    button(page, "Start over").click()
    button(page, "Erase it all").click()
    expect(page.locator(".welcome .play")).to_be_focused()
    expect(page.locator(".message")).to_have_count(0)


def test_a_reload_keeps_the_person_the_pane_and_the_draft(page, bot):
    page.set_viewport_size(PHONE)
    button(page, "People").click()
    page.locator(".who", has_text="Celia").click()
    button(page, "Group").click()
    page.locator("#group input").fill("/new limit=")
    page.reload()
    box = page.get_by_role("textbox", name="Message the group as \u2068Celia")
    expect(box).to_have_value("/new limit=")


def test_the_pages_language_becomes_that_of_the_person_you_act_as(page, bot):
    page.locator(".who", has_text="Bob").click()
    send(page, "#private", "Hello")
    expect(message(page, "Hello")).to_be_visible()
    with page.expect_response("**/acts"):
        button(page, "العربية").click()
    assert bot.heard[-1] == ("Bob", "/language auto")
    assert bot.updates[-1]["message"]["from"]["language_code"] == "ar"
    expect(message(page, "Hello")).to_be_visible()
    page.locator(".who", has_text="Alice").click()
    start(page)
    assert bot.updates[-1]["message"]["from"]["language_code"] == "en"


def test_axe_finds_nothing_in_the_controls_on_an_arabic_phone(page, bot):
    page.set_viewport_size(PHONE)
    start(page)
    button(page, "العربية").click()
    message(page, "/language").get_by_role("button", name="الرد على").click()
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    button(page, "حظر البوت").click()
    expect(button(page, "إلغاء حظر البوت")).to_be_visible()
    assert violations(page) == []
    button(page, "البدء من جديد").click()
    assert violations(page) == []
