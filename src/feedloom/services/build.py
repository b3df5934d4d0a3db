"""Writes the outputs from the database."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from feedloom.config.settings import Output, Settings
from feedloom.config.site import Site
from feedloom.domain.records import PostState
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.markdown import write_markdown
from feedloom.publish.output import Changes, OutputFolder
from feedloom.publish.site import write_site
from feedloom.services.archive import write_site_archive
from feedloom.services.locks import exclusively
from feedloom.services.reporting import Reporter
from feedloom.store.posts import all_ids, list_posts, with_html
from feedloom.store.sources import all_sources

_Writer = Callable[[Settings, Catalogue, OutputFolder, Callable[[int], None]], None]
_WRITERS: dict[Output, _Writer] = {"site": write_site, "markdown": write_markdown}


@dataclass(frozen=True, slots=True)
class Built:
    output: Output
    folder: Path
    posts: int
    changes: Changes


def build(site: Site, reporter: Reporter, outputs: Sequence[Output] = ()) -> list[Built]:
    wanted = set(outputs or site.settings.outputs)
    built = []
    ids = cache(all_ids)
    with exclusively(site, "build", reporter):
        published = list_posts(PostState.SHOWN, PostState.DUPLICATE)
        catalogue = Catalogue(published, all_sources(), site.collections, with_html)
        shown = len(catalogue.posts)
        # First, so that nothing is published that the archive could not keep.
        if "archive" in wanted:
            files = write_site_archive(site, catalogue, published).files
            built.append(Built("archive", site.output_folder("archive"), shown, Changes(files)))
        for output, write in _WRITERS.items():
            if output in wanted:
                path = site.output_folder(output)
                with (
                    reporter.progress(f"Writing {output}", shown) as advance,
                    OutputFolder(path, output, lambda post: post in ids()) as folder,
                ):
                    write(site.settings, catalogue, folder, advance)
                built.append(Built(output, path, shown, folder.changes))
    return built
