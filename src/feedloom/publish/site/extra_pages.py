"""Plans the pages that are for other sites and programs, or that list no posts."""

from collections.abc import Iterator
from urllib.parse import quote

from feedloom.config.site import Site
from feedloom.domain.searching import UNSPACED_LETTERS
from feedloom.domain.secrets import is_private
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.opml import subscription_of
from feedloom.publish.site.own_files import OwnFiles
from feedloom.publish.site.pages import Page, directory
from feedloom.publish.site.search import SEARCH_SCRIPT
from feedloom.publish.site.status import status_of, worst_first
from feedloom.publish.site.view_factory import Views
from feedloom.publish.site.views import folder_path

_EMBEDDED_POSTS = 50
_SITEMAP_PATHS = 5000


def embeds(catalogue: Catalogue, views: Views) -> Iterator[Page]:
    """Yield the lists that other sites can show, each as JSON, as HTML and as a script."""
    active = [views.members[ledger.member.id] for ledger in catalogue.ledgers if ledger.active]
    lists = {"posts": catalogue.posts} | {f"posts-{c.slug}": p for c, p in catalogue.collections}
    for suffix in ("json", "html", "js"):
        template = f"embed.{suffix}"
        yield Page(f"embed/bloggers.{suffix}", template, {"kind": "bloggers", "members": active})
        for name, posts in lists.items():
            values = {"kind": "posts", "members": []}
            yield Page(f"embed/{name}.{suffix}", template, values, posts[:_EMBEDDED_POSTS])


def fixtures(
    site: Site, catalogue: Catalogue, views: Views, own: OwnFiles, searchable: bool
) -> Iterator[Page]:
    for name in ("style.css", "favicon.svg", "404.html"):
        yield Page(name, name, {})
    if searchable:
        most = site.settings.site.search_posts
        yield Page(
            "search/index.html", "search.html", {"most": most if len(catalogue.posts) > most else 0}
        )
        yield Page(SEARCH_SCRIPT, "search.js", {"unspaced": UNSPACED_LETTERS})
    if site.settings.community.signup != "closed":
        yield Page("accounts/index.html", "accounts.html", {})
    for page in own.pages:
        yield Page(f"{page.slug}/index.html", "page.html", {"page": page})
    sources = catalogue.sources.values()
    public = [subscription_of(source) for source in sources if not is_private(source.url)]
    yield Page("feeds.opml", "feeds.opml", {"subscriptions": public})
    closed = {key for key, entry in site.entries.items() if not entry.poll}
    health = (status_of(s, views.blogs[s.id], s.key not in closed) for s in sources)
    yield from directory("status", "status.html", sorted(health, key=worst_first))


def sitemaps(catalogue: Catalogue, list_names: list[str]) -> Iterator[Page]:
    """Yield the sitemaps. The oldest posts come first, so a new one changes only the last file."""
    lists = (name.removesuffix("index.html") for name in list_names if name.endswith("index.html"))
    paths = [folder_path("posts", ref.slug) for ref in reversed(catalogue.posts)]
    paths += (name if name.isascii() else quote(name) for name in sorted(lists))
    parts = ["\n".join(paths[n : n + _SITEMAP_PATHS]) for n in range(0, len(paths), _SITEMAP_PATHS)]
    if len(parts) == 1:
        yield Page("sitemap.xml", "sitemap.xml", {"paths": parts[0], "is_index": False})
        return
    names = [f"sitemap-{number + 1}.xml" for number in range(len(parts))]
    for name, part in zip(names, parts, strict=True):
        yield Page(name, "sitemap.xml", {"paths": part, "is_index": False})
    yield Page("sitemap.xml", "sitemap.xml", {"paths": "\n".join(names), "is_index": True})
