"""Has Pagefind make the site's search index from the built pages."""

import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.searching import unspaced_pairs
from feedloom.domain.text import one_line
from feedloom.publish.output import OutputFolder
from feedloom.publish.site.views import PostView

SEARCH_SCRIPT = "search/search.js"
INDEX_ENTRY = "pagefind-entry.json"  # It names the other files, so it is written last.


def is_searchable(site: Site) -> bool:
    return site.settings.site.search and find_spec("pagefind_bin") is not None


def search_words(post: PostView, html: str) -> str:
    """Return more words to index: names, tags, and pairs of characters that have no spaces.

    Pagefind itself cuts a text into words only at spaces.
    """
    about = " ".join((post.author, post.blog.name, *(tag.title for tag in post.tags)))
    opening = unspaced_pairs(f"{post.title} {post.excerpt} {about}")
    pairs = dict.fromkeys(opening + unspaced_pairs(html)) if opening else ()
    return " ".join((about, *pairs))


def is_index_file(name: str) -> bool:
    """Pagefind also writes a user interface, which is left out since the site has its own."""
    return "-ui" not in name and "highlight" not in name


def write_index(site: Site, folder: OutputFolder, slugs: Sequence[str], stamp: str) -> None:
    """Write the index if its stamp has changed.

    Pagefind runs in an empty folder, since it would leave stale files with hidden posts in them.
    """
    names = [*folder.entries()] or [INDEX_ENTRY]
    if not [name for name in names if folder.needs(name, stamp)]:
        return
    folder.withdraw_offers()
    with TemporaryDirectory() as pages, TemporaryDirectory() as scratch:
        for page in (Path("posts", slug, "index.html") for slug in slugs):
            with suppress(FileNotFoundError):  # The post was erased during the build.
                (pages / page).parent.mkdir(parents=True)
                shutil.copyfile(folder.path.parent / page, pages / page)
        _run_pagefind(Path(pages), Path(scratch), site.settings.language)
        files = (path for path in Path(scratch).rglob("*") if path.is_file())
        for path in sorted(files, key=lambda path: path.name == INDEX_ENTRY):
            if is_index_file(name := path.relative_to(scratch).as_posix()):
                folder.needs(name, stamp)
                folder.write(name, path.read_bytes())


def _run_pagefind(pages: Path, index: Path, language: str) -> None:
    from pagefind_bin import get_executable

    options: dict[str, object] = {"site": pages, "output-path": index}
    # All languages share one index, or a search would find only posts in the page's own.
    language = language.partition("-")[0]
    options["force-language"] = "en" if language in ("ja", "zh", "th") else language
    command = [get_executable(), "--quiet", *(f"--{name}={v}" for name, v in options.items())]
    result = subprocess.run(command, cwd=index, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise FeedloomError(
            f"Pagefind failed ({one_line(result.stderr, 300)}); `search = false` under [site] "
            "builds without it"
        )
