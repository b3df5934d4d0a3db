"""Judges stored posts: names the new ones, finds their copies, and sets each one's state."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from feedloom.config.site import Site
from feedloom.domain.collections import Policy, place
from feedloom.domain.digests import digest
from feedloom.domain.records import PostState
from feedloom.domain.rules import Subject
from feedloom.domain.slugs import post_slugs
from feedloom.domain.stories import Copy, gather
from feedloom.domain.verdicts import TEXT_LOST, Decisions, Verdict, judge
from feedloom.services.reporting import Reporter
from feedloom.store import curation
from feedloom.store.curation import Case
from feedloom.store.database import writing
from feedloom.store.posts import text_of

_CASES_AT_ONCE = 5000

Policies = Callable[[str, tuple[str, ...]], Policy]


def curate(site: Site, reporter: Reporter) -> None:
    if not (waiting := curation.count_pending()):
        return
    policy = cache(site.policy)
    with reporter.progress("Sorting posts", waiting) as advance:
        judged = _CASES_AT_ONCE
        while judged == _CASES_AT_ONCE:
            advance(judged := _judge_some(policy))


def _judge_some(policy: Policies) -> int:
    with writing():
        arrivals = curation.pending_cases(_CASES_AT_ONCE)
        cases = {c.copy.number: c for c in (*curation.related_cases(arrivals), *arrivals)}
        settled = {case.copy.number for case in arrivals}
        disturbed = {case.story for case in arrivals} - {None}
        judged = []
        states: dict[int, Verdict] = {}
        for story in _regrouped(arrivals, cases):
            members = [cases[copy.number] for copy in story]
            if any(case.copy.number in settled or case.story in disturbed for case in members):
                states |= _verdicts(members, policy)
                judged.append(members)

        # The plain slug goes to the post that is shown, not to a copy of it.
        new = [case for case in arrivals if not case.slug]
        _name(sorted(new, key=lambda case: states[case.copy.number].state is not PostState.SHOWN))
        for members in judged:
            name = min(case.uid for case in members) if len(members) > 1 else None
            for case in members:
                case.story = name
        curation.save_verdicts(((cases[n], verdict) for n, verdict in states.items()), settled)
    return len(arrivals)


def _regrouped(arrivals: Sequence[Case], cases: Mapping[int, Case]) -> list[list[Copy]]:
    """Most posts have a title like no other, and need no comparing."""
    titles = Counter(key for case in cases.values() for key in case.title_hashes if key)
    stories: dict[object, list[Copy]] = defaultdict(list)
    alone = {}
    for number, case in cases.items():
        rivalled = case.story or any(titles[key] > 1 for key in case.title_hashes if key)
        if rivalled and not (case.decisions.apart or case.decisions.held):
            stories[case.story or number].append(case.copy)
        else:
            alone[number] = [case.copy]
    rivals = [case.copy for case in arrivals if case.copy.number not in alone]
    return [*alone.values(), *gather(rivals, stories.values())]


def _name(cases: Sequence[Case]) -> None:
    """Give new posts their slug and id, for good."""
    marks = [digest(case.copy.source.key, case.digest) for case in cases]
    choices = [
        post_slugs(case.copy.title, case.copy.published, mark, case.copy.source.listed)
        for case, mark in zip(cases, marks, strict=True)
    ]
    taken = curation.taken_slugs(slugs[0] for slugs in choices)
    for case, slugs in zip(cases, choices, strict=True):
        slug = slugs[0]
        others = list(slugs[1:])
        while slug in taken:
            slug = others.pop(0) if others else f"{slugs[-1]}-{digest(slug)[:8]}"
            taken |= curation.taken_slugs([slug])
        taken.add(slug)
        case.slug = slug
        # The date tells apart two posts that have one slug in two databases.
        case.uid = digest(
            case.copy.source.key, slug, case.copy.dated and case.copy.published.timestamp()
        )


def _verdicts(story: Sequence[Case], policy: Policies) -> dict[int, Verdict]:
    objections = {}
    for case in story:
        subject = Subject(
            title=case.copy.title,
            url=case.url,
            author=case.author or case.copy.source.author,
            tags=case.tags,
            read_text=partial(text_of, case.copy.number),
        )
        placing = place(subject, policy(case.copy.source.key, case.copy.source.collections))
        case.collections, objections[case.copy.number] = placing.collections, placing.objection
    lost = [case.copy.number for case in story if not (case.revision or case.decisions.hidden)]
    decisions = {case.copy.number: case.decisions for case in story}
    decisions |= dict.fromkeys(lost, Decisions(hidden=True))
    verdicts = judge([case.copy for case in story], decisions, objections)
    return verdicts | dict.fromkeys(lost, TEXT_LOST)
