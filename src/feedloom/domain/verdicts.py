"""The state of each post in a story, and the reason for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from feedloom.domain.records import PostState
from feedloom.domain.stories import Copy, evidence, leader


@dataclass(frozen=True, slots=True)
class Verdict:
    state: PostState
    reason: str = ""


class Decisions(NamedTuple):
    """What people have said about a post, or have yet to."""

    hidden: bool | None = None  # None if nobody has said
    by_author: bool = False
    apart: bool = False
    held: bool = False


TEXT_LOST = Verdict(
    PostState.HIDDEN,
    "the archive keeps no text of a hidden post, and its feed has not given it again",
)
_SHOWN = Verdict(PostState.SHOWN)
_HIDDEN = Verdict(PostState.HIDDEN, "whoever runs this site hid it")
_WITHDRAWN = Verdict(PostState.HIDDEN, "its author hid it")
_HELD = Verdict(PostState.HELD, "its blog may have changed hands, so it waits for an organiser")
_UNLISTED = Verdict(PostState.UNLISTED, "its blog is not on the site's list")


def judge(
    story: Sequence[Copy], decisions: Mapping[int, Decisions], objections: Mapping[int, str]
) -> dict[int, Verdict]:
    """`decisions` and `objections` go by post number, as the result does."""
    hidden = {number: said.hidden for number, said in decisions.items()}
    held = {number for number, said in decisions.items() if said.held}
    verdicts = {}
    for copy in story:
        if hidden.get(copy.number):
            verdicts[copy.number] = _WITHDRAWN if decisions[copy.number].by_author else _HIDDEN
        elif not copy.source.listed:
            verdicts[copy.number] = _UNLISTED
        elif copy.number in held:
            verdicts[copy.number] = _HELD
        elif objection := objections.get(copy.number):
            verdicts[copy.number] = Verdict(PostState.FILTERED, objection)
    contenders = [copy for copy in story if copy.number not in verdicts]
    withdrawn = [copy for copy in story if hidden.get(copy.number) and copy.source.listed]
    if withdrawn and (original := leader(contenders + withdrawn)) in withdrawn:
        # Hiding a post must not bring out its copy, unless that is another member's to hide.
        for copy in contenders:
            anothers = copy.source.member not in ("", original.source.member)
            if hidden.get(copy.number) is None and not anothers:
                reason = f"it is a copy of “{original.title}” on {original.source.name}, now hidden"
                verdicts[copy.number] = Verdict(PostState.HIDDEN, reason)
    if contenders := [copy for copy in contenders if copy.number not in verdicts]:
        original = contenders[0] if len(contenders) == 1 else leader(contenders)
        for copy in contenders:
            verdicts[copy.number] = _SHOWN if copy is original else _duplicate(copy, original)
    return verdicts


def _duplicate(copy: Copy, original: Copy) -> Verdict:
    shared = evidence(copy, original)
    reason = f"it is merged with “{original.title}” on {original.source.name}"
    return Verdict(PostState.DUPLICATE, reason + (f", which has {shared}" if shared else ""))
