"""Writes the outputs from the database."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from feedloom.config.settings import Output
from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.output import Changes, OutputFolder
from feedloom.services.archive import write_site_archive
from feedloom.services.locks import exclusively
from feedloom.services.posts import catalogue_of
from feedloom.services.reporting import Reporter
from feedloom.store.erasing import erasures
from feedloom.store.posts import count_posts


@dataclass(frozen=True, slots=True)
class Built:
    output: Output
    folder: Path
    posts: int
    changes: Changes


def build(
    site: Site, reporter: Reporter, outputs: Sequence[Output] = (), dry_run: bool = False
) -> list[Built]:
    wanted = set(outputs or site.settings.wanted_outputs)
    built = []
    with exclusively(site, "build", reporter):
        catalogue = catalogue_of(site)
        for output, write in _WRITERS.items():
            if output in wanted:
                changes = write(site, reporter, catalogue, dry_run)
                built.append(
                    Built(output, site.output_folder(output), len(catalogue.posts), changes)
                )
    return built


def _archive(site: Site, reporter: Reporter, catalogue: Catalogue, dry_run: bool) -> Changes:
    root = site.output_folder("archive")
    if not dry_run:
        return _watched(root, lambda: write_site_archive(site, catalogue))
    with TemporaryDirectory() as scratch:
        if root.is_dir():
            shutil.copytree(
                root, scratch, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git")
            )
        return _watched(Path(scratch), lambda: write_site_archive(site, catalogue, Path(scratch)))


def _watched(root: Path, write: Callable[[], object]) -> Changes:
    """Files are replaced by renaming, so one that was written has a new inode."""

    def files() -> dict[str, tuple[int, int]]:
        paths = (path for pattern in ("*.json", "*.jsonl") for path in root.rglob(pattern))
        return {
            p.relative_to(root).as_posix(): ((s := p.stat()).st_ino, s.st_mtime_ns) for p in paths
        }

    before = files()
    write()
    after = files()
    return Changes(
        sorted(dict(after.items() - before.items())), sorted(before.keys() - after.keys())
    )


def _site(site: Site, reporter: Reporter, catalogue: Catalogue, dry_run: bool) -> Changes:
    from feedloom.publish.site.search import is_searchable, write_index
    from feedloom.publish.site.writer import SiteWriter

    path, searchable = site.output_folder("site"), is_searchable(site)
    with (
        reporter.progress("Writing site", len(catalogue.posts)) as advance,
        OutputFolder(path, "site", dry_run=dry_run) as folder,
    ):
        if not catalogue.posts:
            _refuse_to_empty(folder)
        writer = SiteWriter(site, catalogue, folder, searchable)
        writer.write(advance)
    with OutputFolder(path / "pagefind", "search", dry_run=dry_run) as index:
        if searchable and (posts := catalogue.posts[: site.settings.site.search_posts]):
            write_index(site, index, [ref.slug for ref in posts], writer.stamp_of(posts))
    folder.changes.written += (f"pagefind/{name}" for name in index.changes.written)
    folder.changes.removed += (f"pagefind/{name}" for name in index.changes.removed)
    return folder.changes


def _refuse_to_empty(folder: OutputFolder) -> None:
    has_posts = any(name.startswith("posts/") for name in folder.entries())
    if has_posts and not (count_posts() or erasures()):
        raise FeedloomError(
            f"the database has no posts, but {folder.path} has. Is it the right database? "
            "`feedloom restore FILE` brings back a backup; to start afresh, delete that folder"
        )


def _markdown(site: Site, reporter: Reporter, catalogue: Catalogue, dry_run: bool) -> Changes:
    from feedloom.services.markdown import markdown_writer

    with (
        markdown_writer(site, reporter, catalogue, dry_run) as writer,
        reporter.progress("Writing markdown", len(catalogue.posts)) as advance,
    ):
        writer.write(advance)
    return writer.folder.changes


# The archive comes first, so that nothing is published that it could not keep.
_WRITERS: dict[Output, Callable[[Site, Reporter, Catalogue, bool], Changes]] = {
    "archive": _archive,
    "site": _site,
    "markdown": _markdown,
}
