"""All that a run leaves behind, in a form that two runs can be compared by."""

import json

EVERYTHING = {"outputs": ["site", "markdown", "archive"]}


def outcome(site):
    posts = site.json("posts", "--all")
    if not site.database_url:
        assert site.sql("PRAGMA integrity_check") == [("ok",)]
    archive = site.files("archive")
    assert not [name for name in archive if "draft" in name]
    data = (json.loads(text)["timeline"] for name, text in archive.items() if "/data/" in name)
    lines = (line for n, text in archive.items() if n.endswith("l") for line in text.splitlines())
    return {
        "posts": posts,
        "items": sorted((item for items in data for item in items), key=lambda item: item["id"]),
        "state": sorted((post["slug"], str(post["content"])) for post in map(json.loads, lines)),
        **site.files("public", "markdown"),
    }
