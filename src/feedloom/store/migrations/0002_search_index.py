from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_STATEMENTS = {
    "sqlite": [
        "CREATE VIRTUAL TABLE post_words USING fts5(title, text, content='', tokenize=ascii)",
        # Few, large segments, seldom merged: merging is much of what indexing costs.
        "INSERT INTO post_words (post_words, rank) VALUES ('hashsize', 16000000)",
        "INSERT INTO post_words (post_words, rank) VALUES ('automerge', 32)",
        "INSERT INTO post_words (post_words, rank) VALUES ('crisismerge', 64)",
    ],
    "postgresql": [
        "CREATE TABLE post_words (rowid bigint PRIMARY KEY, vector tsvector NOT NULL)",
        "CREATE INDEX post_words_vector ON post_words USING gin (vector)",
    ],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in _STATEMENTS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
