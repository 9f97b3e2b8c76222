from engine.table import actions as do
from engine.table.events import Closed, Closing, Reminded, TurnPlayed, WentAway
from engine.table.refusals import Why
from engine.table.state import Contact, Halt
from engine.table.timers import next_due
from tests.engine.table.sitting import ALICE, BOB, CELIA, HOST, Sitting, refused

DAY = 86400


def no_row_choices(*players, **options):
    sitting = Sitting(*players, advanced=False, **options)
    hands = ["61 64 67 70 73", "62 65 68 71 74", "63 66 69 72 75"][: len(players)]
    sitting.lay("1 | 2 | 3 | 4", " | ".join(hands))
    return sitting


def picks(sitting, player):
    sitting.do(do.Pick(player, sitting.game.hand_of(player)[0]))


def test_a_reminder_comes_once_and_only_to_those_awaited():
    sitting = no_row_choices(ALICE, BOB)
    picks(sitting, ALICE)
    sitting.now += 59
    assert sitting.do(do.Tick()) == []
    sitting.now += 1
    sitting.do(do.Tick())
    sitting.do(do.Tick())
    assert [reminder.players for reminder in sitting.told(Reminded)] == [(BOB,)]


def test_two_misses_in_a_row_make_a_player_away_and_nobody_waits():
    sitting = no_row_choices(ALICE, BOB)
    for _ in range(2):
        picks(sitting, ALICE)
        sitting.time_passes()
    assert sitting.told(WentAway) == [WentAway(BOB)]
    picks(sitting, ALICE)
    stood_in = [[p.player for p in turn.plays if p.stood_in] for turn in sitting.told(TurnPlayed)]
    assert stood_in == [[BOB]] * 3
    sitting.do(do.Arrive(BOB))
    assert sitting.game.awaited == (ALICE, BOB)


def test_a_move_between_two_misses_wipes_the_first():
    sitting = no_row_choices(ALICE, BOB)
    sitting.time_passes()
    picks(sitting, ALICE)
    picks(sitting, BOB)
    sitting.time_passes()
    assert sitting.told(WentAway) == []


def test_an_absent_players_row_is_the_cheapest_then_the_shortest():
    sitting = Sitting(ALICE, BOB, advanced=False)
    sitting.lay("55 | 21 23 | 35 | 45", "2 90 91 | 92 93 94")
    picks(sitting, ALICE)
    picks(sitting, BOB)
    sitting.time_passes()
    assert sitting.told(TurnPlayed)[0].plays[0].placement.taken == (35,)


def test_skip_is_for_tables_with_no_timer():
    assert refused(no_row_choices(ALICE, BOB), do.Skip(HOST)) is Why.TIMER_RUNNING
    sitting = no_row_choices(ALICE, BOB, timer=None)
    assert refused(sitting, do.Skip(do.Actor(BOB))) is Why.NOT_HOST
    sitting.do(do.Skip(HOST))
    assert len(sitting.told(TurnPlayed)) == 1


def test_a_leavers_pick_stands_and_the_longest_seated_becomes_host():
    sitting = no_row_choices(ALICE, BOB, CELIA)
    sitting.do(do.Pick(ALICE, 73))
    sitting.do(do.Leave(ALICE))
    assert sitting.game.host == BOB
    assert refused(sitting, do.Pick(ALICE, 61)) is Why.NOT_PLAYING
    picks(sitting, BOB)
    picks(sitting, CELIA)
    assert sitting.told(TurnPlayed)[0].plays[-1].placement.card == 73


def test_a_whole_round_away_is_leaving_if_it_lasted_five_minutes():
    sitting = Sitting(ALICE, BOB, CELIA)
    sitting.do(do.Block(CELIA))
    sitting.end_round_with(0, 0, 0)
    assert len(sitting.game.contenders) == 3
    sitting.now += 299
    sitting.end_round_with(0, 0, 0)
    assert len(sitting.game.contenders) == 3
    sitting.now += 300
    sitting.end_round_with(0, 0, 0)
    assert [seat.player for seat in sitting.game.contenders] == [ALICE, BOB]


def test_with_everyone_away_the_game_pauses_until_one_returns():
    sitting = no_row_choices(ALICE, BOB)
    sitting.time_passes()
    sitting.time_passes()
    assert sitting.game.halt is Halt.ALL_AWAY
    sitting.now += DAY
    sitting.do(do.Arrive(BOB))
    assert (sitting.game.awaited, sitting.game.prompt.deadline) == ((ALICE, BOB), sitting.now + 90)
    assert [seat.misses for seat in sitting.game.seats] == [0, 0]


def test_someone_who_has_blocked_the_bot_is_not_waited_for_when_the_game_goes_on():
    sitting = no_row_choices(ALICE, BOB)
    sitting.contact = Contact(blocked=frozenset({ALICE}))
    for player in (ALICE, BOB):
        sitting.do(do.Block(player))
    sitting.do(do.Arrive(BOB))
    assert sitting.game.awaited == (BOB,)


def test_a_paused_game_expires_after_ninety_idle_days_and_an_untimed_one_after_seven():
    paused, untimed = no_row_choices(ALICE, BOB), no_row_choices(ALICE, BOB, timer=None)
    paused.do(do.Pause(HOST))
    assert refused(paused, do.Pick(BOB, 62)) is Why.PAUSED
    for sitting, days in ((paused, 90), (untimed, 7)):
        assert next_due(sitting.table, Contact()) == sitting.now + days * DAY
        assert sitting.time_passes()[1:] == [Closed(Closing.EXPIRED, (ALICE, BOB))]
        assert next_due(sitting.table, Contact()) is None


def test_a_lobby_lasts_half_an_hour_or_one_timer():
    assert next_due(Sitting(ALICE, begin=False).table, Contact()) == 1000 + 1800
    assert next_due(Sitting(ALICE, begin=False, timer=DAY).table, Contact()) == 1000 + DAY
