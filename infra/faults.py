"""What each failure of a Bot API call means for the caller."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from enum import Enum, auto

from telegram import error
from telegram.warnings import PTBDeprecationWarning

log = logging.getLogger(__name__)

# The library warns that `retry_after` will change type. Both types are handled below.
warnings.filterwarnings("ignore", message=".*retry_after", category=PTBDeprecationWarning)


class Fault(Enum):
    FLOOD = auto()
    MIGRATED = auto()
    CHAT_GONE = auto()
    CANNOT_POST = auto()
    """The message did not arrive, and may later. Any refusal that is not known counts as this."""
    THREAD_GONE = auto()
    MESSAGE_GONE = auto()
    REJECTED = auto()
    """The message itself is at fault, so sending it again cannot help."""
    UNKNOWN = auto()
    """It may or may not have been carried out."""


class CallFailed(Exception):
    def __init__(self, fault: Fault, *, retry_after: int = 0, new_chat: int = 0) -> None:
        super().__init__(fault.name)
        self.fault = fault
        self.retry_after = retry_after
        self.new_chat = new_chat


_DESCRIPTIONS = {
    Fault.CHAT_GONE: (
        "bot was blocked",
        "can't initiate conversation",
        "is deactivated",
        "bot was kicked",
        "bot is not a member",
        "chat was deleted",
        "chat not found",
    ),
    Fault.CANNOT_POST: (
        "not enough rights",
        "have no rights",
        "have no write access",
        "chat_write_forbidden",
        "chat_send_",
        "chat_guest_send_forbidden",
        "frozen_method_invalid",
        "channel_private",
        "user_banned_in_channel",
        "chat_restricted",
        "topic_closed",
    ),
    Fault.REJECTED: (
        "in the message to edit",  # It is a picture and not text, or the reverse.
        "can't parse",
        "is too long",
        "too_long",
        "text is empty",
        "must be non-empty",
        "button_",
        "reply_markup_",
        "entity_",
    ),
    Fault.THREAD_GONE: ("topic_deleted", "message thread not found"),
    Fault.MESSAGE_GONE: (
        "message to edit not found",
        "message can't be edited",
        "message_id_invalid",
        "message to delete not found",
        "message to be replied not found",
        "message can't be deleted",
        "query is too old",
    ),
}

_WORTH_A_LINE = {
    Fault.CHAT_GONE: "A person has blocked the bot, or a group has removed it",
    Fault.CANNOT_POST: "The bot may not post in a chat",
    Fault.THREAD_GONE: "A topic has been deleted",
}


@contextmanager
def classified(except_for: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    try:
        yield
    except except_for:
        raise
    except error.RetryAfter as flood:
        wait = flood.retry_after
        seconds = int(wait.total_seconds()) if isinstance(wait, timedelta) else wait
        log.warning("Telegram asks the bot to slow down")
        raise CallFailed(Fault.FLOOD, retry_after=seconds) from None
    except error.ChatMigrated as moved:
        raise CallFailed(Fault.MIGRATED, new_chat=moved.new_chat_id) from None
    except error.TelegramError as failure:
        if "message is not modified" not in failure.message.lower():
            raise CallFailed(_fault_of(failure)) from None


def _fault_of(failure: error.TelegramError) -> Fault:
    description = failure.message.lower()
    for fault, phrases in _DESCRIPTIONS.items():
        if any(phrase in description for phrase in phrases):
            if fault in _WORTH_A_LINE:
                log.warning(_WORTH_A_LINE[fault])
            return fault
    log.warning("Telegram call failed: %s: %s", type(failure).__name__, failure.message)
    is_refusal = isinstance(failure, error.Forbidden | error.BadRequest)
    return Fault.CANNOT_POST if is_refusal else Fault.UNKNOWN
