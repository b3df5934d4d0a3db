"""Why a post is not shown, and why a blog is held."""

VERDICTS = {
    "hidden": "whoever runs this site hid it",
    "withdrawn": "its author hid it",
    "copy_of_hidden": "it is a copy of “{title}” on {blog}, now hidden",
    "text_lost": "the archive keeps no text of a hidden post, and its feed has not given it again",
    "held": "its blog may have changed hands, so it waits for an organiser",
    "unlisted": "its blog is not on the site's list",
    "merged": "it is merged with “{title}” on {blog}",
    "merged_by_text": "it is merged with “{title}” on {blog}, which has the same text",
    "merged_by_link": "it is merged with “{title}” on {blog}, which has the same link",
    "merged_by_opening": "it is merged with “{title}” on {blog}, which has the same opening",
    "excluded_by_site": 'an exclude rule of the site matches it: {part} "{value}"',
    "excluded_by_source": 'an exclude rule of its source matches it: {part} "{value}"',
    "excluded_by_collection": (
        'an exclude rule of the collection {name} matches it: {part} "{value}"'
    ),
    "not_included_by_site": "no include rule of the site matches it: {rules}",
    "not_included_by_source": "no include rule of its source matches it: {rules}",
    "not_included_by_collection": "no include rule of the collection {name} matches it: {rules}",
    "new_host": "its feed has moved to {host}, and shares no post with before",
    "new_title": "its feed is now called “{title}”, and shares no post with before",
    "changed_hands": "its feed seemed to have changed hands",
    "rejected": "an organiser stopped it, as {why}",
}
