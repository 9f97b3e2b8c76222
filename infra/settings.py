"""The bot's settings, from the environment and, on a deployed stack, from Parameter Store."""

import hmac
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from infra.logs import conceal
from infra.variables import SettingError, setting, whole_number

TELEGRAM_API = "https://api.telegram.org"

_TOKEN_FIX = "Send /newbot or /token to @BotFather, and put TELEGRAM_BOT_TOKEN=<the token> in .env."


@dataclass(frozen=True)
class Settings:
    token: str = field(repr=False)
    webhook_secret: str = field(default="", repr=False)
    """Derived from the token if left empty."""
    api_url: str = TELEGRAM_API
    allowed_chats: frozenset[int] = frozenset()
    """Empty when every chat is allowed."""
    public_tables: bool = True
    page_url: str = ""
    """The live table's address, or empty if there is none."""
    socket_url: str = ""
    """Its WebSocket's, where that is not the page's own."""
    operator: int = 0
    """The Telegram id of whoever runs the bot, or 0."""

    @property
    def seats_strangers(self) -> bool:
        return self.public_tables and not self.allowed_chats

    def __post_init__(self) -> None:
        if not self.webhook_secret:
            derived = hmac.digest(self.token.encode(), b"sixtakes webhook", "sha256").hex()
            object.__setattr__(self, "webhook_secret", derived)
        conceal(self.token)


def load_settings() -> Settings:
    token, secret = setting("TELEGRAM_BOT_TOKEN"), setting("TELEGRAM_WEBHOOK_SECRET")
    if not token and (parameter := setting("SIXTAKES_TOKEN_PARAMETER")):
        # Imported here so that a bot without AWS never loads botocore.
        from infra.parameters import read_secrets

        if (stored := read_secrets(parameter)) is None:
            raise SettingError(
                f"SIXTAKES_TOKEN_PARAMETER names {parameter}, which is not in Parameter Store. "
                "Deploy again with TELEGRAM_BOT_TOKEN set."
            )
        token, secret = stored.token, secret or stored.webhook_secret
    return Settings(
        _token(token),
        _webhook_secret(secret),
        api_url(),
        allowed_chats(),
        public_tables(),
        page_url(),
        socket_url(),
        operator(),
    )


def is_address(url: str, *schemes: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(reachable) and parts.scheme in schemes and url.isprintable() and " " not in url


def api_url() -> str:
    url = setting("TELEGRAM_API_URL").rstrip("/") or TELEGRAM_API
    if not is_address(url, "http", "https") or re.search(r"/bot(\d+:.*)?$|[?#]", url):
        raise SettingError(
            f"TELEGRAM_API_URL is not a server's address. Write it like {TELEGRAM_API}, "
            "without /bot or the token, or leave it unset."
        )
    return url


def allowed_chats() -> frozenset[int]:
    words = re.findall(r"[^\s,;،]+", setting("SIXTAKES_ALLOWED_CHATS"))
    for word in words:
        if not re.fullmatch(r"-?\d{1,19}", word):
            raise SettingError(
                f"SIXTAKES_ALLOWED_CHATS holds {word!r}, which is not a chat id. List numbers with "
                "commas, like -1001234567890,987654321, or leave it unset to allow every chat."
            )
    return frozenset(map(int, words))


def operator() -> int:
    if not re.fullmatch(r"\d{0,16}", given := setting("SIXTAKES_OPERATOR")):
        raise SettingError(
            f"SIXTAKES_OPERATOR is {given!r}, which is not a person's id. An id is plain "
            "digits. Unset it, start the bot, and send it /feedback, which tells you yours."
        )
    return int(given or 0)


def public_tables() -> bool:
    return _is_on("SIXTAKES_PUBLIC_TABLES")


def live_table() -> bool:
    return _is_on("SIXTAKES_LIVE_TABLE")


def page_url() -> str:
    """Telegram refuses a whole message whose button has a bad address, so every hand would fail."""
    if not live_table() or not (url := setting("SIXTAKES_PUBLIC_URL")):
        return ""
    host = r"([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z0-9-]+"
    is_plain = re.fullmatch(rf"https://{host}(:[0-9]+)?(/[\w.~/-]*)?", url, re.ASCII | re.I)
    if not (is_plain and is_address(url, "https")):
        raise SettingError(
            f"SIXTAKES_PUBLIC_URL is {url!r}, which Telegram would refuse. It needs https:// and "
            "a host name with a dot, in Latin letters, with no ? or #: https://games.example.org"
        )
    return url.rstrip("/") + "/"


def socket_url() -> str:
    if not live_table() or not (url := setting("SIXTAKES_SOCKET_URL")):
        return ""
    if not is_address(url, "wss", "ws"):
        raise SettingError(
            f"SIXTAKES_SOCKET_URL is {url!r}. Set it to the address of an API Gateway stage, "
            "like wss://abc123.execute-api.us-east-1.amazonaws.com/sixtakes, or leave it unset."
        )
    return url.rstrip("/")


def _is_on(name: str) -> bool:
    value = setting(name) or "on"
    if value.lower() not in ("on", "off"):
        raise SettingError(f"{name} is {value!r}. Set it to on or off.")
    return value.lower() == "on"


def max_connections() -> int:
    # A new AWS account may run 10 functions at once. Six leaves room for the wake-ups.
    return whole_number("SIXTAKES_MAX_CONNECTIONS", default=6, least=1, most=100)


def _token(token: str) -> str:
    if not token:
        raise SettingError(f"TELEGRAM_BOT_TOKEN is not set. {_TOKEN_FIX}")
    if not re.fullmatch(r"[0-9]+:[A-Za-z0-9_-]+", token):
        raise SettingError(
            "TELEGRAM_BOT_TOKEN is not a bot token, which is digits, a colon and then letters "
            f"and digits, with no brackets around it. {_TOKEN_FIX}"
        )
    return token


def _webhook_secret(secret: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
        raise SettingError(
            "TELEGRAM_WEBHOOK_SECRET may hold only Latin letters, digits, _ and -, at most 256. "
            "Leave it unset to have it derived from the token."
        )
    return secret
