"""Reader profiles, and what they follow."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.db.models import Q, QuerySet

from feedloom.domain.addresses import source_key
from feedloom.domain.records import Polling, Source, Subscription
from feedloom.store import bulk, models
from feedloom.store.database import writing
from feedloom.store.search import clear_index
from feedloom.store.sources import as_sources

DEFAULT = ""


def names() -> list[str]:
    named = models.Profile.objects.exclude(key=DEFAULT)
    return list(named.order_by("id").values_list("name", flat=True))


def find(name: str) -> str | None:
    """The profile's name as it was registered."""
    return models.Profile.objects.filter(key=name.casefold()).values_list("name", flat=True).first()


def create(name: str) -> bool:
    """False if the name is taken."""
    with writing():
        return models.Profile.objects.get_or_create(key=name.casefold(), defaults={"name": name})[1]


def row_of(profile: str) -> models.Profile:
    """For writing: the default profile has no row until it has something to keep."""
    return models.Profile.objects.get_or_create(key=profile.casefold(), name=profile)[0]


def followed(profile: str) -> QuerySet[models.Source]:
    follows = models.Follow.objects.filter(profile__key=profile.casefold())
    chosen = Q(id__in=follows.filter(active=True).values("source"))
    if profile == DEFAULT:
        chosen |= Q(listed=True) & ~Q(id__in=follows.values("source"))
    return models.Source.objects.filter(chosen)


def following(profile: str) -> list[Source]:
    return as_sources(followed(profile))


def own_collections(profile: str) -> dict[int, list[str]]:
    """The folders that a profile keeps its sources in, by source."""
    follows = models.Follow.objects.filter(profile__key=profile.casefold())
    return dict(follows.values_list("source", "collections"))


def bring(profile: str, subscriptions: Sequence[Subscription]) -> None:
    """Store new sources that only this profile follows. They are not listed."""
    with writing():
        known = set(models.Source.objects.values_list("key", flat=True))
        wanted = {source_key(wish.url): wish for wish in subscriptions}
        rows = [
            {"key": key, "url": wish.url, "given_name": wish.name, "added_by": profile}
            for key, wish in wanted.items()
            if key not in known
        ]
        bulk.insert(models.Source, rows)
        ids = dict(models.Source.objects.values_list("key", "id"))
        follow(profile, {ids[key]: wish.collections for key, wish in wanted.items()})


def follow(profile: str, collections: Mapping[int, Sequence[str]]) -> None:
    """Follow the sources with these ids."""
    with writing():
        owner = row_of(profile)
        models.Follow.objects.bulk_create(
            [
                models.Follow(profile=owner, source_id=source, collections=list(folders))
                for source, folders in collections.items()
            ],
            update_conflicts=True,
            unique_fields=["profile", "source"],
            update_fields=["active", "collections"],
        )


def unfollow(profile: str, source: Source) -> None:
    with writing():
        models.Follow.objects.update_or_create(
            profile=row_of(profile), source_id=source.id, defaults={"active": False}
        )


def erase_readers() -> tuple[int, int, int]:
    """Remove all profiles and what they alone brought. Returns the profiles, sources and posts."""
    with writing():
        profiles = len(names())
        models.Profile.objects.all().delete()
        unpublished = models.Post.objects.filter(ever_listed=False, source__listed=False)
        # A source that stays must not think that it still holds these posts.
        touched = models.Source.objects.filter(id__in=unpublished.values("source"))
        touched.update(**asdict(Polling()))
        stories = unpublished.exclude(story=None).values("story")
        models.Post.objects.filter(story__in=stories).update(pending=True)
        numbers = list(unpublished.values_list("id", flat=True))
        for some in bulk.chunks(numbers):
            models.Post.objects.filter(id__in=some).delete()
        sources, _ = models.Source.objects.filter(ever_listed=False).delete()
        models.Source.objects.update(added_by="")
        clear_index()
    return profiles, sources, len(numbers)
