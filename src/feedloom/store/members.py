"""Members, their writings, and what is settled about their weeks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, datetime

from feedloom.config.site import Site
from feedloom.domain.accounts import Standing, member_key
from feedloom.domain.ledger import Member, Ruling, Writing
from feedloom.domain.records import PostState
from feedloom.store import markers, models
from feedloom.store.database import writing


def current_members(site: Site) -> list[Member]:
    """Those that the settings name and those who were admitted, by name."""
    bios = {member_key(entry.member): "" for entry in site.entries.values() if entry.member}
    bios |= {member_key(member.name): member.bio for member in site.settings.members}
    rows = [
        r for r in models.Member.objects.all() if r.key in bios or r.standing == Standing.ADMITTED
    ]
    settled = rulings() if rows else {}
    return [
        Member(
            row.name,
            row.slug,
            row.joined,
            bios.get(row.key, "") if row.bio is None else row.bio,
            settled[row.slug],
            row.id,
        )
        for row in sorted(rows, key=lambda row: row.key)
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
    rows = models.Post.objects.exclude(state__in=("", PostState.HIDDEN)).exclude(
        source__member=None
    )
    for slug, story, uid, published, first_seen, rank, state in rows.values_list(
        "source__member__slug", "story", "uid", "published", "first_seen", "rank", "state"
    ):
        listed = state in (PostState.SHOWN, PostState.DUPLICATE)
        found[slug].append(Writing(story or uid, published, first_seen, rank < 0, listed))
    return found


def forget_misses_after(moment: datetime) -> bool:
    """They were settled while the clock was ahead."""
    ahead = models.Week.objects.filter(missed_at__gt=moment)
    if found := ahead.exists():
        with writing():
            ahead.update(missed_at=None)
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
        markers.note_decision()
