"""What a hold keeps back of a feed, as an organiser is shown it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rewrite:
    """An edit of a published post, as an organiser is shown it."""

    title: str
    url: str
    excerpt: str
    marks: tuple[str, str]  # See `domain.vetting`.


@dataclass(frozen=True, slots=True)
class Withheld:
    """What a hold keeps back of a feed, besides new posts. What has not changed is empty."""

    title: str = ""
    host: str = ""
    edits: tuple[Rewrite, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.title or self.host or self.edits)
