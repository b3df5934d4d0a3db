"""A post's cleaned HTML and its originals. Replacing a text keeps the longest earlier one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from feedloom.domain.originals import NO_CLEANER, pack
from feedloom.store import models
from feedloom.store.db import bulk


class Text(NamedTuple):
    html: str
    words: int
    original: bytes = b""  # The archive keeps none.
    cleaner: int = NO_CLEANER


class Earlier(NamedTuple):
    original: bytes
    words: int


def insert_texts(texts: Mapping[int, Text]) -> None:
    bulk.insert(models.Body, [{"post_id": n, "html": text.html} for n, text in texts.items()])
    bulk.insert(models.Original, [_row(n, text) for n, text in texts.items() if text.original])


def replace_texts(texts: Mapping[int, Text]) -> None:
    """Call this before the posts' own rows are changed, as it reads their word counts."""
    for numbers in bulk.chunks(list(texts)):
        kept = models.Original.objects.filter(post__in=numbers)
        rows = {(row.post_id, row.current): row for row in kept}
        new = [_row(number, texts[number]) for number in numbers if texts[number].original]
        bodies = models.Body.objects.filter(post__in=numbers)
        for number, html, words in bodies.values_list("post", "html", "post__words"):
            earlier = []
            if row := rows.get((number, False)):
                earlier.append(Text("", row.words, bytes(row.data), row.cleaner))
            if html and html != texts[number].html:
                row = rows.get((number, True))
                packed = (bytes(row.data), row.cleaner) if row else (pack(html, ""), NO_CLEANER)
                earlier.append(Text("", words, *packed))
            if earlier:
                new.append(_row(number, max(earlier, key=lambda text: text.words), current=False))
        kept.delete()
        bulk.insert(models.Original, new)
    bulk.update(models.Body, [{"post_id": n, "html": text.html} for n, text in texts.items()])


def earlier_text(number: int) -> Earlier | None:
    row = models.Original.objects.filter(post=number, current=False).first()
    return Earlier(bytes(row.data), row.words) if row else None


def forget_earlier_text(number: int) -> None:
    models.Original.objects.filter(post=number, current=False).delete()


def _row(number: int, text: Text, current: bool = True) -> dict[str, Any]:
    about = {"post_id": number, "current": current, "words": text.words}
    return about | {"data": text.original, "cleaner": text.cleaner}
