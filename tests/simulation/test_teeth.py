"""Each test takes one safeguard away, and the simulation must find the harm that follows."""

import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import pytest
from msgspec.structs import replace as changed

from engine.table import absence, state, timers
from engine.table.views import view_of
from handlers.delivery import budget, line, outbox, to_pages, to_player, urgency
from handlers.live import protocol
from handlers.stored import once
from handlers.stored.stored_table import Page
from handlers.tables.caller import Caller
from handlers.tables.changes import erasure, pages
from handlers.tables.commit import TableWriter
from handlers.tables.seats import splits
from handlers.tables.service import act
from infra import faults
from infra.clock import Clock
from infra.faults import CallFailed
from infra.wakeups import Wakeup
from tests.simulation import simulation
from tests.simulation.actors import mischief, page_mischief
from tests.simulation.faulty_world.store import FaultyStore
from tests.simulation.plan import TablePlan, draw_plan
from tests.simulation.simulation import Failure, simulate


def catches(harm, suits=lambda plan: True, *, likeliest=1):
    """Tries the seeds whose plan suits, until one finds this harm. The likeliest goes first."""
    for seed in dict.fromkeys((likeliest, *range(1, 500))):
        plan = draw_plan(seed)
        if plan.thorough or not suits(plan):
            continue
        try:
            simulate(seed)
        except Failure as failure:
            if re.search(harm, failure.reason):
                return failure
    pytest.fail("No seed noticed")


@pytest.fixture
def steer(monkeypatch):
    """Few seeds meet some harms, so this makes them all alike in what it takes."""

    def steer(*acts, options=None, place="supergroup", watchers=(), **changes):
        def plan_for(seed):
            plan = draw_plan(seed)
            if options:
                table = TablePlan(place, "en", (0, 1), (), options, 1, watchers)
                plan = replace(plan, tables=(table,), languages=("en",) * (2 + len(watchers)))
            return replace(plan, **{"faults": {}, "jumps": 0, "page_share": 0, **changes})

        monkeypatch.setattr(simulation, "draw_plan", plan_for)
        if acts:
            monkeypatch.setattr(mischief, "WEIGHTS", dict.fromkeys(acts, 1))

    return steer


def with_much(fault, chance):
    return lambda plan: plan.faults.get(fault, 0) >= chance


def test_without_the_version_check(monkeypatch):
    monkeypatch.setattr(FaultyStore, "follows_stored", lambda store, item: True)
    failure = catches(r"pick of \d+ became", likeliest=4)
    assert f"--trace {failure.seed}" in str(failure)
    assert "saves version" in str(failure)


def test_with_the_wake_up_queued_after_the_write(monkeypatch):
    class Held(list):
        async def send(self, *wakeup):
            self.append(wakeup)

    async def save_first(writer, *arguments, **how):
        bot, held = writer.bot, Held()
        writer.bot = replace(bot, wakeups=held)
        try:
            stored = await save(writer, *arguments, **how)
        finally:
            writer.bot = bot
        for wakeup in held:
            await bot.wakeups.send(*wakeup)
        return stored

    save = TableWriter.save
    monkeypatch.setattr(TableWriter, "save", save_first)
    catches("stuck", with_much("queue refused", 0.1), likeliest=103)


def test_without_the_duplicate_check(monkeypatch):
    monkeypatch.setattr("handlers.tables.call.noted", lambda request, before, after: after)
    catches("took effect twice", with_much("update repeated", 0.3), likeliest=20)


def test_without_the_guard_against_a_wake_up_that_overtakes_its_write(monkeypatch):
    monkeypatch.setattr(
        "handlers.tables.commit.Wakeup", lambda table, token, version: Wakeup(table, token, -1)
    )
    catches(
        "stuck",
        lambda plan: plan.faults.get("stall") and "hard" in plan.tables[0].computers,
        likeliest=41,
    )


def test_with_failed_sends_taken_for_sent(monkeypatch):
    async def carelessly(self, outgoing, but=()):
        with suppress(CallFailed):
            await tell(self, outgoing)
        self.receipt.told.update(outgoing.numbers)

    tell = line.Line.tell
    monkeypatch.setattr(line.Line, "tell", carelessly)
    catches("heard .* before", with_much("Telegram 5xx", 0.08), likeliest=23)


def test_with_an_unknown_refusal_taken_for_a_malformed_message(monkeypatch):
    monkeypatch.setitem(faults._DESCRIPTIONS, faults.Fault.REJECTED, ("peer_flood",))
    catches("logged an error", with_much("unknown 400", 0.02))


def test_with_only_the_latest_updates_remembered(monkeypatch, steer):
    monkeypatch.setattr(once, "MOST_QUEUES", 1)
    steer(mischief.pauses, mischief=0.5, faults={"update repeated much later": 0.5})
    catches("took effect twice")


def test_without_the_groups_budget(monkeypatch, steer):
    monkeypatch.setattr(budget, "FOR_REPORTS", 100)
    steer(options="rounds=3", pace=1.5)
    catches("more than 20")


@pytest.mark.parametrize("language", ["en", "ar"])
def test_with_a_hand_sent_to_the_wrong_player(monkeypatch, language):
    def hosts_view(table, viewer=None):
        return view_of(table, viewer and table.stage and table.stage.host)

    monkeypatch.setattr(to_player, "view_of", hosts_view)
    catches("gives away|not in this chat's hand", lambda plan: plan.languages == (language,) * 2)


def test_with_the_records_written_outside_the_transaction(monkeypatch):
    async def one_by_one(store, *items):
        for item in reversed(items):
            await write(store, item)

    write = FaultyStore.write
    monkeypatch.setattr(FaultyStore, "write", one_by_one)
    catches(
        "games and wins",
        lambda p: p.storm > 30 and with_much("store conflict", 0.08)(p),
        likeliest=36,
    )


def test_with_timers_that_run_against_undelivered_questions(monkeypatch, steer):
    monkeypatch.setattr(urgency, "Contact", lambda unasked, blocked: state.Contact(blocked=blocked))
    steer(mischief.meets_flood_control, options="rounds=1 timer=15", pace=2, mischief=0.3)
    catches("missed a question that never came")


def test_with_time_that_starts_before_the_question_arrives(monkeypatch, steer):
    monkeypatch.setattr(timers, "with_time_for", lambda table, delivery, now: table)
    steer(options="rounds=1 timer=5", pace=8, faults={"send held": 0.3})
    catches("missed a question after only")


def test_without_time_for_the_standings(monkeypatch, steer):
    monkeypatch.setattr(state, "TIME_FOR_STANDINGS", 0)
    steer(options="rounds=3 timer=5", pace=3, mischief=0)
    catches("missed a question after only", likeliest=4)


def test_without_patience_for_someone_out_of_reach(monkeypatch, steer):
    monkeypatch.setattr(timers, "PATIENCE", 0)
    steer(mischief.meets_flood_control, options="rounds=1 timer=15", pace=2, mischief=0.3)
    catches("was given up on after only")


def test_with_a_seat_lost_to_a_round_that_took_a_moment(monkeypatch, steer):
    monkeypatch.setattr(absence, "SHORTEST_ROUND_MISSED", 0)
    steer(mischief.falls_asleep, options="rounds=2 timer=5", pace=2, mischief=0.15, storm=12)
    catches("lost their seat after only")


def test_without_asking_whether_moves_are_waiting(monkeypatch, steer):
    async def no_trouble(*_):
        return None

    monkeypatch.setattr("handlers.bot._webhook_trouble", no_trouble)
    steer(options="rounds=1 timer=5", pace=2, storm=80, faults={"crash": 0.1})
    catches(r"timed out while update \d+ was waiting", likeliest=6)


def test_with_a_host_clock_that_is_always_believed(monkeypatch, steer):
    monkeypatch.setattr(Clock, "note", lambda *_: None)
    steer(options="rounds=1 timer=15", pace=8, jumps=0.3)
    catches("stuck")


def test_with_a_seat_that_keeps_the_id_of_someone_erased(monkeypatch, steer):
    monkeypatch.setattr(erasure, "_renamed", lambda value, old, new: value)
    steer(mischief.asks_to_be_forgotten, mischief=0.5)
    catches(r"was erased, but table.* holds \d+")


def test_with_a_search_that_does_not_look_for_a_seat_held(monkeypatch, steer):
    async def none_held(*_, **__):
        return None

    monkeypatch.setattr("handlers.tables.seats.matchmaking._seat_held", none_held)
    steer(mischief.asks_again, options="-", place="find", pace=8, mischief=0.5, storm=80)
    catches("two public tables")


def test_with_watchers_left_out_of_the_audience(monkeypatch, steer):
    monkeypatch.setattr("handlers.delivery.audience._WATCHED", ())
    steer(options="rounds=1 timer=90", watchers=(2,), pace=2, mischief=0)
    catches("Cleo (heard .* before|was never told)")


def test_with_a_part_that_forgets_what_it_has_obeyed(monkeypatch):
    obeying = splits._obeying
    monkeypatch.setattr(splits, "_obeying", lambda *given: changed(obeying(*given), last_order=0))
    catches(
        "dealt twice|was undone|does not hold|rows are",
        lambda p: "tables=auto" in p.tables[0].options,
        likeliest=111,
    )


def test_with_points_that_ignore_the_size_of_the_table(monkeypatch):
    def points_for(place, places):
        return Fraction(100 * (place == min(places)))

    monkeypatch.setattr("handlers.records.seasons.points_for", points_for)
    catches(
        "points in the season", lambda plan: plan.tables[0].season and plan.tables[0].people[2:]
    )


@pytest.fixture
def at_pages(monkeypatch, steer):
    def at_pages(*acts, options="rounds=1 timer=15", **changes):
        usual = {"pace": 2, "mischief": 0, "page_share": 1, "page_mischief": 0.5 * bool(acts)}
        steer(options=options, **usual | changes)
        monkeypatch.setattr(page_mischief, "WEIGHTS", dict.fromkeys(acts, 1))

    return at_pages


@pytest.mark.parametrize(
    ("harm", "likeliest"), [("missed a question that never came", 1), ("heard .* before", 4)]
)
def test_with_a_successful_push_taken_for_delivery(monkeypatch, at_pages, harm, likeliest):
    async def trustingly(writer, loaded, stored, *along, **how):
        for player in stored.pages:
            has_seen_all = Caller(id=player, seen=stored.outbox.last_number)
            if player in stored.pages and loaded.value.pages.get(player, Page("")).due:
                stored = pages.confirmed(writer.bot, writer.key, has_seen_all, stored)
        return await save(writer, loaded, stored, *along, **how)

    save = TableWriter.save
    monkeypatch.setattr(TableWriter, "save", trustingly)
    at_pages(page_mischief.locks_the_phone, faults={"push lost": 0.2})
    catches(harm, likeliest=likeliest)


def test_without_falling_back_to_the_chat(monkeypatch, at_pages):
    monkeypatch.setattr(pages, "TIME_TO_CONFIRM", 10**7)
    at_pages(page_mischief.locks_the_phone, options="rounds=1 timer=off")
    catches("was not asked|was never told", likeliest=1)


def test_with_a_chat_that_waits_for_no_page(monkeypatch, at_pages):
    monkeypatch.setattr(pages, "kept_up", lambda stored, now: stored)
    at_pages(pace=8)
    catches("page works, but the chat got", likeliest=1)


def test_with_a_result_that_only_the_page_shows(monkeypatch, at_pages):
    for module in (pages, outbox):
        monkeypatch.setattr(module, "GameEnded", type("NoResult", (), {}))
    at_pages()
    catches(r"was never told \('game'", likeliest=1)


def test_with_anothers_hand_in_a_frame(monkeypatch, at_pages):
    def hosts_view(table, viewer=None):
        return view_of(table, viewer and table.stage and table.stage.host)

    monkeypatch.setattr(to_pages, "view_of", hosts_view)
    at_pages()
    catches("A frame gives away", likeliest=1)


def test_with_a_page_left_open_for_someone_kicked(monkeypatch, at_pages):
    monkeypatch.setattr(pages, "_may_see", lambda stored, player: player in stored.people)
    three = TablePlan("supergroup", "en", (0, 1, 2), (), "rounds=1 timer=15", 1)
    at_pages(page_mischief.is_kicked_at_the_page, tables=(three,), languages=("en",) * 3)
    catches("not theirs to see", likeliest=1)


def test_with_a_pages_move_that_names_no_question(monkeypatch, at_pages):
    async def for_any_question(bot, key, caller, action, expects=None):
        return await act(bot, key, caller, action)

    monkeypatch.setattr("handlers.live.moves.act", for_any_question)
    at_pages(faults={"message delayed": 0.2, "push delayed": 0.2})
    catches("made for an earlier turn", likeliest=1)


def test_without_the_duplicate_check_for_a_pages_moves(monkeypatch, at_pages):
    def without_id(text):
        return read(re.sub(r'"id": \d+', '"id": 0', text))

    read = protocol.read
    monkeypatch.setattr(protocol, "read", without_id)
    deaths = {"socket died silently": 0.15}
    at_pages(page_mischief.moves_in_both_places, options="rounds=1 timer=90", faults=deaths)
    catches(r"message \d+ took effect twice", likeliest=276)


def test_with_a_pick_shown_before_it_is_stored(monkeypatch, at_pages):
    async def push_first(writer, loaded, *along):
        saved = loaded._replace(version=loaded.version + 1)
        await to_pages.send_to_pages(writer.bot, writer.key, loaded.value, saved, writer._answers)
        await write(writer, loaded, *along)

    write = TableWriter.write
    monkeypatch.setattr(TableWriter, "write", push_first)
    at_pages()
    catches("never stored|was not stored", likeliest=1)
