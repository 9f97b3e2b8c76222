"""Who serves a wake-up, by its purpose. Most are about a table, and two about the whole bot."""

from handlers.bot import Bot
from handlers.stored.operator import note_in_checkup
from handlers.stored.retry import identify
from handlers.tables.wakeups import wake_table
from infra.wakeups import Purpose, Wakeup


async def wake(bot: Bot, wakeup: Wakeup) -> None:
    match wakeup.purpose:
        case Purpose.MENUS:
            # Imported here, since the menus load every command and a table's wake-up needs none.
            from handlers.chat.menus import resume_menus

            assert wakeup.menus
            await resume_menus(bot, wakeup.menus)
        case Purpose.CHECKUP:
            await identify(bot)
            await note_in_checkup(bot, wakeup.checkup, was_woken=True)
        case _:
            await wake_table(bot, wakeup)
