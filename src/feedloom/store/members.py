"""Members, their writings, and what is settled about their weeks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, datetime

from feedloom.config.site import Site
from feedloom.domain.ledger import Member, Ruling, Writing
from feedloom.domain.records import PostState
from feedloom.store import models
from feedloom.store.database import writing
from feedloom.store.listing import member_key


def current_members(site: Site) -> list[Member]:
    """Those that the settings name, by name."""
    bios = {member_key(entry.member): "" for entry in site.entries.values() if entry.member}
    bios |= {member_key(member.name): member.bio for member in site.settings.members}
    if not bios:
        return []
    settled = rulings()
    rows = sorted(models.Member.objects.all(), key=lambda row: row.key)
    return [
        Member(r.name, r.slug, r.joined, bios[r.key], settled[r.slug])
        for r in rows
        if r.key in bios
    ]


def rulings() -> dict[str, dict[date, Ruling]]:
    """By the member's slug, and by week."""
    found: dict[str, dict[date, Ruling]] = defaultdict(dict)
    rows = models.Week.objects.order_by("start")
    for slug, week, missed_at, excused, decided_at in rows.values_list(
        "member__slug", "start", "missed_at", "excused", "decided_at"
    ):
        found[slug][week] = Ruling(missed_at, excused, decided_at)
    return found


def writings() -> dict[str, list[Writing]]:
    """By the member's slug."""
    found: dict[str, list[Writing]] = defaultdict(list)
    states = (PostState.SHOWN, PostState.DUPLICATE, PostState.UNLISTED)
    rows = models.Post.objects.filter(state__in=states).exclude(source__member=None)
    for slug, story, uid, published, first_seen, rank, state in rows.values_list(
        "source__member__slug", "story", "uid", "published", "first_seen", "rank", "state"
    ):
        listed = state != PostState.UNLISTED
        found[slug].append(Writing(story or uid, published, first_seen, rank < 0, listed))
    return found


def rule(weeks: Mapping[str, Iterable[date]], **ruling: datetime | bool) -> None:
    """Set these fields for these weeks of each member, who is given by slug."""
    with writing():
        ids = dict(models.Member.objects.values_list("slug", "id"))
        models.Week.objects.bulk_create(
            [
                models.Week(member_id=ids[slug], start=week, **ruling)
                for slug in weeks
                for week in weeks[slug]
            ],
            update_conflicts=True,
            unique_fields=["member", "start"],
            update_fields=list(ruling),
        )
