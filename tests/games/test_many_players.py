"""More than ten: the waiting list, and a lobby that is split into several tables."""

import re

import pytest

from handlers.tables.seats import splits


def crowd(world, count):
    return world.people(*(f"P{number:02}x" for number in range(count)))


def seated_at(person):
    return int(re.findall(r"Friday Games, table (\d)", person.transcript)[-1])


def split_game(world, count, options="rounds=1"):
    people = crowd(world, count)
    group = world.game(*people, options=f"tables=auto board=text {options}")
    world.wait(60)
    return people, group


def test_the_waiting_list_is_served_in_order_in_this_lobby_and_the_next(world):
    *ten, first, second, third, late = people = crowd(world, 14)
    group = world.lobby(*people[:-1], options="quick board=text timer=off")
    group.chat.members.add(late.id)
    assert "P12x is number 3 on the waiting list" in group.last_text
    assert ten[0].transcript.count("/options tables=auto") == 1
    ten.pop().says("/leave", group)
    assert "You have a seat" in first.last_text and "You have a seat" not in second.transcript
    ten[0].says("/begin", group)
    late.says("/join", group)
    world.play(*people)
    ten[0].says("/again", group)
    assert group.stage.players == (ten[0].id, second.id, third.id, late.id)


def test_the_host_seats_everyone_with_one_tap_and_can_go_back(world):
    people = crowd(world, 12)
    group = world.lobby(*people)
    people[0].taps("Tables: as many as needed")
    world.wait(60)
    assert "Players: 12 of 40" in group.transcript and "drawn at the deal: 2" in group.transcript
    people[0].says("/options tables=1", group)
    assert world.stored(group).table.next_up == (people[10].id, people[11].id)
    assert "you are on the waiting list" in people[11].last_text


@pytest.mark.parametrize(("count", "sizes"), [(11, [5, 6]), (23, [7, 8, 8]), (40, [10] * 4)])
def test_the_deal_splits_evenly_and_the_group_hears_who_sits_where(world, count, sizes):
    world.pace = 0.5
    people, group = split_game(world, count, "timer=off")
    tables = [seated_at(person) for person in people]
    assert sorted(map(tables.count, set(tables))) == sizes
    for person, table in zip(people, tables, strict=True):
        assert re.search(f"Table {table}: .*{person.name}", group.transcript)


def test_the_group_hears_each_result_and_a_rematch_mixes_the_tables(world):
    world.pace = 0.5
    people, group = split_game(world, 12, "rounds=1 timer=off")
    before = [seated_at(person) for person in people]
    people[3].says("/who", group)
    assert group.last_text.count("Waiting for") == 2 and "table 2" in group.last_text
    early = [person for person in people if seated_at(person) == 2]
    world.play(*early)
    assert group.last_text.startswith("Table 2\n") and "Game over" in group.last_text
    early[0].taps("Play again")
    early[1].says("/watch")
    world.play(*people)
    assert early[1].transcript.count("Game over") == 2
    assert "Every table has finished" in group.last_text and "turn 3" not in group.transcript
    people[3].says("/scores", group)
    assert group.last_text.count("Game over") == 2
    host = next(person for person in people if person not in early)
    host.taps("Play again")
    assert group.stage.players == (host.id, early[0].id)
    for person in people:
        if person.id not in group.stage.players:
            person.taps("Join")
    host.says("/begin")
    world.wait(5)
    after = [seated_at(person) for person in people]
    assert after not in (before, [3 - table for table in before]) and all(
        p.is_asked for p in people
    )


def test_the_hosts_controls_reach_every_table(world):
    (host, guest, *others), group = split_game(world, 12, "timer=off")
    guest.says("/pause")
    assert guest.last_text == "Only the host can do that."
    host.says("/pause")
    assert all("The game is paused" in person.last_text for person in others)
    host.taps("Resume", group)
    host.says("/skip", group)
    host.says("/skip", group)
    assert all("(auto)" in person.transcript for person in others)
    host.says(f"/kick {guest.name}", group)
    others[0].does("leave", group)
    assert guest.transcript.count("You were removed") == 1
    assert "You have left" in others[0].transcript
    host.says("/stop", group)
    assert all("was stopped" in chat.last_text for chat in (*others[1:], group))
    assert group.stage is None


def test_a_member_chooses_which_table_to_watch(world):
    people, group = split_game(world, 11, "rounds=1 timer=off")
    watcher = world.person("Wanda")
    group.chat.members.add(watcher.id)
    watcher.taps("Watch", group)
    watcher.taps("Friday Games, table 2", group)
    world.play(*(person for person in people if seated_at(person) == 2))
    assert watcher.turns_told == list(range(1, 11)) and seated_at(watcher) == 2


@pytest.mark.parametrize("calls", [0, 1])
def test_a_crash_in_the_middle_of_the_split_leaves_everyone_one_seat(world, monkeypatch, calls):
    people = crowd(world, 12)
    group = world.lobby(*people, options="tables=auto board=text")
    save, left = splits._instruct, iter(range(calls + 1))

    async def dying(*given):
        saved = await save(*given)
        if next(left, None) == calls:
            raise SystemError
        return saved

    monkeypatch.setattr(splits, "_instruct", dying)
    queued, send = [], world.wakeups.send
    monkeypatch.setattr(world.wakeups, "send", lambda *w: queued.append(w) or send(*w))
    with pytest.raises(SystemError):
        people[0].says("/begin", group)
    for wakeup, _ in queued:  # The queue repeats the one that failed, and may repeat any.
        world.run(send(wakeup, 0))
    world.wait(40)
    assert [person.transcript.count("Round 1 is dealt") for person in people] == [1] * 12


def test_a_deserted_table_does_not_hold_the_group_up(world):
    people, group = split_game(world, 11)
    world.play(*(person for person in people if seated_at(person) == 1))
    world.wait(3600)
    assert "Table 2 has closed with no result" in group.transcript and group.stage is None


def test_forget_reaches_the_whole_and_its_parts(world):
    people, group = split_game(world, 11, "rounds=1 timer=off")
    people[0].says("/forget yes")
    world.play(*people[1:])
    people[1].says("/forget yes")
    stored = world.all_stored()
    assert "Every table has finished" in group.last_text and people[2].name in stored
    assert not any(p.name in stored or str(p.id) in stored for p in people[:2])


def test_several_tables_need_a_group(world):
    alice = world.person("Alice")
    for command in ("/new tables=auto", "/invite الطاولات=تلقائي"):
        alice.says(command)
        assert alice.last_text == "Only a group can play at several tables."


def test_a_host_who_leaves_privately_hands_on_and_a_player_can_queue_for_the_next_game(world):
    (host, *others), group = split_game(world, 12, "timer=off")
    host.says("/leave")
    assert "is now the host" in group.last_text and host.transcript.count("You have left") == 1
    others[0].says("/again")
    assert "next game is kept" in others[0].last_text


def test_a_pause_holds_a_table_where_everyone_is_away(world):
    (host, *others), group = split_game(world, 12, "timer=30")
    world.wait(200)
    host.says("/pause", group)
    for person in others:
        person.says("/hand")
        assert person.last_text.endswith("The game is paused.")


def test_a_ban_reaches_someone_who_watches_one_of_the_tables(world):
    people, group = split_game(world, 11, "rounds=1 timer=off")
    watcher = world.person("Wanda")
    group.chat.members.add(watcher.id)
    watcher.says("/watch 2", group)
    people[0].says("/ban Wanda", group)
    world.play(*people)
    assert "You are watching" in watcher.last_text
