"""Renders the site's templates. Every link between pages is relative."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from feedloom.config.settings import Settings
from feedloom.domain.records import Post
from feedloom.domain.times import utc_text
from feedloom.publish.catalogue import Catalogue

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)


class Month(NamedTuple):
    year: int
    number: int

    @property
    def path(self) -> str:
        return f"{self.year}/{self.number:02}/"

    @property
    def name(self) -> str:
        return _MONTHS[self.number - 1]


class Section(NamedTuple):
    """A part of the site with its own lists and feed. The whole site is the one with no folder."""

    title: str
    folder: str

    @property
    def path(self) -> str:
        return quote(self.folder)


def post_path(post: Post) -> str:
    return f"posts/{quote(post.slug)}/"


def _day_text(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"


class Theme:
    def __init__(self, settings: Settings, catalogue: Catalogue) -> None:
        self._zone = settings.zone
        self._templates = Environment(
            loader=PackageLoader("feedloom.publish"),
            autoescape=select_autoescape(["html"]),
            undefined=StrictUndefined,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self._templates.globals.update(
            site={
                "title": settings.title,
                "description": settings.description,
                "url": settings.url,
                "has_members": bool(catalogue.ledgers),
                "has_accounts": settings.community.signup != "closed",
                "full_text": settings.site.content == "full",
            }
        )
        self._templates.filters.update(
            also_on=catalogue.also_on,
            by_day=self._by_day,
            day=self._day_of,
            day_text=_day_text,
            month=self.month_of,
            path=post_path,
            utc=utc_text,
        )

    def render(self, template: str, name: str, **values: object) -> str:
        """`name` is the file that the result is for."""
        root = "../" * name.count("/") or "./"
        return self._templates.get_template(template).render(root=root, **values)

    def month_of(self, post: Post) -> Month:
        day = self._day_of(post)
        return Month(day.year, day.month)

    def _day_of(self, post: Post) -> date:
        return post.published.astimezone(self._zone).date()

    def _by_day(self, posts: Iterable[Post]) -> list[tuple[date | None, list[Post]]]:
        """An undated backlog, which sorts last, is under no day."""
        days = groupby(posts, lambda post: None if post.undated_backlog else self._day_of(post))
        return [(day, list(posts)) for day, posts in days]
