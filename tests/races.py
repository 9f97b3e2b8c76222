"""Two requests at once, with the second let in at each point of the first."""

import asyncio
import itertools
from contextvars import ContextVar


def interleaved(world, first, second, *, first_makes):
    """The second runs whole once the first has made so many calls to the store.

    Returns whether the first got that far.
    """
    calls, is_first, began = itertools.count(), ContextVar("first", default=False), []

    def pausing(call):
        async def paused(*arguments):
            if is_first.get() and next(calls) == first_makes:
                is_first.set(False)
                began.append(await asyncio.create_task(second()))
            return await call(*arguments)

        return paused

    async def both():
        is_first.set(True)
        await first()
        is_first.set(False)

    world.store.read, world.store.write = pausing(world.store.read), pausing(world.store.write)
    world.run(both())
    return bool(began)
