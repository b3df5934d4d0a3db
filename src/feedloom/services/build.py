"""Writes the outputs from the database."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from feedloom.config.settings import Output
from feedloom.config.site import Site
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.output import Changes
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
    from feedloom.publish.site.build import build_site

    with reporter.progress("Writing site", len(catalogue.posts)) as advance:
        return build_site(
            site,
            catalogue,
            site.output_folder("site"),
            dry_run=dry_run,
            may_empty=bool(catalogue.posts or count_posts() or erasures()),
            advance=advance,
            notice=reporter.notice,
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
