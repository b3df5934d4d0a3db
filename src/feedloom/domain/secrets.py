"""The secrets in a source's address: sending them, and keeping them out of all else."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote, urlsplit

from feedloom.domain.errors import SourceError
from feedloom.domain.path_tokens import path_tokens
from feedloom.domain.reasons import because

MASK = "***"
PLACEHOLDER = re.compile(r"\$\{(FEEDLOOM_SECRET_\w+)\}")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#]*@")
_TOKEN = re.compile(
    r"""(?<=[?&;])
        ([\w.-]*(?:token|secret|password|passwd|signature|credential|key)
         |(?:[\w.-]*[_.-])?(?:auth|sig|pass|pwd|jwt|session|sid)|code|hash)
        =([^&#;]+)""",
    re.IGNORECASE | re.VERBOSE,
)


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub("", url, count=1)


def redact(address: str) -> str:
    """Return an address as it may be shown. Different feeds may then look alike."""
    shown = mask_renewable(address)
    for token in sorted(path_tokens(shown), key=len, reverse=True):
        shown = shown.replace(token, MASK)
    return shown


def mask_renewable(address: str) -> str:
    """Drop the password and mask the tokens in the query, which can change while the feed stays.

    A token in the path is kept, since it may be all that tells two feeds apart. So the result is
    for comparing, and never for showing. A ${FEEDLOOM_SECRET_…} name is no secret.
    """
    if "@" not in address and "=" not in address:
        return str(address)
    if re.fullmatch(r"[\w.]+: ?@?[\w.-]*", address):  # A handle has no secrets.
        return address
    if "://" not in address:
        return mask_renewable("://" + address).removeprefix("://")
    return _TOKEN.sub(
        lambda found: found[0] if PLACEHOLDER.fullmatch(found[2]) else f"{found[1]}={MASK}",
        without_credentials(address),
    )


def is_private(address: str) -> bool:
    """Tell whether it takes a secret to fetch this address."""
    return redact(address) != address or "${" in address or MASK in address


def reveal(url: str, secrets: Mapping[str, str]) -> str:
    """Return the URL to request, with each ${FEEDLOOM_SECRET_…} replaced by its value."""

    def value(found: re.Match[str]) -> str:
        if not secrets.get(found[1]):
            raise SourceError(because("secret_not_set", name=found[1]))
        in_credentials = "@" in re.split("[/?#]", url[found.end() :])[0]
        return quote(secrets[found[1]], safe=":" if in_credentials else "%/=:")

    return PLACEHOLDER.sub(value, url)


def secret_placeholders(url: str, secrets: Mapping[str, str]) -> dict[str, str]:
    """Map each spelling of a URL's ${FEEDLOOM_SECRET_…} values to its placeholder."""
    return {
        spelling: found[0]
        for found in PLACEHOLDER.finditer(url)
        for spelling in _spellings(secrets.get(found[1], ""))
    }


def secret_masks(url: str, secrets: Mapping[str, str]) -> dict[str, str]:
    """Map each secret that a private feed might repeat from its address to a masked form."""
    password = urlsplit(url).password or ""
    tokens = _TOKEN.findall(url)
    found = {
        spelling: f"{name}={MASK}"
        for name, value in tokens
        for spelling in _spellings(f"{name}={value}")
    }
    for value in (password, *(value for _, value in tokens)):
        # Blanking an ordinary word wherever it stands would damage posts, and give it away.
        if len(value) >= 16 or (len(value) >= 6 and not value.isalpha()):
            found |= dict.fromkeys(_spellings(value), MASK)
    for token in path_tokens(url):
        # Of a part such as feed-<token>, the feed may repeat the token alone.
        parts = (part for part in re.split("[-_=]", token) if len(part) >= 16)
        found |= {spelling: MASK for value in (token, *parts) for spelling in _spellings(value)}
    return found | dict.fromkeys(secret_placeholders(url, secrets), MASK)


def _spellings(value: str) -> list[str]:
    spellings = {value, unquote(value), quote(value, safe=""), quote(value, safe="%/=:")}
    spellings |= {quote(spelling, safe="") for spelling in spellings}
    return sorted(spellings - {""}, key=len, reverse=True)


def substitute(text: str, replacements: Mapping[str, str]) -> str:
    if not replacements:
        return text
    longest_first = sorted(replacements, key=len, reverse=True)
    # Only whole values are replaced, since a short secret is also part of many innocent words.
    values = "|".join(map(re.escape, longest_first))
    pattern = rf"(?:(?<![^\W_])|(?<=%[23][0-9A-Fa-f]))(?:{values})(?![^\W_])"
    return re.sub(pattern, lambda found: replacements[found[0]], text)
