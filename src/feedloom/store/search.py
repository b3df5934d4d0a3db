"""Full-text search: FTS5 on SQLite, a tsvector on PostgreSQL.

Indexing would double the time of a sync, so the index is caught up when it is needed. It keeps no
text, and FTS5 cannot take out a row without its text. So an edited post gets a new row, and the
index is made anew once most rows are stale.
"""

from collections.abc import Sequence

from django.db import connection

from feedloom.domain.html_text import plain_text
from feedloom.domain.searching import Term, index_words
from feedloom.store import bulk, models
from feedloom.store.database import is_postgres, writing

_POSTS_AT_ONCE = 250
_MOST_CHARACTERS = 200_000  # a tsvector holds a megabyte

_INSERT = {
    "sqlite": "INSERT INTO post_words (rowid, title, text) VALUES (%s, %s, %s)",
    "postgresql": """INSERT INTO post_words
        VALUES (%s, setweight(to_tsvector('simple', %s), 'A') || to_tsvector('simple', %s))""",
}
_FIND = {
    "sqlite": """SELECT post.id FROM post_words
        CROSS JOIN store_post post ON post.search_row = post_words.rowid
        WHERE post_words MATCH %s ORDER BY bm25(post_words, 10, 1), post.rank DESC""",
    "postgresql": """SELECT post.id FROM to_tsquery('simple', %s) query, post_words
        JOIN store_post post ON post.search_row = post_words.rowid
        WHERE vector @@ query ORDER BY ts_rank(vector, query, 1) DESC, post.rank DESC""",
}


def count_unindexed() -> int:
    return models.Post.objects.filter(search_row=None).count()


def index_some() -> int:
    """Returns how many posts were indexed; 0 once there are none left."""
    if not models.Post.objects.filter(search_row=None).exists():
        return 0
    with writing(), connection.cursor() as cursor:
        cursor.execute("SELECT rowid FROM post_words ORDER BY rowid DESC LIMIT 1")
        last = (cursor.fetchone() or [0])[0]
        if last > 2 * models.Post.objects.count():
            clear_index()
            last = 0
        waiting = models.Post.objects.filter(search_row=None)[:_POSTS_AT_ONCE]
        posts = waiting.values_list("id", "title", "author", "tags", "added_tags", "body__html")
        rows, numbers = [], []
        for row, (number, title, author, tags, added, html) in enumerate(posts, start=last + 1):
            text = " ".join((plain_text(html)[:_MOST_CHARACTERS], author, *tags, *added))
            rows.append((row, index_words(title), index_words(text)))
            numbers.append({"id": number, "search_row": row})
        cursor.executemany(_INSERT[connection.vendor], rows)
        bulk.update(models.Post, numbers)
    return len(rows)


def clear_index() -> None:
    with connection.cursor() as cursor:
        if is_postgres():
            cursor.execute("DELETE FROM post_words")
        else:
            cursor.execute("INSERT INTO post_words (post_words) VALUES ('delete-all')")
    models.Post.objects.exclude(search_row=None).update(search_row=None)


def find(terms: Sequence[Term]) -> list[int]:
    """The numbers of the posts that hold every term, best first."""
    if not terms:
        return []
    # The words are letters and digits only, so they need no escaping.
    if is_postgres():
        query = " & ".join(" <-> ".join(t.words) + ":*" * t.prefix for t in terms)
    else:
        query = " ".join('"' + " ".join(t.words) + '"' + "*" * t.prefix for t in terms)
    with connection.cursor() as cursor:
        cursor.execute(_FIND[connection.vendor], [query])
        return [number for (number,) in cursor.fetchall()]
