"""An approval covers what the organiser was shown. The feed's next reading is held to that."""

from collections.abc import Collection, Iterable

from feedloom.domain.digests import digest
from feedloom.domain.links import link_key
from feedloom.domain.people import PreviewPost
from feedloom.domain.reasons import Reason
from feedloom.domain.records import Keys, Outcome
from feedloom.domain.takeovers import Appearance, Matches, new_appearance
from feedloom.domain.text import fold


def post_mark(keys: Keys) -> str:
    """Return a digest of what an organiser judges a post by."""
    return digest(keys.title, keys.link, keys.text)


def shown_mark(post: PreviewPost) -> str:
    """Return the mark of a post on a card. A card stored in format 1 knows it by its link alone."""
    return post.mark or digest(link_key(post.url))


def is_vetted(keys: Keys, vetted: Collection[str]) -> bool:
    return bool(vetted) and (post_mark(keys) in vetted or digest(keys.link) in vetted)


def marks_of(posts: Iterable[str], appearance: Appearance) -> tuple[str, ...]:
    """Return what to record of an approval. It is never empty, even if nothing was shown."""
    return (_title_mark(appearance.title), _host_mark(appearance.host), *sorted(set(posts)))


def surprise(outcome: Outcome, matches: Matches, vetted: Collection[str]) -> Reason | None:
    """Say what a feed has that its approval did not cover."""
    changed = new_appearance(outcome)
    if changed.title and _title_mark(changed.title) not in vetted:
        return changed.because("unseen_title")
    if changed.host and _host_mark(changed.host) not in vetted:
        return changed.because("unseen_host")
    for keys, post in matches.items():
        if not is_vetted(keys, vetted) and (not post or is_vetted(post.keys, vetted)):
            return changed.because("unseen_posts")
    return None


def _title_mark(title: str) -> str:
    return digest("title", fold(title))


def _host_mark(host: str) -> str:
    return digest("host", host)
