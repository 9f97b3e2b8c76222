import pytest

from tests.simulation.simulation import simulate

SEEDS, BATCH = 100, 10


@pytest.mark.parametrize("first", range(1, SEEDS + 1, BATCH))
def test_the_promises_hold(first):
    for seed in range(first, first + BATCH):
        simulate(seed)


def test_a_seed_always_does_the_same():
    assert simulate(3).trace() == simulate(3).trace() != simulate(4).trace()
