"""Gives the outputs their view of the database."""

from collections.abc import Mapping
from functools import partial

from feedloom.config.site import Site
from feedloom.domain.records import Source
from feedloom.publish.catalogue import Catalogue, Shelf
from feedloom.services.community.ledger import ledgers
from feedloom.store.db.connection import disconnect
from feedloom.store.posts import queries


def catalogue_of(site: Site) -> Catalogue:
    refs, sources = queries.published_refs()
    return Catalogue(refs, sources.values(), site.collections, ledgers(site), shelf_of(sources))


def shelf_of(sources: Mapping[int, Source] | None = None) -> Shelf:
    load = partial(queries.posts_by_id, sources=sources)
    return Shelf(load, queries.with_html, queries.titles, disconnect)
