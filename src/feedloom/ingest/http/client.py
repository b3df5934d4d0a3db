"""The one HTTP client: guarded, polite, conditional, and bounded in time and size."""

import asyncio
import base64
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import unquote, urlsplit

import aiohttp
from yarl import URL

from feedloom import __version__
from feedloom.config.site import Site
from feedloom.domain import limits
from feedloom.domain.durations import format_duration
from feedloom.domain.errors import SourceError
from feedloom.domain.reasons import because
from feedloom.domain.secrets import without_credentials
from feedloom.ingest.http.failures import reason_for_error, reason_for_status
from feedloom.ingest.http.guard import Guard
from feedloom.ingest.http.politeness import Paused, Politeness, retry_time

_CONNECTIONS = 100
_BYTES_IN_MEMORY = 512 * 1024
_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)
_ACCEPT = (
    "application/atom+xml, application/rss+xml, application/feed+json, "
    "application/xml;q=0.9, text/xml;q=0.9, */*;q=0.8"
)


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    login: str = ""  # a URL whose user:password@ is sent to that URL's host
    etag: str = ""
    last_modified: str = ""
    validated_url: str = ""  # the URL that gave `etag` and `last_modified`
    accept: str = _ACCEPT
    most_bytes: int = limits.RESPONSE_BYTES


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    url: str
    body: bytes
    content_type: str
    etag: str
    last_modified: str
    max_age_seconds: int
    location: str
    moved: bool = False  # There were redirects, and all were permanent.


class Client:
    def __init__(
        self,
        site: Site,
        politeness: Politeness,
        ready: Callable[[], Awaitable[object]],
        submitted: bool,
    ) -> None:
        """`ready` is awaited before each request, so that the caller can hold downloads back.

        A client is either for the addresses that members `submitted`, or for the organiser's.
        """
        self._submitted = submitted
        self.configure(site)
        self._politeness = politeness
        self._ready = ready
        self._connections = asyncio.Semaphore(_CONNECTIONS)
        self._session = aiohttp.ClientSession(
            # Idle connections to thousands of hosts would use up the file descriptors.
            connector=aiohttp.TCPConnector(
                socket_factory=lambda info: self._guard.open_socket(info), limit=0, force_close=True
            ),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None),
            max_field_size=64 * 1024,  # Some security policy headers are that long.
        )

    def configure(self, site: Site) -> None:
        self._timeout = site.settings.fetch.timeout
        self._guard = Guard(site.allowed_networks(self._submitted))
        home = f"; +{URL(site.settings.url)}" if site.settings.url else ""
        self._headers = {
            "User-Agent": f"feedloom/{__version__} (feed aggregator{home})",
        }

    async def close(self) -> None:
        await self._session.close()

    async def get(
        self, request: Request, vet: Callable[[URL], Awaitable[None]] | None = None
    ) -> Response:
        """Follow redirects to a successful or 304 response, or raise SourceError or Paused.

        `vet` is called with each address before it is requested, and may refuse it by raising.
        """
        url = _next_url(URL(), request.url)
        seconds_left = self._timeout.total_seconds()
        permanent = True
        for hops in range(limits.REDIRECTS + 1):
            if vet:
                await vet(url)
            headers = self._headers | _headers(request, url, hops)
            try:
                response, seconds = await self._hop(url, headers, seconds_left, request.most_bytes)
            except Paused as pause:
                raise (pause.after_a_request() if hops else pause) from None
            if response.status in _REDIRECTS and response.location:
                permanent &= response.status in _PERMANENT
                url = _next_url(url, response.location)
                seconds_left -= seconds
            elif response.status in (HTTPStatus.OK, 203, HTTPStatus.NOT_MODIFIED):
                return replace(response, moved=permanent and hops > 0)
            else:
                raise SourceError(reason_for_status(response.status), response.status)
        raise SourceError(because("too_many_redirects", limit=limits.REDIRECTS))

    async def _hop(
        self, url: URL, headers: dict[str, str], limit: float, most_bytes: int
    ) -> tuple[Response, float]:
        """Make one request. Also return the seconds that it took, less the wait for its turn."""
        # A hundred servers may each send all that is allowed, so a large body waits on disk.
        with SpooledTemporaryFile(_BYTES_IN_MEMORY) as body:
            response, seconds = await self._download(url, headers, limit, most_bytes, body)
            if body.tell() > _BYTES_IN_MEMORY:
                await self._ready()
            body.seek(0)
            return replace(response, body=body.read()), seconds

    async def _download(
        self, url: URL, headers: dict[str, str], limit: float, most_bytes: int, body: IO[bytes]
    ) -> tuple[Response, float]:
        host = url.host or ""
        async with self._politeness.turn(host, self._connection()):
            clock = asyncio.get_running_loop().time
            started = clock()
            try:
                async with (
                    asyncio.timeout(limit),
                    self._session.get(url, headers=headers, allow_redirects=False) as reply,
                ):
                    self._note_pause(host, reply)
                    if reply.status in (HTTPStatus.OK, 203):
                        await _receive(reply, most_bytes, body)
                    return _response(reply), clock() - started
            except TimeoutError:
                waited = format_duration(self._timeout)
                raise SourceError(because("timed_out", timeout=waited)) from None
            except (aiohttp.ClientError, OSError, ValueError) as error:
                raise SourceError(reason_for_error(error, host, self._submitted)) from None

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[None]:
        async with self._connections:
            await self._ready()
            yield

    def _note_pause(self, host: str, reply: aiohttp.ClientResponse) -> None:
        busy = reply.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
        if busy and (until := retry_time(reply.headers.get("Retry-After", ""), datetime.now(UTC))):
            self._politeness.pauses[host] = until


def _next_url(current: URL, reference: str) -> URL:
    try:
        url = current.join(URL(without_credentials(reference))).with_fragment(None)
        # yarl would respell the query, which a signature may cover.
        query = reference.partition("#")[0].partition("?")[2]
        if re.fullmatch(r"[!-~]+", query):
            url = URL(f"{url.with_query(None)}?{query}", encoded=True)
        if url.scheme in ("http", "https") and url.host:
            return url
    except ValueError:
        pass
    raise SourceError(because("bad_redirect" if current else "not_http_address"))


def _headers(request: Request, url: URL, hops: int) -> dict[str, str]:
    headers = {"Accept": request.accept}
    # One document's validators say nothing about another that a redirect now leads to.
    if hops == 0 or str(url.with_query(None)) == request.validated_url.partition("?")[0]:
        validators = {"If-None-Match": request.etag, "If-Modified-Since": request.last_modified}
        for name, value in validators.items():
            # aiohttp writes headers as UTF-8, so other bytes cannot be sent back as they came.
            text = value.encode("latin-1").decode(errors="replace")
            if text and "\ufffd" not in text:
                headers[name] = text
    login = urlsplit(request.login)
    if login.username is not None and _same_host(URL(without_credentials(request.login)), url):
        pair = f"{unquote(login.username)}:{unquote(login.password or '')}"
        headers["Authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
    return headers


def _same_host(home: URL, url: URL) -> bool:
    upgraded = home.is_default_port() and url.is_default_port() and url.scheme == "https"
    return home.host == url.host and (
        upgraded or (home.scheme, home.port) == (url.scheme, url.port)
    )


def _response(reply: aiohttp.ClientResponse) -> Response:
    raw = {name.lower(): value.strip().decode("latin-1") for name, value in reply.raw_headers}
    max_age = re.search(r"(?<![\w-])max-age=(\d{1,9})", raw.get(b"cache-control", ""))
    return Response(
        status=reply.status,
        url=str(reply.url),
        body=b"",
        content_type=raw.get(b"content-type", ""),
        etag=raw.get(b"etag", ""),
        last_modified=raw.get(b"last-modified", ""),
        max_age_seconds=int(max_age[1]) if max_age else 0,
        location=reply.headers.get("Location", "").strip(),
    )


async def _receive(reply: aiohttp.ClientResponse, most_bytes: int, body: IO[bytes]) -> None:
    too_large = SourceError(
        because("reply_too_large", megabytes=most_bytes >> 20), HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    )
    if (reply.content_length or 0) > most_bytes:
        raise too_large
    async for chunk in reply.content.iter_any():
        if body.tell() + len(chunk) > most_bytes:
            raise too_large
        body.write(chunk)
