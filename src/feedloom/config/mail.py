"""Reads FEEDLOOM_EMAIL_URL."""

from dataclasses import dataclass, field
from email.utils import formataddr
from urllib.parse import parse_qs, unquote, urlsplit

from feedloom.config.settings import Settings
from feedloom.domain.errors import FeedloomError
from feedloom.domain.text import one_line

TIMEOUT_SECONDS = 15
_PORTS = {"smtp": 587, "smtps": 465}


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    ssl: bool
    starttls: bool
    sender: str


def sender_of(server: MailServer, settings: Settings) -> str:
    host = (urlsplit(settings.url).hostname or "localhost").encode("idna").decode()
    return server.sender or formataddr((one_line(settings.title), f"noreply@{host}"))


def mail_server(url: str) -> MailServer:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or _PORTS[parts.scheme]
    except (ValueError, KeyError):
        host = None
    if not host or parts.scheme not in _PORTS or "@" in parts.path + parts.fragment:
        raise FeedloomError(
            "FEEDLOOM_EMAIL_URL must look like smtp://USER:PASSWORD@HOST:587?from=ADDRESS, or "
            "begin with smtps://. Write any / ? # in the password as %2F %3F %23"
        )
    is_local = host in ("localhost", "127.0.0.1", "::1")
    return MailServer(
        host,
        port,
        unquote(parts.username or ""),
        unquote(parts.password or ""),
        ssl=parts.scheme == "smtps",
        starttls=parts.scheme == "smtp" and not is_local,
        sender=parse_qs(parts.query.replace("+", "%2B")).get("from", [""])[0],
    )
