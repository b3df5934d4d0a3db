"""Polls a source: requests its feed, or finds the feed first, and has it parsed."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

from feedloom.config.site import Site
from feedloom.domain import addresses, polling
from feedloom.domain.digests import digest_bytes
from feedloom.domain.errors import SourceError
from feedloom.domain.links import link_key
from feedloom.domain.records import Feed, Outcome, Polling, Source
from feedloom.domain.text import fold
from feedloom.ingest.client import Client, Request, Response
from feedloom.ingest.jobs import Job, Reading
from feedloom.ingest.parsers import Parsers
from feedloom.ingest.politeness import Paused, Politeness

_WAITING_BYTES = 16 * 1024 * 1024
_MOST_CANDIDATES = 3
_USUAL_FEEDS = ("feed", "feed.xml", "index.xml", "atom.xml", "rss.xml")
_NO_FEED_HERE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.FORBIDDEN)

KnownDigests = Callable[[Source], Awaitable[frozenset[str]]]


class Crawler:
    def __init__(
        self, site: Site, pauses: Mapping[str, datetime], known_digests: KnownDigests
    ) -> None:
        self.site = site
        self.politeness = Politeness(pauses)
        self.known_digests = known_digests
        self.parsers = Parsers()
        self._waiting_bytes = 0
        self._room = asyncio.Event()
        self._room.set()
        self.client = Client(site, self.politeness, ready=self._room.wait)

    def configure(self, site: Site) -> None:
        self.site = site
        self.client.configure(site)

    async def close(self) -> None:
        await self.client.close()
        await self.parsers.close()

    @asynccontextmanager
    async def poll(self, source: Source, started_at: datetime) -> AsyncIterator[Outcome | None]:
        """The outcome, or None if the host is paused. Store it before leaving the block.

        While too many bytes wait to be stored, no new request starts.
        """
        visit = _Visit(self, source, started_at)
        outcome: Outcome | None
        try:
            try:
                outcome = await visit.run()
            except Paused as pause:
                outcome = visit.failure(pause.after_a_request()) if visit.requests > 1 else None
            except SourceError as error:
                outcome = visit.failure(error)
            yield outcome
        finally:
            self.hold(-visit.held_bytes)

    def hold(self, size: int) -> None:
        self._waiting_bytes += size
        if self._waiting_bytes < _WAITING_BYTES:
            self._room.set()
        else:
            self._room.clear()


class _Visit:
    def __init__(self, crawler: Crawler, source: Source, started_at: datetime) -> None:
        self.crawler = crawler
        self.source = source
        self.started_at = started_at
        self.requests = 0
        self.held_bytes = 0
        self.secrets = crawler.site.environment.secrets
        self.address = addresses.normalise_address(source.url)

    async def run(self) -> Outcome:
        if not self.source.polling.fetch_url:
            return await self._first_visit(self.address)
        try:
            return await self._revisit(self.source.polling)
        except SourceError as error:
            if polling.has_vanished(self.source.polling, error) and (found := await self._refind()):
                return found
            raise

    def failure(self, error: SourceError) -> Outcome:
        conditions = self.crawler.site.conditions(self.source.url)
        state = polling.failed(self.source.polling, error, conditions, self.started_at)
        return Outcome(self.source, self.started_at, state)

    async def _first_visit(self, address: str, may_forward: bool = True) -> Outcome:
        response = await self._get(Request(address))
        reading = await self._read(response)
        if reading.feed:
            return self._success(address, response, reading.feed)
        if not (page := reading.page):
            raise SourceError(reading.problem)
        if page.forwards_to and not page.feeds and may_forward:
            return await self._first_visit(page.forwards_to, may_forward=False)
        if found := await self._first_feed(page.feeds[:_MOST_CANDIDATES]):
            return found
        for link in _usual_feeds(response.url):
            with suppress(SourceError):
                if link not in page.feeds and (found := await self._first_feed([link])):
                    return found
        lack = "the feed that it names is missing" if page.feeds else "it names no feed"
        raise SourceError(f"{reading.problem}, and {lack}; give the feed's own address")

    async def _revisit(self, last: Polling) -> Outcome:
        validated_url = addresses.reveal(last.served_from, self.secrets)
        response = await self._get(
            Request(last.fetch_url, "", last.etag, last.last_modified, validated_url)
        )
        if response.status == HTTPStatus.NOT_MODIFIED:
            return self._success(last.fetch_url, response, None)
        if digest_bytes(response.body) == last.body_digest:
            return self._success(last.fetch_url, response, None)
        reading = await self._read(response)
        if not reading.feed:
            raise SourceError(reading.problem)
        return self._success(last.fetch_url, response, reading.feed)

    async def _refind(self) -> Outcome | None:
        lost = link_key(self.source.polling.fetch_url)
        if link_key(addresses.without_credentials(self.address)) != lost:
            with suppress(SourceError):
                return await self._successor(self.address, lost)
        # The lost feed may have been one author's or one category's, and the home page's not.
        with suppress(SourceError):
            home = self.source.blog.home_url or urljoin(self.address, "/")
            found = await self._successor(home, lost)
            if found and found.feed and fold(found.feed.blog.title) == fold(self.source.blog.title):
                return found
        return None

    async def _successor(self, address: str, lost: str) -> Outcome | None:
        response = await self._get(Request(address))
        reading = await self._read(response)
        if reading.feed:
            return self._success(address, response, reading.feed)
        feeds = reading.page.feeds[:_MOST_CANDIDATES] if reading.page else ()
        # If the page still names the lost feed, the others are not its successors.
        return None if lost in map(link_key, feeds) else await self._first_feed(feeds)

    async def _first_feed(self, links: Sequence[str]) -> Outcome | None:
        for link in links:
            try:
                response = await self._get(Request(link))
            except SourceError as error:
                # A passing fault of the best feed must not settle the source on a lesser one.
                if error.status in _NO_FEED_HERE:
                    continue
                raise
            if feed := (await self._read(response)).feed:
                return self._success(link, response, feed)
        return None

    async def _get(self, request: Request) -> Response:
        self.requests += 1
        self.crawler.hold(-self.held_bytes)
        self.held_bytes = 0
        url, login = (addresses.reveal(u, self.secrets) for u in (request.url, self.address))
        response = await self.crawler.client.get(replace(request, url=url, login=login))
        self.held_bytes = len(response.body)
        self.crawler.hold(self.held_bytes)
        return response

    async def _read(self, response: Response) -> Reading:
        job = Job(
            body=response.body,
            url=addresses.redact(self._disguised(response.url)),
            content_type=response.content_type,
            known_digests=await self.crawler.known_digests(self.source),
            confidences=addresses.confidences(self.address, self.secrets),
        )
        return await self.crawler.parsers.read(job)

    def _disguised(self, url: str) -> str:
        return addresses.substitute(url, addresses.disguises(self.address, self.secrets))

    def _success(self, requested: str, response: Response, feed: Feed | None) -> Outcome:
        last = self.source.polling
        served_from = self._disguised(response.url)
        fetch_url = addresses.without_credentials(self._disguised(requested))
        unchanged = response.status == HTTPStatus.NOT_MODIFIED
        state = replace(
            last,
            fetch_url=served_from if response.moved else fetch_url,
            served_from=served_from,
            etag=response.etag or (last.etag if unchanged else ""),
            last_modified=response.last_modified or (last.last_modified if unchanged else ""),
            body_digest=last.body_digest if unchanged else digest_bytes(response.body),
            ttl_seconds=min(feed.ttl_seconds, 10**9) if feed else last.ttl_seconds,
            max_age_seconds=response.max_age_seconds or (last.max_age_seconds if unchanged else 0),
        )
        return Outcome(
            self.source, self.started_at, polling.succeeded(state, self.started_at), feed
        )


def _usual_feeds(page: str) -> list[str]:
    path = re.sub(r"/[^/]*\.(html?|php|aspx?)$|/$", "", urlsplit(page).path)
    return [urljoin(page, f"{path}/{name}") for name in _USUAL_FEEDS]
