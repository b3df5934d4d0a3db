import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                (
                    "last_login",
                    models.DateTimeField(blank=True, null=True, verbose_name="last login"),
                ),
                ("key", models.TextField(unique=True)),
                ("slug", models.TextField(unique=True)),
                ("name", models.TextField()),
                ("joined", models.DateField()),
                ("standing", models.TextField(default="")),
                ("bio", models.TextField(null=True)),
                ("email", models.EmailField(default="", max_length=254)),
                ("organiser", models.BooleanField(default=False)),
                ("reminders", models.BooleanField(default=True)),
                ("reminded_for", models.DateField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("published", models.DateTimeField()),
                ("first_seen", models.DateTimeField()),
                ("dated", models.BooleanField()),
                ("backlog", models.BooleanField()),
                ("rank", models.BigIntegerField(db_index=True)),
                ("title", models.TextField()),
                ("url", models.TextField()),
                ("canonical_url", models.TextField()),
                ("author", models.TextField()),
                ("tags", models.JSONField()),
                ("language", models.TextField()),
                ("image", models.TextField()),
                ("enclosures", models.JSONField()),
                ("excerpt", models.TextField()),
                ("words", models.IntegerField()),
                ("in_summary", models.BooleanField()),
                ("teaser", models.BooleanField()),
                ("paid", models.BooleanField()),
                ("revision", models.TextField()),
                ("updated", models.DateTimeField()),
                ("digest", models.TextField()),
                ("guid_key", models.TextField()),
                ("link_key", models.TextField()),
                ("title_key", models.TextField()),
                ("date_key", models.TextField()),
                ("text_key", models.TextField()),
                ("former_guids", models.JSONField()),
                ("former_links", models.JSONField()),
                ("title_hash", models.TextField()),
                ("stem_hash", models.TextField(null=True)),
                ("pending", models.BooleanField(default=True)),
                ("uid", models.TextField(default="")),
                ("slug", models.TextField(null=True)),
                ("story", models.TextField(null=True)),
                ("state", models.TextField(default="")),
                ("reason", models.TextField(default="")),
                ("collections", models.JSONField(default=list)),
                ("hidden", models.BooleanField(null=True)),
                ("by_author", models.BooleanField(default=False)),
                ("apart", models.BooleanField(default=False)),
                ("added_tags", models.JSONField(default=list)),
                ("decided_at", models.DateTimeField(null=True)),
                ("held", models.BooleanField(default=False)),
                ("ever_listed", models.BooleanField(default=False)),
                ("page_tried", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("search_row", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Marker",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("value", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Pause",
            fields=[
                ("host", models.TextField(primary_key=True, serialize=False)),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(unique=True)),
                ("name", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Body",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="store.post",
                    ),
                ),
                ("html", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("digest", models.TextField(primary_key=True, serialize=False)),
                ("organiser", models.BooleanField()),
                ("until", models.DateTimeField()),
                (
                    "member",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="store.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField(unique=True)),
                ("former_keys", models.JSONField(default=list)),
                ("url", models.TextField()),
                ("slug", models.TextField(default="")),
                ("given_name", models.TextField(default="")),
                ("collections", models.JSONField(default=list)),
                ("listed", models.BooleanField(default=False)),
                ("ever_listed", models.BooleanField(default=False)),
                ("added_by", models.TextField(default="")),
                ("submitted", models.BooleanField(default=False)),
                ("decided_at", models.DateTimeField(null=True)),
                ("hold", models.TextField(default="")),
                ("policy", models.TextField(default="")),
                ("last_fetched_at", models.DateTimeField(null=True)),
                ("claimed_until", models.DateTimeField(null=True)),
                ("title", models.TextField(default="")),
                ("home_url", models.TextField(default="")),
                ("description", models.TextField(default="")),
                ("author", models.TextField(default="")),
                ("language", models.TextField(default="")),
                ("platform", models.TextField(default="")),
                ("backfill_url", models.TextField(default="")),
                ("fetch_url", models.TextField(default="")),
                ("served_from", models.TextField(default="")),
                ("etag", models.TextField(default="")),
                ("last_modified", models.TextField(default="")),
                ("body_digest", models.TextField(default="")),
                ("ttl_seconds", models.IntegerField(default=0)),
                ("max_age_seconds", models.IntegerField(default=0)),
                ("checked_at", models.DateTimeField(null=True)),
                ("covered_since", models.DateTimeField(null=True)),
                ("first_read_at", models.DateTimeField(null=True)),
                ("read_at", models.DateTimeField(null=True)),
                ("failures", models.IntegerField(default=0)),
                ("not_found", models.IntegerField(default=0)),
                ("gone", models.BooleanField(default=False)),
                ("failing_since", models.DateTimeField(null=True)),
                ("error", models.TextField(default="")),
                ("conditions", models.TextField(default="")),
                (
                    "member",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="store.member"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="post",
            name="source",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="store.source"),
        ),
        migrations.CreateModel(
            name="Follow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                ("collections", models.JSONField(default=list)),
                (
                    "profile",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="store.profile"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="store.source"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("preview", models.JSONField()),
                ("collections", models.JSONField()),
                ("submitted_at", models.DateTimeField()),
                ("rejected", models.BooleanField(default=False)),
                ("note", models.TextField(default="")),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="store.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Week",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateField()),
                ("missed_at", models.DateTimeField(null=True)),
                ("excused", models.BooleanField(default=False)),
                ("decided_at", models.DateTimeField(null=True)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="store.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReadMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="store.post"),
                ),
                (
                    "profile",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="store.profile"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("profile", "post"), name="read_once")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["title_hash"], name="post_title"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("stem_hash__isnull", False)),
                fields=["stem_hash"],
                name="post_stem",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("story__isnull", False)), fields=["story"], name="post_story"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["search_row"], name="post_search_row"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("pending", True)), fields=["published"], name="post_pending"
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(fields=("slug",), name="post_slug"),
        ),
        migrations.AddConstraint(
            model_name="follow",
            constraint=models.UniqueConstraint(fields=("profile", "source"), name="follow_once"),
        ),
        migrations.AddConstraint(
            model_name="week",
            constraint=models.UniqueConstraint(fields=("member", "start"), name="week_once"),
        ),
    ]
