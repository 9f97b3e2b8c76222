"""The calls to Telegram for one chat in one delivery. A receipt records how they went."""

import asyncio
import math
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from functools import partial

from handlers.bot import Bot
from handlers.delivery.pictures import send_under
from handlers.delivery.receipts import Receipt
from handlers.delivery.urgency import priority_of
from handlers.messages.story.batches import Outgoing, Picture
from handlers.stored.stored_table import TABLE_CHAT, Person, Recipient, StoredTable, Wait
from handlers.venues import TableKey
from infra.connection import CALL_TIMEOUT
from infra.faults import CallFailed, Fault
from infra.telegram import Address, Message, Sent

# Left of a lease after its last call, to record what was sent.
TIME_TO_RECORD = 2


class LeaseOver(Exception):
    """Someone else might be sending before another call has ended, so this holder must stop."""


class Line:
    def __init__(self, bot: Bot, key: TableKey, stored: StoredTable, to: Recipient) -> None:
        self.bot, self.key, self.stored, self.receipt = bot, key, stored, Receipt(to)
        self.until = stored.outbox.lease.until if stored.outbox.lease else 0
        self._address = (
            stored.chat.address
            if to is TABLE_CHAT
            else Address(to, stored.people.get(to, Person()).thread)
        )

    async def send(self, message: Message, picture: Picture | None = None) -> int:
        # After a failure the picture may be the cause, and plain text has the better chance.
        has_failed = self.stored.outbox.waits.get(self.receipt.recipient, Wait()).failures
        sent = await send_under(
            self.bot, None if has_failed else picture, partial(self._send, message)
        )
        self.receipt.last_sent = sent.id
        return sent.id

    async def _send(self, message: Message, picture: bytes | str | None) -> Sent:
        try:
            async with self._call(uploads=isinstance(picture, bytes)):
                return await self.bot.telegram.send(self._address, message, picture)
        except CallFailed as failure:
            if failure.fault is not Fault.THREAD_GONE or not await self._may_leave_thread():
                raise
            self._address, self.receipt.left_thread = Address(self._address.chat), True
            return await self._send(message, picture)

    async def edit(self, message_id: int, message: Message, *, is_caption: bool = False) -> bool:
        """False if the message is gone or the edit is refused, and so a new one should be tried."""
        try:
            async with self._call():
                edit = self.bot.telegram.edit_caption if is_caption else self.bot.telegram.edit
                await edit(self._address.chat, message_id, message)
        except CallFailed as failure:
            if failure.fault not in (Fault.MESSAGE_GONE, Fault.REJECTED, Fault.CANNOT_POST):
                raise
            return False
        return True

    async def delete(self, message_id: int) -> None:
        await self.bot.telegram.delete(self._address.chat, message_id)

    async def sweep(self, message_ids: Sequence[int]) -> None:
        """Telegram's limits count sends and edits, and not this."""
        if self.bot.now() > self._last_start:
            raise LeaseOver
        await self.bot.telegram.sweep(self._address.chat, message_ids)

    async def tell(self, outgoing: Outgoing, *, but: Collection[int] = ()) -> None:
        """Its events count as told only once it has arrived."""
        if outgoing.message.html:
            await self.send(outgoing.message, outgoing.picture)
        self.receipt.told.update(number for number in outgoing.numbers if number not in but)

    @property
    def _last_start(self) -> float:
        return self.until - CALL_TIMEOUT - TIME_TO_RECORD

    @asynccontextmanager
    async def _call(self, *, uploads: bool = False) -> AsyncIterator[None]:
        bot, last_start = self.bot, self._last_start
        try:
            async with asyncio.timeout(last_start + 1 - bot.clock()):
                await bot.allowance.wait_for_turn(
                    priority_of(self.stored, self.receipt.recipient),
                    owed_for=bot.now() - self.stored.table.active_at,
                )
        except TimeoutError:
            raise LeaseOver from None
        if bot.now() > last_start:
            raise LeaseOver
        try:
            async with bot.allowance.watching(self.key, self._address.chat, uploads=uploads):
                yield
        except CallFailed as failure:
            if failure.fault is Fault.UNKNOWN:
                self.receipt.sent_at.append(math.ceil(bot.clock()))
            raise
        self.receipt.sent_at.append(math.ceil(bot.clock()))

    async def _may_leave_thread(self) -> bool:
        """A forum's admins have deleted the topic on purpose. Any other chat is one place again."""
        chat, thread = self._address
        return thread is not None and (chat > 0 or not await self.bot.telegram.is_forum(chat))
