"""An approval covers what the organiser was shown. The feed's next reading is held to that.

Each thing that was shown is recorded as a mark, which is a digest.
"""

from collections.abc import Collection, Iterable

from feedloom.domain.digests import digest
from feedloom.domain.identity import Known
from feedloom.domain.links import link_key
from feedloom.domain.people import PreviewPost
from feedloom.domain.reasons import Reason, because
from feedloom.domain.records import Item, Keys, Outcome
from feedloom.domain.takeovers import Matches, new_appearance
from feedloom.domain.text import fold
from feedloom.domain.withheld import Rewrite, Withheld


def post_mark(keys: Keys) -> str:
    """Return a digest of a post's title, its text, and the host that it links to."""
    return digest(keys.title, keys.text, keys.link.partition("/")[0])


def shown_mark(post: PreviewPost) -> str:
    """Return the mark of a post on a card. A card stored in format 1 knows it by its link alone."""
    return post.mark or digest(link_key(post.url))


def is_vetted(keys: Keys, vetted: Collection[str]) -> bool:
    return bool(vetted) and (post_mark(keys) in vetted or digest(keys.link) in vetted)


def is_rewritten(post: Known, keys: Keys) -> bool:
    return post_mark(keys) != post_mark(post.keys)


def rewrite(post: Known, item: Item) -> Rewrite:
    return Rewrite(item.title, item.url, item.excerpt, (post_mark(item.keys), _edit_mark(post)))


def marks_of(posts: Iterable[str], changes: Withheld) -> tuple[str, ...]:
    """Return what to record of an approval. It is never empty, even if nothing was shown."""
    edits = (mark for edit in changes.edits for mark in edit.marks)
    return (_title_mark(changes.title), _host_mark(changes.host), *sorted({*posts, *edits}))


def surprise(outcome: Outcome, matches: Matches, vetted: Collection[str]) -> Reason | None:
    """Say what a feed has that its approval did not cover."""
    changed = new_appearance(outcome)
    if changed.title and _title_mark(changed.title) not in vetted:
        return because("unseen_title", title=changed.title)
    if changed.host and _host_mark(changed.host) not in vetted:
        return because("unseen_host", host=changed.host)
    for keys, post in matches.items():
        # Some texts differ at every fetch, so a post that was shown as edited starts no new hold.
        is_covered = post and (
            post.held or not is_rewritten(post, keys) or _edit_mark(post) in vetted
        )
        if not (is_covered or is_vetted(keys, vetted)):
            return because("unseen_posts")
    return None


def _edit_mark(post: Known) -> str:
    return digest("edit", post_mark(post.keys))


def _title_mark(title: str) -> str:
    return digest("title", fold(title))


def _host_mark(host: str) -> str:
    return digest("host", host)
