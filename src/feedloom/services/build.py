"""Writes the outputs from the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from feedloom.config.settings import Output
from feedloom.config.site import Site
from feedloom.domain.records import PostState
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.markdown import write_markdown
from feedloom.publish.output import Changes, OutputFolder
from feedloom.publish.site import write_site
from feedloom.services.locks import exclusively
from feedloom.services.reporting import Reporter
from feedloom.store.posts import all_ids, list_posts, with_html
from feedloom.store.sources import all_sources

_WRITERS = {"site": write_site, "markdown": write_markdown}


@dataclass(frozen=True, slots=True)
class Built:
    output: Output
    folder: Path
    posts: int
    changes: Changes


def build(site: Site, reporter: Reporter, outputs: Sequence[Output] = ()) -> list[Built]:
    built = []
    ids = cache(all_ids)
    with exclusively(site, "build", reporter):
        catalogue = Catalogue(
            list_posts(PostState.SHOWN, PostState.DUPLICATE), all_sources(), with_html
        )
        for output in dict.fromkeys(outputs or site.settings.outputs):
            path = site.output_folder(output)
            with (
                reporter.progress(f"Writing {output}", len(catalogue.posts)) as advance,
                OutputFolder(path, output, lambda post: post in ids()) as folder,
            ):
                _WRITERS[output](site.settings, catalogue, folder, advance)
            built.append(Built(output, path, len(catalogue.posts), folder.changes))
    return built
