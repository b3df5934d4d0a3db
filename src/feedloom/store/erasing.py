"""The one way that a published post is deleted: its author leaves.

Digests of what was erased stay, so that the outputs, which keep posts that a database merely
lacks, can tell these apart, and so that an older archive does not bring them back.
"""

from collections.abc import Collection, Mapping
from datetime import datetime

from feedloom.domain.accounts import erased_name
from feedloom.store import account_tables, bulk, markers, models
from feedloom.store.database import leaving_no_trace, writing
from feedloom.store.search import clear_index


def erasures() -> dict[str, datetime]:
    """When each was erased: by a post's id, a source's key, or the `erased_name` of a slug."""
    return dict(models.Erasure.objects.order_by("name").values_list("name", "at"))


def erase_member(number: int, now: datetime) -> None:
    with leaving_no_trace(), writing():
        member = models.Member.objects.get(id=number)
        keys = list(models.Source.objects.filter(member=number).values_list("key", flat=True))
        posts = models.Post.objects.filter(source__member=number).exclude(uid="")
        names = [*keys, erased_name(member.slug, "member")]
        for uid, slug in posts.values_list("uid", "slug"):
            names += [uid, erased_name(slug or "", "post")]
        erase(dict.fromkeys(names, now))


def erase(names: Mapping[str, datetime]) -> None:
    """The members and sources among these names, with their posts."""
    if not names:
        return
    members = [
        number
        for number, slug in models.Member.objects.values_list("id", "slug")
        if erased_name(slug, "member") in names
    ]
    rows = models.Source.objects.values_list("id", "key", "member")
    _erase_sources([number for number, key, owner in rows if key in names or owner in members])
    for number in members:
        account_tables.forget_addresses(number)
    models.Member.objects.filter(id__in=members).delete()
    models.Erasure.objects.bulk_create(
        [models.Erasure(name=name, at=at) for name, at in names.items()],
        update_conflicts=True,
        unique_fields=["name"],
        update_fields=["at"],
    )
    markers.note_decision()


def _erase_sources(ids: Collection[int]) -> None:
    posts = models.Post.objects.filter(source__in=ids)
    stories = posts.exclude(story=None).values("story")
    models.Post.objects.filter(story__in=stories).update(pending=True)
    if numbers := list(posts.values_list("id", flat=True)):
        clear_index()
    for some in bulk.chunks(numbers):
        models.Post.objects.filter(id__in=some).delete()
    models.Source.objects.filter(id__in=ids).delete()
