"""Reading a message that someone has agreed to have passed on. Only its id has been kept."""

from handlers.chat.replies import EarlyReply
from handlers.chat.request import Request
from handlers.messages.speech.voice import Voice
from infra.faults import CallFailed, Fault
from infra.telegram import Message, Words


async def earlier_words(request: Request, voice: Voice, message: int) -> Words:
    """Empty if it has been deleted."""
    note = Message(voice.finish(voice.t("I am passing this on.")))
    try:
        return await request.bot.telegram.read_by_replying(request.address, message, note)
    except CallFailed as failure:
        if failure.fault is not Fault.MESSAGE_GONE:
            raise EarlyReply(voice, voice.t("Please try again in a minute.")) from None
        return Words()
