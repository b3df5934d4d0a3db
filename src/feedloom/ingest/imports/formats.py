"""Tells what kind of export a file is."""

from pathlib import Path

from w3lib.encoding import html_to_unicode

from feedloom.domain.entries import Entry
from feedloom.domain.errors import SourceError
from feedloom.domain.platforms.hackernoon import HACKERNOON
from feedloom.domain.records import Blog
from feedloom.ingest.feeds.parser import read_document
from feedloom.ingest.html.articles import hackernoon_story
from feedloom.ingest.imports.export import Export, Files, read_whole
from feedloom.ingest.imports.medium import POST_FILE, is_medium_post, read_medium
from feedloom.ingest.imports.substack import INDEX_FILE, read_substack
from feedloom.ingest.imports.wordpress import is_wordpress_export, read_wordpress


def open_export(path: Path) -> Export | None:
    """Return the export in a file or folder, or None if it is none, such as a list of blogs."""
    if path.is_dir():
        return _several(Files(path))
    with path.open("rb") as stream:
        opening = stream.read(8192)
    if opening.startswith(b"PK\x03\x04"):
        return _several(Files(path))
    if is_wordpress_export(opening):
        return read_wordpress(path)
    if path.name.lower() == INDEX_FILE:
        return read_substack(Files(path.parent), path.name)
    _, text = html_to_unicode(None, read_whole(path.open("rb"), "it"))
    if is_medium_post(text) and "<rss" not in text[:1000]:
        return read_medium([path.name], lambda _: text, responses=True)
    if story := hackernoon_story(text, ""):
        return _saved_stories([story])
    if document := read_document(text, ""):
        addresses = tuple(filter(None, (document.own_url, document.blog.home_url)))
        return Export(
            document.blog, addresses, lambda feed: (read_document(text, feed) or document).entries
        )
    return None


def _several(files: Files) -> Export:
    if index := next(
        (name for name in files.names if name.lower().split("/")[-1] == INDEX_FILE), None
    ):
        return read_substack(files, index)
    names = [name for name in files.names if POST_FILE.search(name)] or [
        name for name in files.names if name.lower().endswith(".html")
    ]
    if posts := [name for name in names if is_medium_post(files.text(name))]:
        return read_medium(posts, files.text)
    if stories := [story for name in names if (story := hackernoon_story(files.text(name), ""))]:
        return _saved_stories(stories)
    raise SourceError(
        "it is neither a Medium nor a Substack export. If it holds WordPress's XML, unpack that"
    )


def _saved_stories(stories: list[tuple[Entry, str]]) -> Export:
    handles = {handle for _, handle in stories if handle}
    addresses = (f"{HACKERNOON.name}:{handles.pop()}",) if len(handles) == 1 else ()
    return Export(Blog(platform=HACKERNOON.name), addresses, lambda _: [e for e, _ in stories])
