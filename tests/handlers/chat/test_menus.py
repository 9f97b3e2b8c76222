import asyncio
import os
import subprocess
import sys

import msgspec
import pytest
from telegram.error import TimedOut

from handlers.chat import menus
from handlers.chat.commands.directory import COMMANDS
from handlers.chat.menus import finish_menus, publish_menus, queue_menus
from handlers.languages import languages
from handlers.messages.speech.voice import Voice
from handlers.wakeup import failures_among
from infra.wakeups import MenusLeft, QueueUnavailable
from playground.telegram import service

# Three menus and two descriptions in each language.
ENTRIES = 5 * len({code[:2] for code in languages()})
BAD_GATEWAY = 502, {"ok": False, "description": "Bad Gateway"}


def publish(world):
    return world.run(publish_menus(world.bot.telegram.client, world.bot.settings))


def writes(world):
    calls = world.telegram.calls
    return [call.method for call in calls if call.method.startswith("set") and call.status == 200]


def deliver_wakeup(world):
    """As SQS does. Returns whether the function took it."""
    world.now, _, wakeup = world.wakeups.queued.pop()
    record = {"body": msgspec.json.encode(wakeup)}
    return not world.run(failures_among(world.bot, [record]))


def test_telegram_accepts_the_menus_and_descriptions_in_every_language(world):
    publish(world)
    account, codes = world.telegram.account, {"", *(code[:2] for code in languages()[1:])}
    assert {code for _, code in account.commands} == codes
    assert set(account.descriptions) == set(account.short_descriptions) == codes
    assert len(set(account.descriptions.values())) == len(codes)
    for menu in account.commands.values():
        assert all(COMMANDS[item["command"]].typed for item in menu)


def test_only_what_differs_is_written(world):
    publish(world)
    world.telegram.calls.clear()
    assert publish(world) is None and writes(world) == []
    account = world.telegram.account
    account.commands["all_group_chats", "ar"].reverse()
    account.descriptions["ru"] = "Stale"
    del account.short_descriptions[""]
    publish(world)
    assert sorted(writes(world)) == ["setMyCommands", "setMyDescription", "setMyShortDescription"]


def test_a_language_gets_its_own_description_if_telegram_answers_with_the_default(
    world, monkeypatch
):
    texts = world.telegram.account.descriptions

    def with_default(_, given):
        return {"description": texts.get(given.text("language_code"), texts.get("", ""))}

    monkeypatch.setitem(service._METHODS, "getmydescription", with_default)
    publish(world)
    assert len(writes(world)) == ENTRIES


def test_restarts_under_flood_control_reach_the_last_language(world):
    for _ in range(ENTRIES // 5):
        world.telegram.account.menu_writes_left = 5
        left = publish(world)
    assert left is None and len(writes(world)) == ENTRIES


def test_a_process_waits_out_each_429_and_backs_off_from_network_faults(world, monkeypatch):
    account, waits, faults = world.telegram.account, [], [BAD_GATEWAY, TimedOut, BAD_GATEWAY]

    def intercept(*_):
        if faults and faults[-1] is TimedOut:
            raise faults.pop()
        return faults.pop() if faults else None

    async def sleep(seconds):
        waits.append(seconds)
        account.menu_writes_left = ENTRIES // 3 + 1

    world.wire.intercept = intercept
    monkeypatch.setattr(asyncio, "sleep", sleep)
    world.run(finish_menus(world.bot.telegram.client, world.bot.settings))
    assert waits == [0, 5, 10, 20, 480, 480] and len(writes(world)) == ENTRIES


def test_a_refusal_is_logged_and_not_tried_again(world, caplog):
    world.expects_errors = True
    world.wire.intercept = lambda *_: (400, {"ok": False, "description": "BOT_COMMAND_INVALID"})
    world.run(finish_menus(world.bot.telegram.client, world.bot.settings))
    world.run(queue_menus(world.wakeups, MenusLeft()))
    assert deliver_wakeup(world) and not world.wakeups.queued
    assert caplog.text.count("Telegram refused the menus") == 2


def test_wakeups_finish_them_and_wait_longer_than_the_queue_can(world):
    account, start = world.telegram.account, world.now
    account.menu_writes_left, account.menu_wait = 1, 2000
    world.run(queue_menus(world.wakeups, publish(world)))
    while world.wakeups.queued:
        account.menu_writes_left = ENTRIES // 2
        assert deliver_wakeup(world)
    assert len(writes(world)) == ENTRIES
    assert {call.at - start for call in world.telegram.calls} == {0, 2000, 4000}
    # Each try begins where the last was stopped.
    assert sum(call.method.startswith("get") for call in world.telegram.calls) == ENTRIES + 2


@pytest.mark.parametrize("wait", [None, 480, 10**9])
def test_the_chain_of_wakeups_ends_though_telegram_never_relents(world, caplog, wait):
    world.expects_errors = True
    flood = 429, {"ok": False, "description": "Flood", "parameters": {"retry_after": wait}}
    world.wire.intercept = lambda *_: flood if wait else BAD_GATEWAY
    world.run(queue_menus(world.wakeups, MenusLeft()))
    for _ in range(menus.MOST_TRIES):
        assert deliver_wakeup(world)
    assert not world.wakeups.queued and "Gave up on the menus" in caplog.text


def test_a_wakeup_hands_over_before_its_function_runs_out_of_time(world, monkeypatch):
    monkeypatch.setattr(menus, "WAKEUP_LIMIT", 0.01)
    monkeypatch.setattr(world.wire, "do_request", lambda *_, **__: asyncio.Event().wait())
    world.run(queue_menus(world.wakeups, MenusLeft(done=3)))
    assert deliver_wakeup(world)
    assert [wakeup.menus.done for *_, wakeup in world.wakeups.queued] == [3]


def test_a_wakeup_that_cannot_queue_the_next_comes_again(world, monkeypatch):
    async def down(*_):
        raise QueueUnavailable

    world.telegram.account.menu_writes_left = 0
    world.run(queue_menus(world.wakeups, MenusLeft()))
    monkeypatch.setattr(world.wakeups, "send", down)
    assert not deliver_wakeup(world)


def test_the_wakeup_function_starts_without_the_commands():
    script = "import sys, handlers.wakeup; print('handlers.chat' in sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment) == b"False\n"


@pytest.mark.parametrize("bot_settings", [{"operator": 1}])
def test_help_lists_every_command_that_has_a_summary(world):
    alice, voice = world.person("Alice"), Voice("SixTakesBot")
    for section in ("playing", "group", "host", "options", "settings"):
        alice.says(f"/help {section}")
    lines = {name: c.summary(voice) for name, c in COMMANDS.items() if c.summary}
    assert [name for name, line in lines.items() if line not in alice.transcript] == ["help"]


def test_whatever_is_listed_can_be_typed_and_has_a_summary():
    assert all(c.typed and c.summary for c in COMMANDS.values() if c.listed)
