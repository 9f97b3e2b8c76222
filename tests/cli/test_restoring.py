"""A restore in place: each game once, nobody brought back, and nobody served from half a store."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from handlers.operating import restore
from handlers.operating.archive import lines_of
from handlers.stored.league import members_of
from handlers.stored.profile import PROFILES
from handlers.stored.season import SEASONS
from handlers.stored.stats import CAREERS
from handlers.stored.stored_table import TABLES
from infra.inbox import Inbox
from infra.sqlite import SqliteStore
from tests.cli.machine import NOWHERE, sixtakes, wakes_up
from tests.games.test_daily import plays, result_of


@pytest.fixture
def club(live):
    """A season, with its first game just dealt."""
    people = live.people("Alice", "Bob", "Celia")
    group = live.lobby(*people, options="rounds=1 timer=off board=text")
    people[0].says("/season start", group)
    people[1].says("/notify always", group)
    people[0].says("/begin", group)
    return group, *people


def imports(live, *words, status=0):
    """And lets the wake-ups that it has queued arrive."""
    said = sixtakes("import", *words, status=status)
    wakes_up(live)
    return said


def games_counted(live, group, people):
    members = live.run(members_of(live.bot, group.home))
    return {
        len(live.run(SEASONS.get(live.bot, group.home)).games),
        *(live.run(CAREERS.get(live.bot, p.id)).stats.games for p in people),
        *(members[p.id].stats.games if p.id in members else 0 for p in people),
    }


def test_a_game_that_a_restore_rewinds_is_sent_again_and_counts_once(live, club):
    group, *people = club
    hand = people[0].choices
    sixtakes("export", "backup")
    live.play(*people)
    assert games_counted(live, group, people) == {1}
    assert "and removed" in imports(live, "backup", "--force")
    assert games_counted(live, group, people) == {0} and people[0].choices == hand
    live.play(*people)
    assert games_counted(live, group, people) == {1}


def test_a_merge_brings_back_no_game_that_the_store_has_counted(live, club):
    group, *people = club
    sixtakes("export", "backup")
    live.play(*people)
    with live.store.connection(AssertionError) as db:
        db.execute("UPDATE items SET data = x'00' WHERE sk = 'table'")
    live.wakeups.queued.clear()
    assert "may have counted them already: 1" in imports(live, "backup")
    assert games_counted(live, group, people) == {1}


def test_a_merge_mends_a_damaged_table_whose_game_is_still_to_be_counted(live, club):
    group, *people = club
    sixtakes("export", "backup")
    with live.store.connection(AssertionError) as db:
        db.execute("UPDATE items SET data = x'00' WHERE sk = 'table'")
    assert "Imported 1 items" in imports(live, "backup")
    live.play(*people)
    assert games_counted(live, group, people) == {1}


def test_two_stores_that_have_gone_their_own_ways_are_not_merged(live, club):
    group, alice, *_ = club
    sixtakes("export", "backup")
    os.environ["SIXTAKES_DB"] = "copy.sqlite3"
    sixtakes("import", "backup")
    sixtakes("admin", "stop", group.home)
    sixtakes("export", "other")
    os.environ["SIXTAKES_DB"] = "games.sqlite3"
    alice.says("/reader")
    assert "cannot be merged" in imports(live, "other", status=1)
    alice.says("/reader off")
    assert group.stage and "is off" in alice.transcript


@pytest.mark.parametrize("flags", [(), ("--force",)])
@pytest.mark.parametrize("days_later", [0, 40])
def test_no_import_brings_back_someone_who_was_erased(live, club, flags, days_later):
    group, alice, bob, celia = club
    live.play(alice, bob, celia)
    live.wait(70)
    for words in ("/season end", "/season start", "/again"):
        alice.says(words, group)
    for guest in (bob, celia):
        guest.says("/join", group)
    alice.says("/begin", group)
    elsewhere = live.lobby(celia, bob)
    celia.says("/ban Bob", elsewhere)
    bob.says("/new easy")
    sixtakes("export", "backup")
    bob.says("/forget yes")
    if days_later:  # By when the blank items that erasing leaves have gone.
        with live.store.connection(AssertionError) as db:
            db.execute("DELETE FROM items WHERE pk LIKE ?", (f"%#{bob.id}",))
    imports(live, "backup", *flags)
    assert "Bob" not in live.all_stored() and str(bob.id) not in live.all_stored()
    live.play(alice, celia)
    assert group.stage is None and live.run(CAREERS.get(live.bot, alice.id)).stats.games == 2
    bob.says("/join", elsewhere)
    assert "banned" in elsewhere.last_text


def test_the_list_of_erasures_travels_with_an_export_and_holds_no_id(live, club):
    *_, bob, _ = club
    sixtakes("export", "old")
    bob.says("/forget yes")
    sixtakes("export", "new")
    (entry,) = (line for line in Path("new").read_text().splitlines() if '"erased#' in line)
    assert str(bob.id) not in entry
    os.environ["SIXTAKES_DB"] = "elsewhere.sqlite3"
    sixtakes("import", "new")
    assert "has been erased" in sixtakes("import", "old", "--force")
    live.store = SqliteStore("elsewhere.sqlite3")
    assert "Alice" in live.all_stored() and "Bob" not in live.all_stored()


def test_someone_who_has_come_back_keeps_what_is_new_until_they_ask_again(live, club):
    *_, bob, _ = club
    bob.says("/forget yes")
    bob.says("/reader")
    sixtakes("export", "backup")
    bob.says("/reader off")
    imports(live, "backup", "--force")
    assert live.run(PROFILES.get(live.bot, bob.id)).reader
    bob.says("/forget yes")
    imports(live, "backup", "--force")
    assert not live.run(PROFILES.get(live.bot, bob.id)).reader


def test_a_store_with_games_of_its_own_is_not_overwritten_by_a_file_with_more(live, club):
    _, alice, bob, celia = club
    live.play(alice, bob, celia)
    Path("ours").write_bytes(copy_of(live))
    for _ in range(2):
        live.wait(70)
        live.game(alice, bob, options="rounds=1 board=text")
        live.play(alice, bob)
    sixtakes("export", "theirs")
    os.environ["SIXTAKES_DB"] = "ours"
    assert "cannot be merged" in sixtakes("import", "theirs", status=1)


def copy_of(live):
    live.store.checkpoint()
    return Path("games.sqlite3").read_bytes()


def test_a_merge_leaves_alone_what_someone_has_chosen_since_they_came_back(live, club):
    *_, bob, _ = club
    sixtakes("export", "backup")
    bob.says("/forget yes")
    with live.store.connection(AssertionError) as db:
        db.execute("DELETE FROM items WHERE pk LIKE ?", (f"%#{bob.id}",))
    bob.says("/reader")
    imports(live, "backup")
    assert live.run(PROFILES.get(live.bot, bob.id)).reader


def test_a_backup_from_any_moment_of_an_erasure_brings_nobody_back(live, club, monkeypatch):
    *_, bob, _ = club
    write, moments = live.store.write, []

    async def write_and_export(*items):
        await write(*items)
        moments.append(b"".join(lines_of(list(live.store.scan()))))

    bob.says("/reader")
    with monkeypatch.context() as patch:
        patch.setattr(live.store, "write", write_and_export)
        bob.says("/forget yes")
    for number, moment in enumerate(moments):
        Path("backup").write_bytes(moment)
        imports(live, "backup", "--force")
        assert not live.run(PROFILES.get(live.bot, bob.id)).reader, number
        assert str(bob.id) not in live.all_stored(), number
    assert len(moments) > 5


def test_those_whose_game_a_restore_undoes_are_told(live):
    alice, bob = live.people("Alice", "Bob")
    sixtakes("export", "backup")
    group = live.game(alice, bob)
    imports(live, "backup", "--force")
    assert all("was stopped" in chat.last_text for chat in (group, alice, bob))
    assert "Bob" not in live.all_stored()


def test_an_import_drops_a_subscriber_whose_profile_has_expired(live, club):
    group, *_ = club
    ghost = live.person("Ghost")
    group.chat.members.add(ghost.id)
    ghost.says("/notify always", group)
    with live.store.connection(AssertionError) as db:
        db.execute("DELETE FROM items WHERE pk = ?", (f"person#{ghost.id}",))
    sixtakes("export", "backup")
    imports(live, "backup", "--force")
    assert str(ghost.id) not in live.all_stored()


def test_closing_copes_with_a_bot_that_writes_during_the_scan(live, club, monkeypatch):
    group, *_ = club
    scan = SqliteStore.scan

    def overtaken(store):
        for item in scan(store):
            with live.store.connection(AssertionError) as db:
                db.execute("INSERT INTO wakeups (due, failures, body) VALUES (0, 0, '')")
            yield item

    live.person("Last")
    monkeypatch.setattr(SqliteStore, "scan", overtaken)
    sixtakes("admin", "close")
    assert live.run(live.store.read(TABLES.key(group.home))).expires_at is None


class Killed(BaseException):
    pass


def test_wherever_an_import_is_killed_nobody_is_served_until_it_is_finished(
    live, club, monkeypatch
):
    group, alice, bob, _ = club
    dealt, write = group.stage, restore._Import._write
    sixtakes("export", "backup")
    for writes in count():
        for words in ("/reader", "/reader off", str(bob.choices[0])):
            bob.says(words)
        alice.says("/language fr", group)
        alice.says("/options pictures=off")
        left = count(writes, -1)

        def dying(*arguments, left=left):
            if not next(left):
                raise Killed
            write(*arguments)

        with monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(restore._Import, "_write", dying)
            sixtakes("import", "backup", "--force")
            break
        live.now += 10
        tap, typed = (
            alice.account.tap(alice.prompt, alice.prompt.buttons[0]),
            bob.account.say("/help"),
        )
        assert [live.run(live.respond(update)) for update in (*tap, *typed)] == [503, 503]
        assert "has not finished" in sixtakes("admin", "stats")
        assert "has not finished" in sixtakes("admin", "open", status=1)
        assert "has not finished" in sixtakes("export", "half", status=1)
        imports(live, "backup")  # It remembers that it was forced.
        assert group.stage.seats == dealt.seats
        live.post(tap)
        assert group.stage.picks
    assert writes >= 4


def test_a_closed_store_serves_nobody_and_the_doctor_says_so_until_it_is_opened(live, club):
    group, alice, *_ = club
    sixtakes("admin", "close")
    live.now += 10
    tap = alice.account.tap(alice.prompt, alice.prompt.buttons[0])
    assert live.run(live.respond(*tap)) == 503
    assert "admin open" in sixtakes("doctor", status=1)
    assert "closed" in sixtakes("admin", "block", alice.id, status=1)
    sixtakes("admin", "open")
    with live.store.connection(AssertionError) as db:
        assert db.execute("SELECT count(*) FROM wakeups").fetchone() == (1,)
    live.post(tap)
    assert group.stage.picks and live.run(live.store.read(TABLES.key(group.home))).expires_at


def test_an_export_first_handles_what_a_stopped_bot_had_taken_from_telegram(live, club):
    group, alice, bob, _ = club
    taken = [*alice.account.tap(alice.prompt, alice.prompt.buttons[0]), *bob.account.say("/reader")]
    Inbox(live.store).accept(taken, None)
    sixtakes("export", "backup")
    assert group.stage.picks and live.run(PROFILES.get(live.bot, bob.id)).reader
    Inbox(live.store).accept(bob.account.say("/forget yes"), None)
    os.environ["TELEGRAM_API_URL"] = NOWHERE
    assert "1 updates that the bot has taken" in sixtakes("export", "backup", status=1)


def test_the_daily_deal_its_first_tries_and_a_streak_move_with_an_export(live):
    alice, bob = live.people("Alice", "Bob")
    played = plays(alice)
    sixtakes("export", "backup")
    with live.store.connection(AssertionError) as db:
        db.execute("DELETE FROM items")
    imports(live, "backup")
    alice.says("/daily")
    assert result_of(alice)[::2] == (played.ducks[0], 1, 1)
    assert plays(bob) == played and result_of(bob)[3] == 2
