"""What to tell an operator for each error that is theirs to fix."""

import sqlite3

from botocore import exceptions as aws
from telegram import error as telegram

from handlers.stored.gate import StoreClosed
from handlers.stored.retry import TryLater
from infra.faults import CallFailed
from infra.registration import WebhookTaken
from infra.settings import api_url
from infra.store import StoreUnavailable
from infra.variables import SettingError
from infra.wakeups import QueueUnavailable

_SIGN_IN = "Run `aws configure` or `aws sso login`, or set AWS_PROFILE."
_BAD_CREDENTIALS = (
    "ExpiredToken",
    "InvalidClientTokenId",
    "InvalidSignature",
    "SignatureDoesNotMatch",
    "UnrecognizedClient",
)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def remedy_for(error: BaseException) -> str | None:
    match error:
        case SettingError() | WebhookTaken():
            return str(error)
        case StoreClosed():
            return "The store is closed, for a move or an import. `sixtakes doctor` says more."
        case StoreUnavailable() if getattr(error.__cause__, "sqlite_errorcode", 0) in _DAMAGED:
            return (
                f"{error}. Stop the bot, and move that file away with its -wal and -shm. "
                "`sixtakes doctor` then names the backup to restore, if there is one."
            )
        case StoreUnavailable() if isinstance(error.__cause__, OSError | sqlite3.Error):
            return f"{error}. Set SIXTAKES_DB to a file that this user may write."
        case TryLater() if isinstance(error.__cause__, CallFailed):
            return f"Cannot use the Bot API at {api_url()}. `sixtakes doctor` may say why."
        case StoreUnavailable() | QueueUnavailable() | TryLater():
            return f"The store or its queue cannot be used: {error}. `sixtakes doctor` may say why."
        case telegram.TelegramError():
            return _telegram_remedy(error)
        case aws.ClientError():
            return _refusal_remedy(error)
        case aws.BotoCoreError():
            return _aws_remedy(error)
    return None


def _telegram_remedy(error: telegram.TelegramError) -> str:
    match error:
        case telegram.InvalidToken():
            return (
                "Telegram refused TELEGRAM_BOT_TOKEN. It is mistyped or was revoked: "
                "send /token to @BotFather and copy it again."
            )
        case telegram.Conflict() if "webhook" in error.message.lower():
            return (
                "A webhook has been set for this bot, so its updates now go there. "
                "To take them back, use `sixtakes run --force`."
            )
        case telegram.Conflict():
            return (
                "Another program is taking this bot's updates. "
                "Stop it, or make a second bot with @BotFather."
            )
        case telegram.RetryAfter():
            return f"Telegram asks for a pause. {error.message}."
        case telegram.BadRequest() | telegram.Forbidden():
            return f"Telegram refused the request: {error.message}"
    return (
        f"Cannot reach the Bot API at {api_url()} ({error.message[:200]}). "
        "Check the network, any proxy, and TELEGRAM_API_URL."
    )


def _refusal_remedy(error: aws.ClientError) -> str:
    code = error.response.get("Error", {}).get("Code", "")
    if code.startswith(_BAD_CREDENTIALS):
        return f"AWS refused the credentials ({code}). {_SIGN_IN}"
    if code.startswith("AccessDenied"):
        return f"{error}\nGrant that permission: docs/operating.md lists all that are needed."
    return str(error)


def _aws_remedy(error: aws.BotoCoreError) -> str:
    match error:
        case aws.NoCredentialsError():
            return f"No AWS credentials were found. {_SIGN_IN}"
        case aws.NoRegionError() | aws.InvalidRegionError():
            return "No valid AWS region is set. Set AWS_REGION, to us-east-1 for example."
        case aws.ConnectionError() | aws.HTTPClientError():
            return f"Cannot reach AWS. {error}. Check the network, AWS_REGION and AWS_ENDPOINT_URL."
    return f"AWS cannot be used: {error}. {_SIGN_IN}"
