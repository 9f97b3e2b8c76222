"""What the bot hears of what people do."""

import json

import aiogram.types
import pytest
from telegram import Update

from playground.telegram import Telegram
from tests.judges import unknown_fields

GO = {"inline_keyboard": [[{"text": "Go", "callback_data": "go"}]]}


def bot_posts(telegram, chat, **parameters):
    telegram.call(
        "sendMessage", {"chat_id": chat.id, "text": "Hi", "reply_markup": GO} | parameters
    )
    return chat.messages[-1]


def test_privacy_mode_withholds_all_that_is_not_meant_for_the_bot(telegram, alice, group):
    def heard(text, **how):
        return bool(alice.say(text, group, **how))

    assert heard("/new@sixtakesbot limit=5")
    assert not heard("/new")
    greeting = bot_posts(telegram, group)
    assert heard("/new")
    assert heard("55", reply_to=greeting)
    assert not heard("55", reply_to=group.messages[-1])
    assert not heard("hello @SixTakesBot")
    assert not heard("/new@OtherBot")
    group.bot_posted_last = False
    assert not heard("/new")
    group.bot_status = "administrator"
    assert heard("hello")


def test_a_tap_carries_the_message_as_text_and_entities(telegram, alice, group):
    text = f'🦆 <a href="tg://user?id={alice.id}">A&amp;</a> /join'
    message = bot_posts(telegram, group, text=text, parse_mode="HTML")
    [update] = alice.tap(message, "Go")
    tapped = Update.de_json(update).callback_query.message
    found = {entity.type: text for entity, text in tapped.parse_entities().items()}
    assert found == {"text_mention": "A&", "bot_command": "/join"}


def test_a_webhook_response_can_answer_a_tap(telegram, alice):
    alice.tap(bot_posts(telegram, alice.chat), "Go")
    answer = {"method": "answerCallbackQuery", "callback_query_id": alice.last_tap.id, "text": "Ok"}
    telegram.take_webhook_reply(json.dumps(answer))
    assert (alice.last_tap.answered, alice.last_tap.text) == (True, "Ok")


def test_a_deep_link_starts_the_private_chat(telegram):
    bob = telegram.person("Bob")
    [update] = bob.follow("https://t.me/SixTakesBot?start=join-1")
    assert update["message"]["text"] == "/start join-1"
    assert bob.chat.started


def test_only_a_topic_message_is_marked_as_one(telegram, alice):
    forum = telegram.group("Club", alice, kind="forum")
    alice.add_bot(forum)
    alice.open_topic(forum, "Cards")
    [topic] = forum.topics
    [in_topic] = alice.say("/new@SixTakesBot", forum, topic=topic)
    [in_thread] = alice.say("/new", reply_to=bot_posts(telegram, forum))
    assert in_topic["message"]["message_thread_id"] == topic
    assert in_topic["message"]["is_topic_message"]
    assert "message_thread_id" in in_thread["message"]
    assert "is_topic_message" not in in_thread["message"]


def test_an_anonymous_admin_speaks_as_the_group(alice, group):
    [update] = alice.say("/stop@SixTakesBot", group, anonymously=True)
    assert update["message"]["from"]["id"] == 1087968824
    assert update["message"]["sender_chat"]["id"] == group.id


def test_the_bot_gets_only_the_kinds_of_update_it_asked_for(telegram, alice):
    telegram.call("getUpdates", {"allowed_updates": '["message"]'})
    assert alice.say("55")
    assert alice.edit(alice.chat.messages[-1], "56") == []


def test_people_cannot_do_what_no_app_allows(telegram, alice, group):
    with pytest.raises(ValueError, match="not in Friday Games"):
        telegram.person("Mallory").say("hello", group)
    with pytest.raises(ValueError, match="No button 'Stop'"):
        alice.tap(bot_posts(telegram, group), "Stop")


def test_two_libraries_read_every_kind_of_update(telegram, alice, group):
    bob = telegram.person("بدر", "ar", last_name="B", username="badr")
    forum = telegram.group("Club", alice, kind="forum")
    updates = [
        *bob.join(group),
        *bob.say("/join", reply_to=bot_posts(telegram, group)),
        *bob.edit(group.messages[-1], "/leave"),
        *bob.tap(group.bot_messages[-1], "Go"),
        *bob.tap(group.bot_messages[-1], "Go", accessible=False),
        *bob.block(),
        *bob.follow("https://t.me/SixTakesBot?start=a"),
        *bob.leave(group),
        *alice.follow("https://t.me/SixTakesBot?startgroup=a", forum),
        *alice.open_topic(forum, "Cards"),
        *alice.migrate(group),
        *alice.remove_bot(group.migrated_to),
    ]
    assert len({update["update_id"] for update in updates}) == 18
    for update in updates:
        assert Update.de_json(update).effective_chat
        assert list(unknown_fields(aiogram.types.Update.model_validate(update), "update")) == []


def test_polling_again_at_once_from_the_same_offset_is_slowed():
    now = [0.0]
    telegram = Telegram(clock=lambda: now[0])
    alice = telegram.person("Alice")
    telegram.enqueue([*alice.say("1"), *alice.say("2"), *alice.say("3")])

    def poll(after, **given):
        now[0] += after
        return len(
            telegram.call("getUpdates", given)[1]["result"]
        ), telegram.account.last_poll.timeout

    assert [poll(0), poll(0.4), poll(0.6), poll(3)] == [(3, 0), (1, 3), (3, 3), (3, 0)]
    assert poll(0, offset=telegram.account.pending[1]["update_id"]) == (2, 0)
