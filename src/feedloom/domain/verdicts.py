"""The state of each post in a story, and the reason for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from feedloom.domain.records import PostState
from feedloom.domain.stories import Copy, evidence, leader


@dataclass(frozen=True, slots=True)
class Verdict:
    state: PostState
    reason: str = ""


TEXT_LOST = Verdict(
    PostState.HIDDEN,
    "the archive keeps no text of a hidden post, and its feed has not given it again",
)
_SHOWN = Verdict(PostState.SHOWN)
_HIDDEN = Verdict(PostState.HIDDEN, "it was hidden with `feedloom hide`")
_UNLISTED = Verdict(PostState.UNLISTED, "its source is not listed in feedloom.toml")


def judge(
    story: Sequence[Copy], hidden: Mapping[int, bool | None], objections: Mapping[int, str]
) -> dict[int, Verdict]:
    """`hidden` (None if nobody has said) and `objections` go by post number, as the result does."""
    verdicts = {}
    for copy in story:
        if hidden.get(copy.number):
            verdicts[copy.number] = _HIDDEN
        elif not copy.source.listed:
            verdicts[copy.number] = _UNLISTED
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
