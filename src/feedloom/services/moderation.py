"""What needs an organiser, and what they decide."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from feedloom.config.site import Site
from feedloom.domain.accounts import Standing, Submission, member_key
from feedloom.domain.addresses import source_key
from feedloom.domain.errors import FeedloomError
from feedloom.domain.records import Post, PostState, Source, SourceState
from feedloom.domain.secrets import redact
from feedloom.services.accounts import check_name
from feedloom.services.reporting import Reporter
from feedloom.services.submissions import claim
from feedloom.services.sync import poll_now
from feedloom.store import accounts, holds, markers, submissions
from feedloom.store.database import writing
from feedloom.store.posts import list_posts
from feedloom.store.sources import all_sources

_LASTING_FAILURE = timedelta(days=3)


@dataclass(frozen=True, slots=True)
class Hold:
    source: Source
    posts: list[Post]

    @property
    def name(self) -> str:
        return self.source.name


@dataclass(frozen=True, slots=True)
class Queue:
    submissions: list[Submission]
    holds: list[Hold]
    failing: list[Source]  # for days

    def caution(self, submission: Submission) -> str:
        """Why it may not be theirs; '' if nothing says so."""
        others = (one for one in self.submissions if one.person.id != submission.person.id)
        rivals = [one.person.name for one in others if one.preview.is_like(submission.preview)]
        if rivals:
            return f"{', '.join(rivals)} submitted it too"
        with suppress(FeedloomError):
            known = claim(submission.person, submission.preview)
            if known and known.member_id not in (None, submission.person.id):
                return f"it was {known.member}'s"
        return ""


def queue() -> Queue:
    listed = [source for source in all_sources() if source.listed]
    held: dict[int, list[Post]] = defaultdict(list)
    for post in list_posts(PostState.HELD):
        held[post.source.id].append(post)
    holds = (Hold(source, held[source.id]) for source in listed)
    lately = datetime.now(UTC) - _LASTING_FAILURE
    return Queue(
        [submission for submission in submissions.submissions() if not submission.rejected],
        [hold for hold in holds if hold.posts or hold.source.state is SourceState.HELD],
        [s for s in listed if not s.hold and (s.polling.failing_since or lately) < lately],
    )


def find_waiting(text: str) -> Sequence[Submission | Hold]:
    """By the name or address of a person or a blog."""
    waiting = queue()
    theirs = [s for s in waiting.submissions if _answers_to(text, (s.person.name, s.person.email))]
    if len({one.person.id for one in theirs}) > 1:
        raise FeedloomError(f"several people are called {text}; give an e-mail address")
    found: list[Submission | Hold] = list(theirs)
    for one in () if theirs else waiting.submissions:
        if _answers_to(text, (one.name,), (one.preview.url, one.preview.fetch_url)):
            if caution := waiting.caution(one):
                raise FeedloomError(
                    f"{one.person.name} wants {one.name}, but {caution}; name the person"
                )
            found.append(one)
    found += [
        hold
        for hold in waiting.holds
        if _answers_to(text, (hold.name, hold.source.member), (hold.source.url,))
    ]
    if not found:
        raise FeedloomError(f"nothing that waits answers to {redact(text)}; see `feedloom approve`")
    return found


def _answers_to(text: str, names: Sequence[str], urls: Sequence[str] = ()) -> bool:
    with suppress(ValueError):
        if source_key(text) in map(source_key, urls):
            return True
    return member_key(text) in filter(None, map(member_key, names))


def approve(site: Site, reporter: Reporter, waiting: Submission | Hold) -> Source:
    """Returns the source, as it is after a poll."""
    if isinstance(waiting, Hold):
        holds.release(waiting.source)
        number = waiting.source.id
    else:
        number = _accept(site, waiting)
    poll_now(site, reporter, [number])
    with writing():
        markers.note_decision()
    return next(source for source in all_sources() if source.id == number)


def _accept(site: Site, submission: Submission) -> int:
    now = datetime.now(site.settings.zone)
    with writing():
        if (who := accounts.person(submission.person.id)) is None:
            raise FeedloomError(f"{submission.person.name} has left")
        try:
            known = claim(who, submission.preview)
            if who.standing is Standing.APPLICANT:
                check_name(who.name, who)
            accounts.admit(who, now.date())
        except FeedloomError as error:
            why = str(error).partition(";")[0]
            raise FeedloomError(f"{submission.name} cannot be approved: {why}") from None
        return submissions.accept(submission, known, now)


def reject(waiting: Submission | Hold, note: str = "") -> None:
    if isinstance(waiting, Hold):
        holds.refuse(waiting.source, datetime.now(UTC))
    else:
        submissions.reject(waiting, note)
