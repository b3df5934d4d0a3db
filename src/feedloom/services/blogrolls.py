"""Imports and exports lists of blogs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from feedloom.config.editor import put_sources
from feedloom.config.site import Site
from feedloom.domain.addresses import source_key
from feedloom.domain.errors import FeedloomError, SourceError
from feedloom.domain.records import Source, Subscription
from feedloom.domain.secrets import is_private
from feedloom.domain.text import counted
from feedloom.ingest.imports.blogrolls import Blogroll, read_blogroll
from feedloom.ingest.imports.export import read_whole
from feedloom.publish.opml import opml, subscription_of
from feedloom.services.opening import refresh
from feedloom.services.profiles import current
from feedloom.services.reporting import Reporter
from feedloom.services.sources import by_address
from feedloom.store import profiles
from feedloom.store.sources import all_sources


@dataclass(frozen=True, slots=True)
class Imported:
    found: int
    added: int
    present: int
    repeated: int
    problems: list[str]
    not_carried: list[str]


def import_list(site: Site, reporter: Reporter, file: Path, follow: bool) -> Imported:
    blogroll = _read(file)
    known = by_address([source for source in all_sources() if follow or source.listed])
    wishes: dict[str, Subscription] = {}
    for wish in blogroll.subscriptions:
        if source := known.get(key := source_key(wish.url)):
            key, wish = source.key, replace(wish, url=source.url)
        first = wishes.setdefault(key, wish)
        wishes[key] = _with_collections(first, wish.collections)
    present = (_follow if follow else _list)(site, wishes, known)
    refresh(site, reporter)
    return Imported(
        found=len(blogroll.subscriptions) + len(blogroll.problems),
        added=len(wishes) - present,
        present=present,
        repeated=len(blogroll.subscriptions) - len(wishes),
        problems=blogroll.problems,
        not_carried=blogroll.not_carried,
    )


def _read(file: Path) -> Blogroll:
    try:
        blogroll = read_blogroll(read_whole(file.open("rb"), "it"))
        if not blogroll.subscriptions:
            raise SourceError("; ".join(["it names no feeds", *blogroll.problems[:1]]))
    except SourceError as error:
        raise FeedloomError(f"{file} was not imported: {error}") from None
    return blogroll


def _with_collections(wish: Subscription, more: Sequence[str]) -> Subscription:
    return replace(wish, collections=tuple(dict.fromkeys((*wish.collections, *more))))


def _list(site: Site, wishes: dict[str, Subscription], known: dict[str, Source]) -> int:
    """A source that is there already gains collections, and keeps all else."""
    entries: list[dict[str, object]] = []
    for key, wish in wishes.items():
        if (source := known.get(key)) is None:
            values = {"url": wish.url, "name": wish.name, "member": wish.member}
            entries.append({**values, "collections": list(wish.collections)})
        elif more := [name for name in wish.collections if name not in source.collections]:
            entries.append({"url": source.url, "collections": [*source.collections, *more]})
    if entries:
        put_sources(site, entries)
    return len(wishes.keys() & known.keys())


def _follow(site: Site, wishes: dict[str, Subscription], known: dict[str, Source]) -> int:
    profile = current(site)
    present = wishes.keys() & {source.key for source in profiles.following(profile)}
    folders = profiles.own_collections(profile)
    profiles.bring(
        profile,
        [
            _with_collections(wish, folders.get(known[key].id, ()) if key in known else ())
            for key, wish in wishes.items()
        ],
    )
    return len(present)


def export_list(site: Site, reporter: Reporter, follow: bool) -> str:
    profile = current(site)
    sources, folders = profiles.following(profile), profiles.own_collections(profile)
    if not follow and not site.is_personal:
        if private := sum(not source.listed for source in sources):
            reporter.notice(
                f"Left out {counted(private, 'feed')} that you only follow; see --follow."
            )
        sources, folders = [source for source in all_sources() if source.listed], {}
    subscriptions = [
        replace(
            subscription_of(source), collections=tuple(folders.get(source.id) or source.collections)
        )
        for source in sources
    ]
    for source in sources:
        if is_private(source.url):
            reporter.notice(f"The secret of {source.shown_url} is left out; an import needs it.")
    return opml(site.settings.title, subscriptions)
