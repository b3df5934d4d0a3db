"""The tables. The fields that they share with `domain.records` are explained there."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import models
from django.db.models import Q


class Member(AbstractBaseUser):
    """A person who blogs. Members are Django's user model, which cannot be swapped in later."""

    USERNAME_FIELD = "slug"

    key = models.TextField(unique=True)
    slug = models.TextField(unique=True)
    name = models.TextField()
    joined = models.DateField()
    standing = models.TextField(default="")
    bio = models.TextField(null=True)
    email = models.EmailField(default="")
    organiser = models.BooleanField(default=False)
    reminders = models.BooleanField(default=True)
    reminded_for = models.DateField(null=True)  # a week

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    digest = models.TextField(primary_key=True)  # of its token
    member = models.ForeignKey(Member, models.CASCADE, null=True)
    organiser = models.BooleanField()
    until = models.DateTimeField()


class Submission(models.Model):
    member = models.ForeignKey(Member, models.CASCADE)
    preview = models.JSONField()
    collections = models.JSONField()
    submitted_at = models.DateTimeField()
    rejected = models.BooleanField(default=False)
    note = models.TextField(default="")


class Erasure(models.Model):
    name = models.TextField(primary_key=True)
    at = models.DateTimeField()


class Week(models.Model):
    """A member's week that was settled as missed, or excused."""

    member = models.ForeignKey(Member, models.CASCADE)
    start = models.DateField()
    missed_at = models.DateTimeField(null=True)
    excused = models.BooleanField(default=False)
    decided_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "start"], name="week_once")]


class Source(models.Model):
    key = models.TextField(unique=True)
    former_keys = models.JSONField(default=list)
    url = models.TextField()
    slug = models.TextField(default="")
    given_name = models.TextField(default="")
    member = models.ForeignKey(Member, models.PROTECT, null=True)
    collections = models.JSONField(default=list)
    listed = models.BooleanField(default=False)
    ever_listed = models.BooleanField(default=False)
    added_by = models.TextField(default="")  # the reader who brought it
    submitted = models.BooleanField(default=False)
    decided_at = models.DateTimeField(null=True)  # when it was last listed or unlisted, if so
    hold = models.TextField(default="")
    policy = models.TextField(default="")  # a digest of the settings that judge its posts
    last_fetched_at = models.DateTimeField(null=True)
    claimed_until = models.DateTimeField(null=True)

    title = models.TextField(default="")
    home_url = models.TextField(default="")
    description = models.TextField(default="")
    author = models.TextField(default="")
    language = models.TextField(default="")
    platform = models.TextField(default="")
    backfill_url = models.TextField(default="")  # where an unfinished backfill goes on

    fetch_url = models.TextField(default="")
    served_from = models.TextField(default="")
    etag = models.TextField(default="")
    last_modified = models.TextField(default="")
    body_digest = models.TextField(default="")
    ttl_seconds = models.IntegerField(default=0)
    max_age_seconds = models.IntegerField(default=0)
    checked_at = models.DateTimeField(null=True)
    covered_since = models.DateTimeField(null=True)
    first_read_at = models.DateTimeField(null=True)
    read_at = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)
    not_found = models.IntegerField(default=0)
    gone = models.BooleanField(default=False)
    failing_since = models.DateTimeField(null=True)
    error = models.TextField(default="")
    conditions = models.TextField(default="")


class Post(models.Model):
    source = models.ForeignKey(Source, models.PROTECT)

    # Set when the post arrives, for good.
    published = models.DateTimeField()
    first_seen = models.DateTimeField()
    dated = models.BooleanField()
    backlog = models.BooleanField()  # it was there before its source was first read
    rank = models.BigIntegerField(db_index=True)

    # As the feed last gave it.
    title = models.TextField()
    url = models.TextField()
    canonical_url = models.TextField()
    author = models.TextField()
    tags = models.JSONField()
    language = models.TextField()
    image = models.TextField()
    enclosures = models.JSONField()
    excerpt = models.TextField()
    words = models.IntegerField()
    in_summary = models.BooleanField()
    teaser = models.BooleanField()
    paid = models.BooleanField()
    revision = models.TextField()  # empty for a hidden post that came from the archive
    updated = models.DateTimeField()

    # For identity within its source, and for finding copies across sources.
    digest = models.TextField()
    guid_key = models.TextField()
    link_key = models.TextField()
    title_key = models.TextField()
    date_key = models.TextField()
    text_key = models.TextField()
    former_guids = models.JSONField()
    former_links = models.JSONField()
    title_hash = models.TextField()
    stem_hash = models.TextField(null=True)

    # Set by curation. No reader sees a post before it has a slug.
    pending = models.BooleanField(default=True)
    uid = models.TextField(default="")
    slug = models.TextField(null=True)
    story = models.TextField(null=True)
    state = models.TextField(default="")
    reason = models.TextField(default="")
    collections = models.JSONField(default=list)

    hidden = models.BooleanField(null=True)  # by `hide` or `unhide`; null if by neither
    by_author = models.BooleanField(default=False)  # hidden by its member, who may undo that
    apart = models.BooleanField(default=False)  # never merged
    added_tags = models.JSONField(default=list)  # by its member
    decided_at = models.DateTimeField(null=True)  # the last change to those four
    held = models.BooleanField(default=False)
    ever_listed = models.BooleanField(default=False)
    page_tried = models.BooleanField(default=False)  # for its full text
    archived = models.BooleanField(default=False)
    search_row = models.BigIntegerField(null=True)  # null until its current text is indexed

    class Meta:
        # db_index and unique would each add a second index on PostgreSQL, for LIKE.
        constraints = [models.UniqueConstraint(fields=["slug"], name="post_slug")]
        indexes = [
            models.Index(fields=["title_hash"], name="post_title"),
            models.Index(
                fields=["stem_hash"], condition=Q(stem_hash__isnull=False), name="post_stem"
            ),
            models.Index(fields=["story"], condition=Q(story__isnull=False), name="post_story"),
            models.Index(fields=["search_row"], name="post_search_row"),
            models.Index(fields=["published"], condition=Q(pending=True), name="post_pending"),
        ]


class Body(models.Model):
    """Apart from the post, so that listing and judging posts never move their HTML."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True)
    html = models.TextField()


class Profile(models.Model):
    """A reader at this site's terminal. The default profile has the empty name."""

    key = models.TextField(unique=True)
    name = models.TextField()


class Follow(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE)
    source = models.ForeignKey(Source, models.CASCADE)
    active = models.BooleanField(default=True)  # false where the default profile opts out
    collections = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "source"], name="follow_once")]


class ReadMark(models.Model):
    profile = models.ForeignKey(Profile, models.CASCADE)
    post = models.ForeignKey(Post, models.CASCADE)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["profile", "post"], name="read_once")]


class Pause(models.Model):
    """A host's Retry-After."""

    host = models.TextField(primary_key=True)
    until = models.DateTimeField()


class Marker(models.Model):
    """What the database was last brought into step with."""

    name = models.TextField(primary_key=True)
    value = models.TextField()
