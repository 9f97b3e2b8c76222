"""Self-playing people, against a toy bot that only knows how to show keyboards."""

import asyncio
import json

import pytest

from playground.acts import Add, Auto, Block, Fill, Open, Play, Say, Speak, Tap
from playground.autoplay import Cues
from playground.telegram import Telegram
from playground.visit import MESSAGES_KEPT, Visit


class Toy:
    def __init__(self):
        self.telegram = Telegram()
        self.visit = Visit(self.telegram, self.webhook, Cues({"Join"}), pace=0)
        self.heard = []
        self.answers = {"/new@SixTakesBot": ["Join"], "/options": ["Limit 66"]}

    async def webhook(self, body):
        match json.loads(body):
            case {"message": {"text": text, "from": user, "chat": chat}}:
                self.heard.append((user["first_name"], text))
                self.show(chat["id"], *self.answers.get(text, ()))
            case {"callback_query": {"data": data, "from": user}}:
                self.heard.append((user["first_name"], data))
                self.show(user["id"], *self.answers.get(data, ()))
        return 200, ""

    def show(self, chat_id, *labels, text="Well?"):
        keyboard = {
            "inline_keyboard": [[{"text": label, "callback_data": label} for label in labels]]
        }
        if labels:
            message = {"chat_id": chat_id, "text": text, "reply_markup": keyboard}
            return self.telegram.call("sendMessage", message)[1]["result"]["message_id"]
        return None

    async def after(self, *acts):
        """What the bot hears from these acts until all is quiet."""
        self.heard.clear()
        for act in acts:
            await self.visit.perform(act)
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}))
        return self.heard


def played(test):
    async def scene():
        toy = Toy()
        await toy.after(Open("en"))
        alice, bob, *_ = toy.telegram.people.values()
        await test(toy, alice.id, bob.id)

    return lambda: asyncio.run(scene())


@played
async def test_play_a_game_is_new_then_joins_then_begin(toy, alice, bob):
    commands = [(name, text) for name, text in await toy.after(Play(alice)) if text != "/start"]
    assert commands == [
        ("Alice", "/new@SixTakesBot"),
        *((name, "/join@SixTakesBot") for name in ("Bob", "Celia", "David")),
        ("Alice", "/begin@SixTakesBot"),
    ]
    assert all(person.chat.started for person in toy.telegram.people.values())


@played
async def test_an_open_lobby_is_joined_once_and_by_newcomers_too(toy, alice, bob):
    await toy.after(Play(alice))
    assert await toy.after(Add("Eve", "ar")) == [("Eve", "/start"), ("Eve", "/join@SixTakesBot")]
    assert await toy.after(Play(alice)) == [("Alice", "/begin@SixTakesBot")]


@played
async def test_whoever_a_lobby_already_lists_does_not_join_again(toy, alice, bob):
    await toy.after(Play(alice))
    toy.show(min(toy.telegram.chats), "Join", text="Players\nBob (host)\n\u200f\u2068David\u2069")
    assert await toy.after() == [("Celia", "/join@SixTakesBot")]


@played
async def test_a_crowd_gets_several_tables_and_joins_by_the_button(toy, alice, bob):
    toy.answers["/new@SixTakesBot tables=auto"] = ["Join"]
    await toy.after(Fill("en"))
    heard = [text for _, text in await toy.after(Play(alice)) if text != "/start"]
    assert heard == ["/new@SixTakesBot tables=auto", *["Join"] * 39, "/begin@SixTakesBot"]


@played
async def test_filling_stops_at_forty_and_repeats_no_name(toy, alice, bob):
    await toy.after(Add("Emma", "en"), Fill("en"), Fill("ar"))
    people = (await toy.visit.changes(0))["people"]
    assert len(people) == len({person["first_name"] for person in people}) == 40
    await toy.after(Open("ar", afresh=True))
    await asyncio.gather(toy.visit.perform(Fill("ar")), toy.visit.perform(Fill("ar")))
    people = (await toy.visit.changes(0))["people"]
    assert len(people) == len({person["first_name"] for person in people}) == 40
    assert [person["playing"] for person in people] == [False] + [True] * 39


@played
async def test_nobody_joins_or_deals_when_the_bot_opens_no_lobby(toy, alice, bob):
    toy.answers.clear()
    assert await toy.after(Play(alice)) == [("Alice", "/start"), ("Alice", "/new@SixTakesBot")]


@played
async def test_only_the_self_playing_tap_and_only_a_numbered_button(toy, alice, bob):
    await toy.after(Play(alice))
    for person in (alice, bob):
        toy.show(person, "Scores", "55", "Who played")
    assert await toy.after() == [("Bob", "55")]
    assert await toy.after(Auto(alice, True)) == [("Alice", "55")]


@played
async def test_a_menu_opened_by_hand_is_left_alone(toy, alice, bob):
    assert await toy.after(Say(bob, bob, "/options")) == [("Bob", "/options")]
    toy.answers["Limit 66"] = ["33", "100"]
    menu = toy.telegram.people[bob].chat.messages[-1].id
    assert await toy.after(Tap(bob, bob, menu, "Limit 66")) == [("Bob", "Limit 66")]


@played
async def test_play_goes_on_after_a_move_made_by_hand(toy, alice, bob):
    toy.answers["55"] = ["Row 2"]
    assert await toy.after(Say(bob, bob, "55")) == [("Bob", "55"), ("Bob", "Row 2")]


@played
async def test_whoever_has_blocked_the_bot_neither_taps_nor_joins(toy, alice, bob):
    await toy.after(Say(bob, bob, "/start"))
    toy.show(bob, "55")
    assert "Bob" not in dict(await toy.after(Block(bob, True), Play(alice)))
    words = {text for _, text in await toy.after(Block(bob, False))}
    assert words == {"/start", "/join@SixTakesBot", "55"}


@played
async def test_a_host_who_has_blocked_the_bot_still_asks_for_a_game(toy, alice, bob):
    heard = await toy.after(Block(alice, True), Block(alice, True), Play(alice))
    assert heard[0] == ("Alice", "/new@SixTakesBot")


@played
async def test_a_language_brings_a_new_cast_only_while_there_is_nothing_to_lose(toy, alice, bob):
    await toy.after(Speak(alice, "ar"))
    first, second, *_ = (await toy.visit.changes(0))["people"]
    assert first["first_name"] == "ليلى"
    assert await toy.after(Auto(second["id"], False), Speak(first["id"], "en")) == []
    people = (await toy.visit.changes(0))["people"]
    assert people[:2] == [first | {"language_code": "en"}, second | {"playing": False}]


@played
async def test_a_chat_keeps_only_its_latest_messages(toy, alice, bob):
    await toy.after(*(Say(alice, alice, str(n)) for n in range(MESSAGES_KEPT + 5)))
    kept = [message.text for message in toy.telegram.people[alice].chat.messages]
    assert kept == [str(n) for n in range(5, MESSAGES_KEPT + 5)]


@played
async def test_a_page_is_sent_only_what_changed(toy, alice, bob):
    await toy.after(Say(alice, alice, "old"))
    before = await toy.visit.changes(0)
    await toy.after(Say(alice, alice, "new"))
    after = await toy.visit.changes(before["revision"])
    assert (before["afresh"], after["afresh"]) == (True, False)
    assert [m["text"] for chat in after["chats"] for m in chat["changed"]] == ["new"]


@played
async def test_starting_over_leaves_the_old_people_behind(toy, alice, bob):
    await toy.after(Open("ar", afresh=True))
    assert (await toy.visit.changes(0))["people"][0]["language_code"] == "ar"
    with pytest.raises(ValueError, match="no longer in the playground"):
        await toy.after(Say(alice, alice, "hello"))
