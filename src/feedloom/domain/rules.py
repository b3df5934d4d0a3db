"""Include and exclude rules."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from feedloom.domain.reasons import Reason, because

Scope = Literal["site", "source", "collection"]


@dataclass
class Subject:
    """The parts of a post that rules look at. The text is read only if a rule asks for it."""

    title: str
    url: str
    author: str
    tags: tuple[str, ...]
    read_text: Callable[[], str]

    @cached_property
    def text(self) -> str:
        return self.read_text()

    def values(self, part: str) -> tuple[str, ...]:
        return self.tags if part == "tag" else (getattr(self, part),)


@dataclass(frozen=True)
class Rule:
    part: str  # It is "tag", "author", "title", "text" or "url".
    values: tuple[str, ...]
    regex: bool = False

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        return [re.compile(value, re.IGNORECASE) for value in self.values]

    def match(self, subject: Subject) -> str | None:
        """Return the first of this rule's values that the post matches."""
        whole = self.part in ("tag", "author")
        for text in subject.values(self.part):
            if self.regex:
                hits = [
                    (p.fullmatch if whole else p.search)(text) is not None for p in self._patterns
                ]
            else:
                plain = text.casefold()
                wanted = (value.casefold() for value in self.values)
                hits = [value == plain if whole else value in plain for value in wanted]
            if any(hits):
                return self.values[hits.index(True)]
        return None


@dataclass(frozen=True)
class Filter:
    scope: Scope
    name: str = ""  # Only a collection has one.
    include: tuple[Rule, ...] = ()
    exclude: tuple[Rule, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.include or self.exclude)

    def objection(self, subject: Subject) -> Reason | None:
        """Say why the post is filtered out, if it is."""
        for rule in self.exclude:
            if (value := rule.match(subject)) is not None:
                code = f"excluded_by_{self.scope}"
                return because(code, name=self.name, part=rule.part, value=value)
        if self.include and all(rule.match(subject) is None for rule in self.include):
            rules = ", ".join(f'{r.part} "{value}"' for r in self.include for value in r.values)
            return because(f"not_included_by_{self.scope}", name=self.name, rules=rules)
        return None
