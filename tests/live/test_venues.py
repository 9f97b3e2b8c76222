"""A game from its lobby to its rematch at the page, wherever it is played."""

import pytest

from tests.pages import PAGE_URL, Page
from tests.world import World


def labels(page):
    return [button["label"] for button in page.view["buttons"]]


def test_without_an_address_no_message_has_the_button():
    with World() as world:
        alice, bob = world.people("Alice", "Bob")
        world.game(alice, bob)
        assert not any("Live table" in message.labels for message in alice.messages)


def test_a_groups_game_from_you_have_a_seat_to_the_rematch(world, people):
    alice, bob, _ = people
    group = world.lobby(alice, bob, options="rounds=1")
    assert "You have a seat" in bob.last_text
    host, guest = alice.opens_page(), bob.opens_page()
    assert {"Start", "Add computer"} <= set(labels(host)) and labels(guest) == ["Learn", "Leave"]
    host.presses("Add computer")
    assert [seat["name"] for seat in guest.view["seats"]] == ["Alice", "You", "Teal (computer)"]
    host.presses("Start")
    guest.presses("Good luck!")
    world.play(host, guest)
    assert any("Bob: “Good luck!”" in text for text in host.heard)
    guest.presses("Play again")
    host.presses("Join")
    world.wait(60)
    assert group.stage.host == bob.id and alice.id in group.stage.players
    assert host.view["stage"] == "lobby" and "Players: 3" in group.last_text


def test_a_rematch_obeys_the_groups_settings(world, people):
    alice, bob, _ = people
    group = world.game(alice, bob, options="rounds=1")
    alice.says("/settings new=admins", group)
    page = bob.opens_page()
    world.play(alice, page)
    page.presses("Play again")
    assert "only an admin" in page.last["text"] and group.stage is None


def test_the_groups_button_opens_the_page_where_the_bot_has_a_main_app(world):
    world.telegram.account.main_app_url = PAGE_URL
    alice, bob = world.people("Alice", "Bob")
    group = world.game(alice, bob)
    assert "Pick my card" in group.last_message.labels
    assert len(bob.opens_page(group).view["hand"]) == 10
    from_the_profile = {"url": "https://t.me/SixTakesBot?startapp"}
    page = Page(world, alice.account.open_app(from_the_profile))
    assert page.table == str(group.home) and len(page.view["hand"]) == 10


def test_alone_with_a_hint_a_stop_and_another_game(world, people):
    alice, *_ = people
    alice.says("/new hard rounds=1")
    page = alice.opens_page()
    page.asks("hint")
    assert page.all("advice")[0]["text"].startswith("Try ")
    assert world.stored(alice).table.stage.seats[0].was_hinted
    alice.says("/stop")
    assert page.heard[-1] == "The game was stopped."
    page.presses("Play again")
    page.presses("Start")
    world.play(page)
    assert page.view["status"].startswith("Game over")


def test_strangers_get_no_hint_and_play_again_at_a_new_table(world, people):
    alice, bob, _ = people
    for person in (alice, bob):
        person.says("/find")
    page = alice.opens_page()
    world.wait(61)
    page.asks("hint")
    assert not page.view["mayHint"] and page.last["text"] == "There is no hint now."
    world.play(page, bob)
    first = page.table
    page.presses("Play again")
    page.connects(is_deliberate=False)
    assert page.table != first and page.view["status"] == "Looking for players."
    world.wait(61)
    page.presses("Play the computer")
    assert len(page.view["hand"]) == 10


def test_a_splits_lobby_leads_to_ones_own_table_and_back(world):
    people = world.people(*(f"P{number}x" for number in range(11)))
    group = world.lobby(*people, options="tables=auto rounds=1 board=text")
    page = people[3].opens_page()
    people[0].says("/begin", group)
    world.wait(5)
    assert page.table.startswith(f"{group.home}t") and len(page.view["hand"]) == 10
    world.pace = 0.5
    world.play(page, *people[:3], *people[4:])
    world.wait(60)
    page.presses("Play again")
    assert page.table == str(group.home) and page.view["stage"] == "lobby"


def test_someone_who_is_out_sees_the_game_go_on_and_can_watch_it(world):
    people = world.people(*"ABCDEFGH")
    group = world.game(*people, options="limit=30 timer=off board=text")
    pages = [person.opens_page() for person in people]
    world.play(*pages, until=lambda: any("You are out" in page.view["status"] for page in pages))
    out = next(page for page in pages if "You are out" in page.view["status"])
    assert out.view["hand"] == [] and "You are out." in " ".join(out.heard)
    out.presses("Watch")
    turn = group.stage.turn_number
    world.play(*pages, until=lambda: group.stage.turn_number > turn)
    assert [row["cards"] for row in out.view["rows"]] == list(map(list, group.stage.round.rows))
    assert labels(out) == [] and out.all("view")[-1]["turns"]


@pytest.mark.parametrize("options", ["", "sides=both"])
def test_each_turn_leads_step_by_step_to_the_next_and_each_landing_is_true(world, options):
    people = world.people(*"ABCDE")
    group = world.game(*people, options=f"rounds=2 board=text {options}")
    page, landings = people[0].opens_page(), 0
    world.play(page, *people[1:])
    views = page.all("view")
    turns = {turn["id"]: turn for view in views for turn in view["turns"]}
    assert len(turns) == 20 and group.stage is None
    ducks = dict.fromkeys(range(5), 0)
    for turn, following in zip(turns.values(), [*turns.values(), None][1:], strict=True):
        rows = [row["cards"] for row in turn["before"]]
        first = turn["steps"][0]
        asked = [v for v in views if [row["cards"] for row in v["rows"]] == rows and v["mayPick"]]
        for choice in asked[0]["hand"] if asked else ():
            if choice["card"] == first["card"] and choice["landing"]["row"] is not None:
                landings += 1
                assert choice["landing"]["row"] == first["row"]
                assert choice["landing"]["isCostly"] == bool(first["taken"])
        for step in turn["steps"]:
            assert step["taken"] in ([], rows[step["row"]])
            rows[step["row"]] = step["after"]["cards"]
            ducks[step["seat"]] += step["ducks"]
        if not turn["id"].endswith("-10"):
            assert rows == [row["cards"] for row in following["before"]]
    assert landings and sum(ducks.values()) == sum(seat["ducks"] for seat in page.view["seats"])


def test_the_largest_view_fits_one_frame_of_api_gateway(world):
    people = [world.person(f"{number}{'ع' * 63}", "ar") for number in range(10)]
    for person in people:
        person.says("/reader on")
    group = world.game(*people, options="timer=off")
    page = people[0].opens_page()
    page.sends("hidden")
    world.telegram.throttle(people[0].chat, 9000)
    while group.stage.round_number == 1:
        world.play(*people[1:])
        if people[0].id in group.stage.awaited:
            move = (
                ("take", {"row": 0})
                if group.stage.chooser
                else ("pick", {"card": group.stage.hand_of(people[0].id)[0]})
            )
            page.sends(move[0], game=group.stage.id, prompt=group.stage.prompt.number, **move[1])
    page.connects()
    assert len(page.heard) > 10 and max(len(text.encode()) for text in page.texts) < 32 * 1024
