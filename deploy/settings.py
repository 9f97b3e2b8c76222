"""The settings that shape the stack, checked before `serverless` reads its template."""

import re
from pathlib import Path

from cli.environment import load_environment
from cli.stack import stack_region
from handlers.stored.kinds import formats_checksum
from infra.settings import (
    allowed_chats,
    api_url,
    live_table,
    max_connections,
    operator,
    public_tables,
)
from infra.variables import SettingError, setting, whole_number

# The lowest that AWS gives an account in any region. A stage's limits may not be higher.
ACCOUNTS_RATE, ACCOUNTS_BURST = 2500, 1250


def stack_settings() -> dict[str, object]:
    environment = load_environment(Path(".env"))
    max_connections()  # Used only after the stack is up, which is too late to hear of a slip.
    return {
        "environment": environment,
        "region": stack_region(),
        "hasLiveTable": live_table(),
        "variables": {
            "alarmEmail": _alarm_email(),
            "allowedChats": ",".join(map(str, sorted(allowed_chats()))),
            "apiUrl": api_url(),
            "formats": str(formats_checksum()),
            "operator": str(operator()),
            "publicTables": "on" if public_tables() else "off",
            "wakeupConcurrency": whole_number(
                "SIXTAKES_WAKEUP_CONCURRENCY", default=2, least=2, most=1000
            ),
            **_throttles(),
        },
    }


def _throttles() -> dict[str, dict[str, int]]:
    # A message takes about 60 ms, so 30 a second keep two executions busy, and serve 60 tables.
    rate = whole_number("SIXTAKES_LIVE_RATE", default=30, least=1, most=1000)
    # A table of ten confirms each turn at once, just after its last pick.
    burst = max(rate // 2, 15)
    return {
        "messageThrottle": _throttle(rate, burst),
        "pushThrottle": _throttle(10 * rate, 10 * burst),
        "pageThrottle": _throttle(max(rate // 6, 1), burst),
    }


def _throttle(rate: int, burst: int) -> dict[str, int]:
    return {
        "ThrottlingRateLimit": min(rate, ACCOUNTS_RATE),
        "ThrottlingBurstLimit": min(burst, ACCOUNTS_BURST),
    }


def _alarm_email() -> str:
    address = setting("SIXTAKES_ALARM_EMAIL")
    if address and not re.fullmatch(r"[^@\s,;<>]+@[^@\s,;<>]+\.\w[\w-]+", address):
        raise SettingError(
            f"SIXTAKES_ALARM_EMAIL is {address!r}. Give one e-mail address, or leave it unset."
        )
    return address
