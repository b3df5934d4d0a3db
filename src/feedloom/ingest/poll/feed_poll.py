"""Polls one source: requests its feed, after finding that if it is not yet known."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

from feedloom.domain import polling
from feedloom.domain.digests import digest_bytes
from feedloom.domain.errors import SourceError
from feedloom.domain.links import link_key
from feedloom.domain.platforms import recognise
from feedloom.domain.reasons import because
from feedloom.domain.records import Feed, Outcome, Polling
from feedloom.domain.secrets import reveal, without_credentials
from feedloom.domain.text import fold
from feedloom.ingest.http.client import Request, Response
from feedloom.ingest.poll.visit import Visit

_MOST_CANDIDATES = 3
_USUAL_FEEDS = ("feed", "feed.xml", "index.xml", "atom.xml", "rss.xml")
_NO_FEED_HERE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.FORBIDDEN)


class FeedPoll:
    def __init__(self, visit: Visit, started_at: datetime) -> None:
        self.source = visit.source
        self.address = visit.address
        self.started_at = started_at
        self._visit = visit
        self._get, self._read, self._disguised = visit.get, visit.read, visit.disguised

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
        conditions = self._visit.site.conditions(self.source)
        state = polling.failed(self.source.polling, error, conditions, self.started_at)
        return Outcome(self.source, self.started_at, state)

    async def _first_visit(self, address: str, may_forward: bool = True) -> Outcome:
        try:
            response = await self._get(Request(address))
        except SourceError as error:
            # A bot check may guard a home page, as on Medium's custom domains, but not its feed.
            guarded = error.status == HTTPStatus.FORBIDDEN and urlsplit(address).path in ("", "/")
            if guarded and (found := await self._first_feed(_usual_feeds(address)[:1])):
                return found
            raise
        reading = await self._read(response)
        if not (page := reading.page) or self._is_one_authors():
            return self._success(address, response, reading.require_feed())
        if page.forwards_to and not page.feeds and may_forward:
            return await self._first_visit(page.forwards_to, may_forward=False)
        if found := await self._first_feed(page.feeds[:_MOST_CANDIDATES]):
            return found
        for link in _usual_feeds(response.url):
            with suppress(SourceError):
                if link not in page.feeds and (found := await self._first_feed([link])):
                    return found
        raise SourceError(
            because("page_names_missing_feed" if page.feeds else "page_names_no_feed")
        )

    def _is_one_authors(self) -> bool:
        """Whether the address is one author's feed on a platform.

        For an unknown author a platform may send its front page, whose feed must not be taken.
        """
        return bool(recognise("", self.address).handle) and "/feed" in self.address

    async def _revisit(self, last: Polling) -> Outcome:
        validated_url = reveal(last.served_from, self._visit.secrets)
        response = await self._get(
            Request(last.fetch_url, "", last.etag, last.last_modified, validated_url)
        )
        if response.status == HTTPStatus.NOT_MODIFIED:
            return self._success(last.fetch_url, response, None)
        if digest_bytes(response.body) == last.body_digest:
            return self._success(last.fetch_url, response, None)
        reading = await self._read(response)
        return self._success(last.fetch_url, response, reading.require_feed())

    async def _refind(self) -> Outcome | None:
        """Look for a vanished feed's successor at the given address and on the home page."""
        if self._is_one_authors():
            return None
        lost = link_key(self.source.polling.fetch_url)
        home = self.source.blog.home_url or urljoin(self.address, "/")
        given = link_key(without_credentials(self.address))
        pages = {given: self.address}
        pages.setdefault(link_key(home), home)
        for key, url in pages.items():
            with suppress(SourceError):
                if key != lost and (found := await self._successor(url, lost)) and found.feed:
                    # The lost feed may have been one author's, or the page a stand-in for a day.
                    certain = key == given and self.source.polling.checked_at is not None
                    if certain or fold(found.feed.blog.title) == fold(self.source.blog.title):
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

    def _success(self, requested: str, response: Response, feed: Feed | None) -> Outcome:
        last = self.source.polling
        served_from = self._disguised(response.url)
        fetch_url = without_credentials(self._disguised(requested))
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
