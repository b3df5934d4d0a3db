from django.db import migrations, models

_REPLACED = {
    "week": "excused decided_at",
    "post": "hidden by_author apart decided_at",
    "source": "given_name collections ever_listed added_by submitted decided_at hold error_text",
    "readmark": "profile",
}


class Migration(migrations.Migration):
    dependencies = [("store", "0004_format_2_rows")]

    operations = [
        *(
            migrations.RemoveField(model, field)
            for model, fields in _REPLACED.items()
            for field in fields.split()
        ),
        migrations.DeleteModel("Follow"),
        migrations.DeleteModel("Profile"),
        migrations.DeleteModel("Erasure"),
        migrations.AlterField("week", "missed_at", models.DateTimeField()),
        migrations.AlterField(
            "readmark", "reader", models.ForeignKey("store.member", models.CASCADE)
        ),
        migrations.AddConstraint(
            "readmark", models.UniqueConstraint(fields=("reader", "post"), name="read_once")
        ),
        migrations.AddIndex("post", models.Index(fields=["uid"], name="post_uid")),
        migrations.AddIndex(
            "post",
            models.Index(
                fields=["state"], condition=models.Q(built_at__isnull=True), name="post_unbuilt"
            ),
        ),
        migrations.AddField("invitation", "note", models.TextField(default="")),
        migrations.AddField("member", "mail_trouble", models.JSONField(null=True)),
    ]
