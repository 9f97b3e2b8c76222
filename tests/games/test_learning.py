"""/learn, trying a review's mistakes again, and having a card judged."""

import re

import pytest

from engine.computer.review import decisions
from engine.table.views import position_of
from handlers.languages import languages
from handlers.messages.speech.voice import Voice
from handlers.purposes import wake
from handlers.stored.past_round import rounds_of
from infra.wakeups import Wakeup
from tests.pages import PAGE_URL
from tests.world import World, visible

RIGHT = (2, 52, 7, 3, 3)


def words_in(messages):
    texts = (text for message in messages for text in (message.text, *message.labels))
    return sum(any(map(str.isalnum, word)) for text in texts for word in text.split())


@pytest.mark.parametrize("mode", ["off", "on", "brief"])
@pytest.mark.parametrize("is_typed", [False, True])
def test_the_lesson_is_under_250_words_and_ends_in_a_game_against_easy(world, mode, is_typed):
    alice = world.person("Alice")
    alice.says(f"/reader {mode}")
    before = len(alice.messages)
    alice.taps("Learn")
    for answer in RIGHT:
        alice.says(str(answer)) if is_typed else alice.taps(answer)
    lesson = alice.messages[before : before + 6]
    assert "your 88 is the sixth card: 11 ducks" in lesson[-1].text and words_in(lesson) < 250
    assert [seat.player % 10 for seat in alice.stage.seats[1:]] == [0] * 3  # Easy's.
    assert alice.stage.options.rounds == 1 and "closest below" not in alice.prompt.text
    alice.says(str(alice.choices[0]))
    assert alice.stage.picks or alice.stage.turn_number == 2


@pytest.mark.parametrize("language", languages())
def test_the_lesson_can_be_typed_in_every_language(world, language):
    alice, t = world.person("Alice", language), Voice("", language).t
    alice.says(t("Learn"))
    for answer in (f"{t('row').split('|')[0]} 2", "52", "7", f"{t('take').split('|')[0]} 3", "3"):
        alice.says(answer)
    assert alice.is_asked


@pytest.mark.parametrize(
    ("step", "wrong", "shown"),
    [
        (0, "3", "Row 3 ends in 41, which is above 38. Try again."),
        (0, "1", "Row 1 ends in 12, but another ends closer below 38. Try again."),
        (0, "38", "Choose one of these: 1, 2, 3, 4."),
        (0, "the second", "Choose one of these: 1, 2, 3, 4."),
        (1, "39", "39 would be the sixth card of row 2, and take it. Try again."),
        (2, "14", "14 would follow 12. Try again."),
        (3, "1", "7 would take row 1: 7 ducks. Another row costs less. Try again."),
        (4, "4", "By then the rows end in 23, 24, 64, 7. Row 4 ends in 7, but another ends"),
    ],
)
def test_a_wrong_answer_is_shown_what_happens_and_tries_again(world, step, wrong, shown):
    alice = world.person("Alice")
    for text in ("/learn", *map(str, RIGHT[:step]), wrong):
        alice.says(text)
    assert alice.last_text.startswith(shown)
    alice.says("h")
    assert alice.last_text.startswith(f"{step + 1} of 5")


def test_a_repeat_and_a_second_tap_answer_one_step_only(world):
    alice = world.person("Alice")
    for text in ("/learn", "2", "52"):
        alice.says(text)
    third = alice.last_message
    alice.taps(7, on=third)
    assert "is over" in alice.taps(7, on=third).text
    world.post(alice.says("3"))  # The next step's answer is 3 too.
    assert "5 of 5" in alice.last_text and alice.stage is None
    world.post(alice.says("3"))
    assert alice.transcript.count("Round 1 is dealt") == 1 and not alice.stage.picks


def test_a_first_seat_offers_the_lesson_and_a_deal_breaks_it_off(world):
    alice, bob = world.people("Alice", "Bob")
    group = world.lobby(alice, bob, options="rounds=1")
    assert "try /learn" in bob.last_text
    bob.taps("Learn")
    bob.says("2")
    second = bob.last_message
    alice.says("/begin", group)
    bob.says(str(card := bob.choices[0]))
    assert group.stage.picks == (card,)
    assert "Your clock is running" in bob.taps(52, on=second).text
    world.play(alice, bob)
    bob.says("52")
    assert "no game" in bob.last_text
    bob.says("/learn")
    assert bob.last_text.startswith("2 of 5")
    group = world.lobby(alice, bob)
    assert "/learn" not in bob.last_text
    for answer in RIGHT[1:]:
        bob.says(str(answer))
    assert "ready to play" in bob.last_text and bob.stage is None


def played_badly(world, options="rounds=3"):
    alice = world.person("Alice")
    alice.says(f"/new normal {options}")
    hands = {}
    while game := alice.stage:
        if not alice.must_take_row:
            hands[game.round_number, game.turn_number] = alice.choices, alice.choices[-1]
        alice.moves(alice.choices[-1])
    return alice, hands


def test_a_review_covers_the_game_shows_the_hand_and_waits_for_a_try(world):
    alice, hands = played_badly(world)
    total = re.findall(r"\d\. You: (\d+)", alice.transcript)[-1]
    alice.taps("Review")
    assert f"Your rounds 1 to 3: {total} ducks" in alice.last_text
    rounds = set()
    for step in (1, 2, 3):
        asked = alice.last_text
        at = tuple(map(int, re.search(rf"{step} of 3: Round (\d), turn (\d)", asked).groups()))
        assert "Better was" not in asked
        rounds.add(at[0])
        if played := re.search(r"You played (\d+)", asked):
            held, card = hands[at]
            assert card == int(played[1]) and f"Your hand: {', '.join(map(str, held))}." in asked
            alice.says(str(card))
            assert alice.last_text == "There was a better move than that. Try again."
        for answer in (
            label for label in alice.messages[-1 - bool(played)].labels if label.isdecimal()
        ):
            if "Better was" not in alice.last_text:
                alice.says(answer)
        assert re.match(r"Yes.*Better was.*The picks were.*Next time: ", alice.last_text, re.DOTALL)
        alice.says("Next")
    assert len(rounds) > 1 and "no position" in alice.last_text
    world.wait(30)
    alice.says("/review 2")
    assert "Your round 2: " in alice.last_text
    alice.says("/review 4")
    assert alice.last_text == "I can review these rounds: 1, 2, 3."


@pytest.mark.parametrize("change", ["/finish", "/leave"])
def test_a_review_judges_each_move_by_the_stakes_of_its_time(world, change):
    people = alice, bob, celia = world.people("Alice", "Bob", "Celia")
    group, seen = world.game(*people, options="limit=30"), {}
    while (game := group.stage) and game.round_number == 1:
        if game.turn_number == 4 and game.awaited == (bob.id, celia.id):
            for person in (celia, alice) if change == "/finish" else (celia,):
                person.says(change, group)
        if alice.id in game.awaited:
            seen[game.turn_number, bool(game.chooser)] = position_of(game, alice.id).stakes
        next(each for each in people if each.id in group.stage.awaited).moves()

    async def reviewed():
        return await anext(rounds_of(world.bot, stored, alice.id))

    stored = world.stored(group)
    made = {(x.turn, bool(x.position.played)): x.position for x in decisions(world.run(reviewed()))}
    assert {when: position.stakes for when, position in made.items()}.items() <= seen.items()
    before, after = made[4, False].stakes, made[5, False].stakes
    assert (before.limit, len(before.rivals)) != (after.limit, len(after.rivals))


def test_someone_who_went_out_early_can_review_their_rounds(world):
    people = world.people("Alice", "Bob", "Celia", "David", "Eve")
    group = world.game(*people, options="limit=25")
    world.play(*people)
    first_out = world.stored(group).table.result.standings[-1]
    assert first_out.tally.rounds < world.stored(group).table.last_round.number
    loser = next(person for person in people if person.id == first_out.player)
    loser.says("/review")
    assert re.search(rf"Your round.*: {first_out.total} ducks", loser.last_text)


def test_a_number_that_fits_both_a_review_and_a_hand_is_asked_about(world):
    alice = world.person("Alice")
    alice.says("/new normal")
    while alice.stage.round_number == 1:
        alice.moves(alice.choices[-1])
    alice.taps("Review")
    offered = {int(label) for label in alice.last_message.labels if label.isdecimal()}
    both, only_held = min(offered & set(alice.choices)), min(set(alice.choices) - offered)
    alice.says(str(both))
    assert alice.last_text.endswith(f"/try {both}, /play {both} 1") and not alice.stage.picks
    alice.says(str(only_held))
    assert only_held in alice.stage.picks or only_held not in alice.stage.hand_of(alice.id)


def test_a_slip_in_the_lesson_plays_no_card_of_a_game(world):
    alice = world.person("Alice")
    alice.says("/new easy")
    card = alice.choices[-1]
    alice.says("/learn")
    alice.says(str(card))
    assert alice.last_text.startswith("Which do you mean?") and alice.stage.turn_number == 1


def test_a_repeated_wake_up_does_not_begin_the_review_again(world):
    alice, _ = played_badly(world, "quick")
    asked = Wakeup(str(alice.id), review_for=alice.id, asked_at=int(world.now))
    world.run(wake(world.bot, asked))
    for text in ("answer", "next"):
        alice.says(text)
    world.run(wake(world.bot, asked))
    assert alice.last_text.startswith("2 of ")


def test_forgetting_takes_the_review_too(world):
    alice, _ = played_badly(world, "rounds=2")
    alice.says("/review")
    alice.says("/forget yes")
    alice.says("/try answer")
    assert "no position" in alice.last_text and "Alice" not in world.all_stored()


def test_a_hint_judges_the_card_in_mind_typed_or_tapped(world):
    alice = world.person("Alice")
    alice.says("/new normal quick")
    while alice.must_take_row or alice.stage.turn_number < 4:
        alice.moves()
    alice.says("/hint")
    best = int(re.match(r"Try (\d+)", alice.last_text)[1])
    verdicts = {}
    for card in alice.choices:
        alice.says(f"/hint {card}")
        verdicts[card] = alice.last_text
    assert verdicts.pop(best).startswith(f"That is my choice too. Try {best}.")
    assert all(re.match(rf"Better is {best}\.|That is no mistake", v) for v in verdicts.values())
    worst = next(card for card, verdict in verdicts.items() if verdict.startswith("Better"))
    alice.taps("More")
    alice.taps("Judge a move")
    assert (alice.taps(f"{worst}?").text or alice.last_text) == verdicts[
        worst
    ] and not alice.stage.picks
    alice.says("/hint 104")
    assert alice.last_text.startswith("Which shall I judge?")


@pytest.fixture
def at_pages():
    with World(page_url=PAGE_URL) as world:
        yield world


def test_the_lesson_at_the_live_table(at_pages):
    alice = at_pages.person("Alice")
    alice.says("/learn")
    page = alice.opens_page()
    assert "Which row gets 38?" in page.view["lead"] and not page.view["hand"][0]["landing"]
    page.asks("take", row=2)
    assert page.last["text"].startswith("Row 3 ends in 41")
    first = page.view["prompt"]
    page.asks("take", row=1)
    page.sends("take", row=1, game=0, prompt=first, id=1)
    assert page.last["subtitle"] == "2 of 5"
    page.plays(52)
    page.plays(7)
    for _ in range(2):
        page.asks("take", row=2)
    assert "11 ducks" in page.view["details"][0]
    page.presses("Play the computer")
    assert page.table == "own" and len(page.view["hand"]) == 10


def test_a_deal_brings_a_page_back_from_the_lesson(at_pages):
    alice, bob = at_pages.people("Alice", "Bob")
    group = at_pages.lobby(alice, bob)
    page = bob.opens_page()
    page.presses("Learn")
    assert page.view["title"] == "Learn"
    alice.says("/begin", group)
    assert bob.is_asked
    page.asks("take", row=1)
    assert page.view["title"] == "Friday Games" and page.is_asked


def test_a_review_and_a_judged_card_at_the_live_table(at_pages):
    alice = at_pages.person("Alice")
    alice.says("/new normal quick")
    page = alice.opens_page()
    page.asks("hint", about=page.view["hand"][-1]["card"])
    assert re.match("That is|Better is", page.last["text"]) and not page.last["isPlain"]
    at_pages.play(page)
    page.presses("Review")
    assert page.view["title"] == "Review" and "was better?" in page.view["lead"]
    page.presses("Show the answer")
    assert visible(page.view["details"][-1]).startswith("Next time: ")
    page.presses("Back to the table")
    assert page.view["stage"] == "over" and page.table == "own"
