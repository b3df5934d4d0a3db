"""The HTML of posts, which is decluttered, then rewritten, and sanitised last."""
