"""Making an update take effect at most once, by saving its id with its effect.

Telegram delivers one person's taps in order, and their messages to one chat likewise, and goes on
only when the last has been answered. Each such stream is a queue. An item remembers the last few
ids of every queue, so whatever is older than those has been answered before, however many other
updates have come since.
"""

import zlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from handlers.stored.repository import Fields, Upgrade

HOUR = 3600
# Telegram repeats an update for a day at most.
HOURS_KEPT = 26
KEPT_OF_A_QUEUE = 4
MOST_QUEUES = 200
# An id that is lower by more than this is not older: the numbering has started again.
SAME_NUMBERING = 2**24
# No sender's queue has this id.
_ALL = 2**16
_BEYOND_TELEGRAM = 2**42


class RequestId(NamedTuple):
    number: int
    """Telegram's `update_id`."""
    queue: int = 0
    at: int = 0

    @classmethod
    def of(cls, number: int, stream: Iterable[object], now: int) -> Self:
        """The queue's 16 bits tell a table's people apart, and are too few to say who they are."""
        return cls(number, zlib.crc32(repr(tuple(stream)).encode()) % 0xFFFF + 1, now)

    @property
    def aside(self) -> Self:
        """For a second effect of the same request on the same item."""
        return self._replace(number=~self.number, queue=~self.queue)

    @property
    def seating(self) -> Self:
        """For a third: its sign of life has given its sender the seat that they had asked for."""
        return self._replace(number=self.number + _BEYOND_TELEGRAM, queue=0)


class Queue(Struct, frozen=True, array_like=True):
    id: int
    hour: int
    """Of its latest update."""
    numbers: tuple[int, ...]


Applied: TypeAlias = tuple[Queue, ...]
"""The updates that took effect on an item, with the latest queue last."""


class _Remembers(Protocol):
    @property
    def updates(self) -> Applied: ...


T = TypeVar("T", bound=_Remembers)


class OldRepeat(Exception):
    """The update was answered long ago, so there is nothing to do or to say."""


def once(request: RequestId | None, edit: Callable[[T], T]) -> Callable[[T], T]:
    """The edit, unless this request has made it before. One that changes nothing is free."""
    return lambda item: (
        item if took_effect(item.updates, request) else noted(request, item, edit(item))
    )


def noted(request: RequestId | None, before: T, after: T) -> T:
    edited: Any = after
    if after != before and request is not None:
        edited = replace(edited, updates=remembering(before.updates, request))
    return edited  # type: ignore[no-any-return]


def took_effect(applied: Applied, request: RequestId | None) -> bool:
    """Raises `OldRepeat` for one from before all that its queue remembers."""
    if request is None:
        return False
    if any(request.number in queue.numbers for queue in applied):
        return True
    own = _numbers_in(applied, request) if request.queue else ()
    floors = (own if len(own) == KEPT_OF_A_QUEUE else (), _numbers_in(applied, request, _ALL))
    ages = (min(map(abs, numbers)) - abs(request.number) for numbers in floors if numbers)
    if any(0 < age < SAME_NUMBERING for age in ages):
        raise OldRepeat
    return False


def closed_before(applied: Applied, request: RequestId) -> Applied:
    """Remembers the request, and takes every earlier one for an old repeat, in whatever queue."""
    others = tuple(queue for queue in applied if queue.id != _ALL)
    return (*others, Queue(_ALL, request.at // HOUR, (request.number,)))


def remembering(applied: Applied, request: RequestId) -> Applied:
    if any(request.number in queue.numbers for queue in applied):
        return applied
    hour, numbers = request.at // HOUR, (*_numbers_in(applied, request), request.number)
    if request.queue:
        # By id, since the oldest that is kept stands for all before it.
        near = (n for n in numbers if abs(n - request.number) < SAME_NUMBERING)
        numbers = tuple(sorted(near, key=abs)[-KEPT_OF_A_QUEUE:])
    others = (
        replace(queue, hour=queue.hour or hour)
        for queue in applied
        if queue.id != request.queue and _is_current(queue, request)
    )
    return (*others, Queue(request.queue, hour, numbers[-MOST_QUEUES:]))[-MOST_QUEUES:]


def queued_at(position: int) -> Upgrade:
    """The upgrade from a plain list of ids. They keep no order, and age from the next write."""

    def upgrade(item: Fields) -> None:
        item[position] = [[0, 0, item[position]]] if item[position] else []

    return upgrade


def _numbers_in(applied: Applied, request: RequestId, queue: int | None = None) -> tuple[int, ...]:
    mine = (
        q.numbers for q in applied if q.id == (queue or request.queue) and _is_current(q, request)
    )
    return next(mine, ())


def _is_current(queue: Queue, request: RequestId) -> bool:
    return not queue.hour or request.at // HOUR <= queue.hour + HOURS_KEPT
