"""What the site says of members and their weeks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from feedloom.domain.ledger import Ledger, WeekState
from feedloom.domain.records import Post
from feedloom.domain.weeks import WEEK, weeks_between
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.theme import Section

_WEEKS_IN_A_GRID = 52


@dataclass(frozen=True, slots=True)
class MemberView:
    section: Section
    bio: str
    active: bool
    weeks: list[tuple[date, str]]  # oldest first, each with its state as it may be told


@dataclass(frozen=True, slots=True)
class WeekView:
    week: date
    posts: list[Post]
    members: int
    wrote: list[Section]
    missed: list[Section]


class Community:
    def __init__(self, catalogue: Catalogue, name_missed: bool) -> None:
        self._catalogue = catalogue
        self._name_missed = name_missed
        self._ledgers = [one for one in catalogue.ledgers if one.first_week <= one.this_week]
        self._shown = {post.story_id: post for post in catalogue.posts}

    def members(self) -> Iterator[tuple[MemberView, list[Post]]]:
        """Each with their posts; of a cross-post, the copy that is shown."""
        stories: dict[str, dict[str, None]] = {
            one.member.name: {} for one in self._catalogue.ledgers
        }
        for post in self._catalogue.published:
            stories.get(post.source.member, {})[post.story_id] = None
        for ledger in self._catalogue.ledgers:
            first = max(ledger.first_week, ledger.this_week - (_WEEKS_IN_A_GRID - 1) * WEEK)
            weeks = [
                (week, self._told(ledger, week)) for week in weeks_between(first, ledger.this_week)
            ]
            view = MemberView(member_section(ledger), ledger.member.bio, ledger.active, weeks)
            yield view, self._posts(list(stories[ledger.member.name]))

    def weeks(self) -> Iterator[WeekView]:
        if not self._ledgers:
            return
        for week in weeks_between(
            min(one.first_week for one in self._ledgers), self._ledgers[0].this_week
        ):
            joined = [ledger for ledger in self._ledgers if ledger.first_week <= week]
            yield WeekView(
                week,
                self._posts([story for ledger in joined for story in ledger.stories(week)]),
                members=len(joined),
                wrote=[member_section(one) for one in joined if one.stories(week)],
                missed=[
                    member_section(one)
                    for one in joined
                    if self._told(one, week) == WeekState.MISSED
                ],
            )

    def _told(self, ledger: Ledger, week: date) -> str:
        """Unless misses may be named, they cannot be told from an excuse or an outage."""
        state = ledger.state(week)
        return state.value if self._name_missed or state is WeekState.POSTED else ""

    def _posts(self, stories: Sequence[str]) -> list[Post]:
        posts = (self._shown[story] for story in set(stories) if story in self._shown)
        return sorted(posts, key=lambda post: (-post.rank, post.id))


def member_section(ledger: Ledger) -> Section:
    return Section(ledger.member.name, f"members/{ledger.member.slug}/")
