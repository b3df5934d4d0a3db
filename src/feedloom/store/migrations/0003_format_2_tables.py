from datetime import UTC, datetime

from django.db import migrations, models

_ID = models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    """Adds what format 2 has. The next migration fills it, and the last drops what it replaces."""

    dependencies = [("store", "0002_search_index")]

    operations = [
        migrations.AddField("member", "former_keys", models.JSONField(default=list)),
        migrations.AddField("member", "profile", models.TextField(null=True, unique=True)),
        migrations.AlterField("member", "key", models.TextField(null=True, unique=True)),
        migrations.AlterField("member", "slug", models.TextField(null=True, unique=True)),
        migrations.AddField(
            "source",
            "next_fetch_at",
            models.DateTimeField(
                db_index=True, default=datetime(1970, 1, 1, tzinfo=UTC), null=True
            ),
        ),
        migrations.RenameField("source", "error", "error_text"),
        migrations.AddField("source", "error", models.JSONField(null=True)),
        migrations.RemoveField("post", "reason"),
        migrations.AddField("post", "reason", models.JSONField(null=True)),
        migrations.AddField("post", "built_at", models.DateTimeField(null=True)),
        migrations.AddField("post", "abridged", models.TextField(default="")),
        migrations.RemoveConstraint("readmark", "read_once"),
        migrations.AddField(
            "readmark", "reader", models.ForeignKey("store.member", models.CASCADE, null=True)
        ),
        migrations.CreateModel(
            "Subscription",
            [
                ("id", _ID.clone()),
                ("source", models.ForeignKey("store.source", models.CASCADE)),
                ("kind", models.TextField()),
                ("reader", models.ForeignKey("store.member", models.CASCADE, null=True)),
                ("name", models.TextField(default="")),
                ("folders", models.JSONField(default=list)),
                ("active", models.BooleanField(default=True)),
                ("changed_at", models.DateTimeField()),
            ],
        ),
        migrations.AddConstraint(
            "subscription",
            models.UniqueConstraint(fields=("reader", "source"), name="followed_once"),
        ),
        migrations.AddConstraint(
            "subscription",
            models.UniqueConstraint(
                fields=("source",), condition=models.Q(reader__isnull=True), name="listed_once"
            ),
        ),
        migrations.CreateModel(
            "Decision",
            [
                ("id", _ID.clone()),
                ("topic", models.TextField()),
                ("subject", models.TextField()),
                ("value", models.JSONField()),
                ("by", models.TextField()),
                ("at", models.DateTimeField()),
                ("aliases", models.JSONField(default=list)),
                ("reason", models.JSONField(null=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("topic", "subject"), name="decided_once")
                ]
            },
        ),
        migrations.CreateModel(
            "Event",
            [
                ("id", _ID.clone()),
                ("at", models.DateTimeField()),
                ("kind", models.TextField()),
                ("subject", models.BigIntegerField(null=True)),
                ("detail", models.TextField(default="")),
            ],
            options={"indexes": [models.Index(fields=["kind", "id"], name="event_kind")]},
        ),
        migrations.CreateModel(
            "Original",
            [
                ("id", _ID.clone()),
                ("post", models.ForeignKey("store.post", models.CASCADE)),
                ("current", models.BooleanField(default=True)),
                ("data", models.BinaryField()),
                ("cleaner", models.IntegerField()),
                ("words", models.IntegerField()),
            ],
        ),
    ]
