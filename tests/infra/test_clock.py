"""The bot's time is Telegram's, whatever the host's clock does."""

import pytest

from infra.clock import Clock


class Machine:
    def __init__(self, lead=0):
        self.true, self.lead, self.slept = 1000.5, lead, 0
        self.clock = Clock(lambda: self.true + self.lead, lambda: self.true - self.slept - 900)

    def calls_telegram(self, taking=0.2, *, is_dated=True):
        asked_at, date = self.clock.steady(), int(self.true)
        self.true += taking
        self.clock.note(date if is_dated else None, asked_at)

    @property
    def error(self):
        return self.clock() - self.true


@pytest.mark.parametrize("taking", [0.2, 10])
def test_a_right_clock_is_left_exactly_as_it_is(taking):
    machine = Machine()
    assert machine.clock.is_in_doubt
    machine.calls_telegram(taking)
    assert machine.error == 0 and not machine.clock.is_in_doubt


@pytest.mark.parametrize("lead", [-3600, -5, 5, 3600])
def test_a_wrong_one_is_corrected_to_the_second_and_never_ahead(lead):
    machine = Machine(lead)
    machine.calls_telegram()
    machine.true += 500
    assert -1.2 <= machine.error <= 0


@pytest.mark.parametrize("jump", [-3600, 3600])
def test_setting_it_changes_nothing_even_before_telegram_is_asked_again(jump):
    machine = Machine()
    machine.calls_telegram()
    machine.lead = jump
    assert -1.2 <= machine.error <= 0 and machine.clock.is_in_doubt


@pytest.mark.parametrize("is_dated", [True, False])
def test_a_laptop_that_has_slept_finds_the_time_again(is_dated):
    machine = Machine()
    machine.calls_telegram()
    machine.true, machine.slept = machine.true + 7200, 7200
    assert machine.clock.is_in_doubt
    machine.calls_telegram(is_dated=is_dated)
    assert machine.error == 0


def test_a_slow_answer_is_rough_until_a_quick_one_has_come():
    machine = Machine(lead=-6)
    machine.calls_telegram(taking=10)
    assert machine.clock.is_rough
    machine.calls_telegram()
    assert -1.2 <= machine.error <= 0 and not machine.clock.is_rough
