"""The page by its keys, with the real bot behind it."""

import pytest
from playwright.sync_api import expect

from handlers.messages.page.words import page_words
from handlers.messages.speech.voice import Voice
from tests.live.stage import BrowserWorld, Seated
from tests.world import visible

# What these keyboards type with the keys that are V, T, S, H, L and 2 on an English one.
CODES = ("KeyV", "KeyT", "KeyS", "KeyH", "KeyL", "Digit2")
KEYBOARDS = {"ar": "رفسام٢", "fa": "رفسام۲", "ru": "меырд2", "fr": "vtshlé"}
COUNT_TONES = """
window.tones = [];
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { tones.push(when); start.call(this, when); };
"""


@pytest.fixture
def world():
    with BrowserWorld() as world:
        yield world


class Keys(Seated):
    def __init__(self, page, world, options="", language="en", mode="brief"):
        self.me, *self.rivals = world.people("Alice", "Bob", "Celia", language=language)
        self.me.says(f"/reader {mode}")
        self.group = world.game(self.me, *self.rivals, options=f"rounds=1 board=text {options}")
        super().__init__(page, self.me)
        self._devtools = page.context.new_cdp_session(page)

    def asks(self, key, code=""):
        self.page.locator("#answers").evaluate("region => region.replaceChildren()")
        event = {"type": "rawKeyDown", "key": key, "code": code}
        self._devtools.send("Input.dispatchKeyEvent", event)
        return visible(self.page.locator("#answers").text_content()).strip()

    @property
    def focus(self):
        return self.page.evaluate("document.activeElement.getAttribute('aria-label')")

    def lets_the_others_play(self):
        """Until it is her move, which must never disturb the focus."""
        focused = self.page.evaluate_handle("document.activeElement")
        self.world.play(*self.rivals, until=lambda: self.view["question"])
        expect(self.page.locator("#subtitle")).to_have_text(self.view["subtitle"])
        expect(self.page.locator("#status")).to_have_text(self.view["status"])
        assert focused.evaluate("node => node === document.activeElement && node.id !== 'table'")

    def moves(self):
        version = self.view["version"]
        self.page.keyboard.press("ArrowDown")
        self.page.keyboard.press("Enter")
        self.until(lambda: self.view["version"] > version)
        self.lets_the_others_play()


@pytest.mark.parametrize(
    ("language", "options"), [("ar", ""), ("en", "sides=both"), ("en", "draft=on")]
)
def test_a_round_is_played_by_keys_and_the_focus_is_never_lost(page, world, language, options):
    keys = Keys(page, world, options, language)
    keys.page.keyboard.press("m")
    keys.lets_the_others_play()
    while keys.view["question"]:
        keys.moves()
    assert keys.group.stage is None
    assert not any(turn.stood_in for turn in world.stored(keys.group).table.last_round.round.turns)
    expect(page.locator("#news")).to_contain_text(keys.view["status"])


def test_each_key_says_its_fact_on_any_keyboard(page, world):
    keys = Keys(page, world, language="ar")
    keys.moves()
    facts = keys.view["facts"]
    due = [
        *map(facts.get, ("rows", "who", "scores", "hand", "last")),
        keys.view["rows"][1]["label"],
    ]
    for typed in KEYBOARDS.values():
        assert list(map(keys.asks, typed, CODES)) == list(map(visible, due))
    hand = [choice["label"] for choice in keys.view["hand"]]
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    assert keys.focus == hand[1] and keys.asks("ؤ", "KeyC") == hand[1]
    assert keys.asks("ص", "KeyW") == keys.view["hand"][1]["landing"]["text"]


def test_digits_read_rows_unless_n_has_come_first(page, world):
    keys = Keys(page, world)
    hand = [choice["card"] for choice in keys.view["hand"]]
    held = next(card for card in hand if card > 10 and card % 10 in range(1, 5))
    missing = next(card for card in range(11, 35) if card not in hand)
    for digit in str(held):
        assert keys.asks(digit).startswith(f"Row {digit}:")
    assert keys.focus is None
    page.keyboard.type(f"n{held}")
    assert keys.focus.startswith(f"{held}, ")
    page.keyboard.type(f"n{missing}")
    page.keyboard.press("Enter")
    expect(page.locator("#answers")).to_contain_text(f"There is no {missing} to play.")
    assert not keys.of_kind("pick")
    page.keyboard.type(f"n{held}\n")
    expect(page.locator("#answers")).to_contain_text(f"Picked {held}.")
    assert keys.group.stage.picks == (held,)


def test_while_a_row_is_asked_for_no_card_is_sent_to_be_judged_as_one(page, world):
    keys = Keys(page, world, "helpers=all")
    keys.lets_the_others_play()
    while not keys.view["rowChoices"]:
        keys.moves()
    page.locator("#hand > :not(.retired) > [data-choice]").first.focus()
    assert keys.asks("j", "KeyJ") == page_words(Voice("", "en"))["chooseFirst"]


def test_a_screen_readers_own_keys_are_left_alone(page, world):
    Keys(page, world)
    for chord in ("Control+Alt+h", "Alt+t", "Meta+v", "Insert", "CapsLock"):
        page.keyboard.press(chord)
    assert page.locator("#answers").text_content() == ""


def test_news_is_said_once_even_across_a_new_socket_and_can_be_read_back(page, world):
    keys = Keys(page, world)
    page.keyboard.press("m")
    keys.moves()
    expect(page.locator("#news p")).to_have_count(2)
    said = page.locator("#news p").all_text_contents()
    keys.socket.close()
    keys.until(lambda: len(keys.of_kind("hello")) == 2 and keys.of_kind("look"))
    assert page.locator("#news p").all_text_contents() == said
    assert [keys.asks("PageUp"), keys.asks("PageUp"), keys.asks("PageDown")] == [
        text.strip() for text in (said[1], *said)
    ]


def test_a_draft_tells_a_take_from_a_wish_and_no_card_moves(page, world):
    keys = Keys(page, world, "draft=on")
    place = page.locator('#draft [data-choice="30"]').bounding_box()
    page.keyboard.type("n5\n")
    expect(page.locator("#news")).to_contain_text("You took: 5.")
    page.keyboard.type("n1\n")
    expect(page.locator("#answers")).to_contain_text("1, 1 duck, wish 1")
    keys.rivals[0].moves(1)
    expect(page.locator("#news")).to_contain_text("Bob took the 1.")
    assert keys.asks("v") == "Cards left: 2 to 4, 6 to 34."
    assert page.locator('#draft [data-choice="30"]').bounding_box() == place


def test_full_mode_tells_every_card(page, world):
    keys = Keys(page, world, mode="on")
    keys.moves()
    for name in ("you", "Bob", "Celia"):
        expect(page.locator("#news")).to_contain_text(f", {name}: ")


@pytest.mark.parametrize(("mode", "is_on"), [("brief", True), ("off", False)])
def test_sounds_are_on_for_a_listener_and_a_change_is_kept(page, world, mode, is_on):
    def sounds_in_a_turn():
        page.evaluate("tones.length = 0")
        told = page.locator("#news p").count()
        keys.moves()
        page.locator("#news p").nth(told).wait_for(state="attached")
        return bool(page.evaluate("tones.length"))

    page.add_init_script(COUNT_TONES)
    page.emulate_media(reduced_motion="reduce")
    keys = Keys(page, world, mode=mode)
    assert sounds_in_a_turn() == is_on
    assert keys.asks("m") == f"Sounds are {'off' if is_on else 'on'}."
    page.reload()
    page.locator("#news p").wait_for(state="attached")
    assert sounds_in_a_turn() != is_on
