"""Turns format 1's flags, profiles and follows into decisions, people and subscriptions."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F

from feedloom.domain import format1
from feedloom.domain.decisions import Decision, Role, Topic
from feedloom.domain.reasons import because
from feedloom.domain.records import Keys
from feedloom.domain.secrets import is_private

Table = Callable[[str], Any]
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_REJECTED = "an organiser stopped it"


def convert(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    def table(name: str) -> Any:
        return apps.get_model("store", name).objects.db_manager(editor.connection.alias)

    rows = table("Decision")
    rows.bulk_create((rows.model(**asdict(one)) for one in _decisions(table)), batch_size=500)
    table("Week").filter(missed_at=None).delete()
    table("Member").filter(standing="applicant").update(key=None, slug=None)
    _convert_subscriptions(table, _convert_profiles(table))
    for source in table("Source").exclude(error_text=""):
        if source.error_text.startswith(_REJECTED):
            source.gone, source.failing_since = False, None
        else:
            source.error = asdict(because("other", text=source.error_text))
        source.save()
    # A token in a feed's path is now a secret, and is blanked when the feed is next parsed.
    private = [source.id for source in table("Source").only("url") if is_private(source.url)]
    table("Source").filter(id__in=private).update(etag="", last_modified="", body_digest="")
    # The copy that was seen first had the place that the one built first has now.
    table("Post").exclude(uid="").update(built_at=F("first_seen"), pending=True)
    table("Marker").filter(
        name__in=("settings", "past settings", "kind of site", "decisions")
    ).delete()
    if editor.connection.vendor == "postgresql":
        # It refuses to alter a table that has checks outstanding in the same transaction.
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


def _decisions(table: Table) -> Iterator[Decision]:
    for name, at in table("Erasure").values_list("name", "at"):
        yield format1.erasure(name, at)
    for week in table("Week").exclude(decided_at=None).select_related("member"):
        yield format1.excuse(week.member.slug, week.start, week.excused, week.decided_at)
    for post in table("Post").exclude(decided_at=None).exclude(uid="").select_related("source"):
        keys = Keys(post.guid_key, post.link_key, post.title_key, post.date_key, post.text_key)
        flags = format1.PostFlags(
            post.hidden, post.by_author, post.apart, post.added_tags, post.decided_at
        )
        source_keys = (post.source.key, *post.source.former_keys)
        yield from format1.post_decisions(post.uid, keys, source_keys, flags)
    now = datetime.now(UTC)
    for source in table("Source").all():
        key, former = source.key, tuple(source.former_keys)
        if source.submitted and source.decided_at:
            yield format1.removal((key, *former), source.listed, source.decided_at)
        if source.hold:
            why = format1.hold_reason(source.hold)
            yield Decision(Topic.HELD, key, True, Role.FEEDLOOM, now, former, why)
        if source.error_text.startswith(_REJECTED):
            yield Decision(Topic.REJECTED, key, True, Role.ORGANISER, source.failing_since, former)


def _convert_profiles(table: Table) -> dict[int, int]:
    """Return the id of the person that each profile has become, by the profile's id."""
    readers = {}
    for profile in table("Profile").order_by("id"):
        reader = table("Member").create(
            name=profile.name,
            profile=profile.key,
            standing="reader",
            joined=datetime.now(UTC).date(),
        )
        table("ReadMark").filter(profile=profile).update(reader=reader)
        readers[profile.id] = reader.id
    return readers


def _convert_subscriptions(table: Table, readers: dict[int, int]) -> None:
    rows: list[Any] = []
    for source in table("Source").order_by("id"):
        follows = table("Follow").filter(source=source).select_related("profile").order_by("id")
        wanted = [
            {"kind": "reader", "reader_id": readers[follow.profile_id], "active": follow.active}
            | {"folders": follow.collections}
            for follow in sorted(follows, key=lambda follow: follow.profile.name != source.added_by)
        ]
        if source.ever_listed:
            kind = "member" if source.submitted else "settings"
            active = source.listed or source.submitted
            # A source's first subscription is that of whoever added it.
            place = 1 if source.added_by else 0
            wanted.insert(place, {"kind": kind, "active": active, "folders": source.collections})
        about = {
            "source": source,
            "name": source.given_name,
            "changed_at": source.decided_at or _LONG_AGO,
        }
        rows += (table("Subscription").model(**about, **one) for one in wanted)
    table("Subscription").bulk_create(rows, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("store", "0003_format_2_tables")]
    operations = [migrations.RunPython(convert)]
