"""The addresses of sources: as people type them, and as they are compared."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from feedloom.domain import limits
from feedloom.domain.digests import digest
from feedloom.domain.links import link_key
from feedloom.domain.platforms import feed_of_handle, feed_of_profile
from feedloom.domain.secrets import PLACEHOLDER, redact, without_credentials

_HOST = re.compile(r"[^\s!-,/:-@\[-^`{-~]+|[0-9a-f:.]+")


def normalise_address(typed: str) -> str:
    """Return the URL that a typed address stands for, or raise ValueError."""
    text = re.sub("(?i)^feed:(//)?", "", typed.strip().strip("<>").strip())
    if not re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*://", text):
        text = "https://" + text.removeprefix("//")
    try:
        parts = urlsplit(text)
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise _no_address(typed, ", such as https://ada.example/") from None
    if parts.scheme not in ("http", "https"):
        raise _no_address(typed, ": only http and https are fetched")
    guessed = "://" not in typed and port is None and host != "localhost"
    mistyped = guessed and ("." not in host or (parts.username and not parts.password))
    if mistyped or not _HOST.fullmatch(host) or not text.isprintable():
        raise _no_address(typed, ", such as https://ada.example/")
    if len(text) > limits.URL_CHARACTERS:
        raise _no_address(typed, f": it is over {limits.URL_CHARACTERS:,} characters long")
    if "${" in PLACEHOLDER.sub("", text):
        raise _no_address(typed, ": a secret is written as ${FEEDLOOM_SECRET_NAME}")
    return parts.scheme + text[len(parts.scheme) :]


def _no_address(typed: str, advice: str) -> ValueError:
    # `redact` misses a password that has a slash in it, and such a password can cause this error.
    shown = re.sub(r"[^/\s]*:(?!//).*@", "", redact(typed.strip())[:300])
    return ValueError(f"{shown!r} is not a web address{advice}")


@lru_cache(maxsize=100_000)
def feed_address(typed: str) -> str:
    """Return the URL to request first. A platform's handle or profile page leads to its feed."""
    if feed := feed_of_handle(typed):
        return feed
    url = normalise_address(typed)
    return feed_of_profile(url) or url


@lru_cache(maxsize=100_000)
def source_key(address: str) -> str:
    """Return a digest that is the same for every spelling of an address, whatever its password."""
    url = feed_address(address).partition("#")[0]
    return digest(urlsplit(url).username or "", link_key(without_credentials(url)))
