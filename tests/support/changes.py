"""What happens to a site over time, and ways to see what it then publishes."""

import re
import shutil
import subprocess
import sys

from support.feeds import item, prose, rss
from support.serving import PASSWORD, Visitor
from support.sites import Lines

# This is the limit on whatever is promised "within seconds", with room for a busy machine.
PROMPTLY = 30


def post(title, day=1, home="blog.example", words=60, **fields):
    """An item whose link and GUID follow from `home`, and whose text follows from its title."""
    link = f"https://{home}/{title.lower().replace(' ', '-')}/"
    text = f"<p>{prose(title.lower().replace(' ', ''), words)}</p>"
    return item(title, day, **{"link": link, "guid": link, "description": text} | fields)


def blog(name, *titles, **options):
    """A feed with a post for each title, a day apart and oldest first."""
    options = {"home": f"{name.lower()}.example"} | options
    items = (post(title, day, **options) for day, title in enumerate(titles, 1))
    return rss(*items, title=f"{name}'s blog")


def members_blog(host, name, *titles):
    """Serves a member's blog, and returns its table for the settings."""
    return {"url": host.serve(f"/{name.lower()}", blog(name, *titles)), "member": name}


def edit(site, old, new):
    """Replaces a part of the settings file, as its owner would in an editor."""
    text = site.read("feedloom.toml")
    assert old in text
    site.settings_file.write_text(text.replace(old, new), encoding="utf-8")


def add_typo(site):
    """Makes the settings file unreadable, and returns the function that mends it."""
    with site.settings_file.open("a", encoding="utf-8") as file:
        file.write("\n[[oops")
    return lambda: edit(site, "\n[[oops", "")


def pull(site, origin):
    """Gives a site the files that git would bring from another: the settings and the archive."""
    shutil.copy(origin.settings_file, site.settings_file)
    shutil.rmtree(site.path / "archive", ignore_errors=True)
    shutil.copytree(origin.path / "archive", site.path / "archive")
    return site


def having(word, files):
    """The names of the files that hold a word in any case, apart from feedloom's own dot-files."""
    return sorted(
        name
        for name, data in files.items()
        if "/." not in f"/{name}" and word.lower().encode() in (name.encode() + data).lower()
    )


def published(site, word):
    """The pages, Markdown files and archived items that hold a word."""
    return having(word, site.files("public", "markdown", "archive"))


def says(result, *words):
    """Whether a command printed each of these whole words, on either stream."""
    text = result.stdout + result.stderr
    return all(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for word in words)


def sign_in(server, name):
    visitor = server.visitor()
    page = visitor.post("accounts/login/", login=f"{name.lower()}@example.org", password=PASSWORD)
    assert not page.errors
    return visitor


def hide_on_the_web(visitor, title, posts="accounts/posts/"):
    return visitor.post(visitor.get(posts).link(title), action="hide")


def remove_on_the_web(organiser, name):
    person = organiser.get("accounts/organise/people/").link(name)
    return organiser.post(organiser.get(person).link("Remove them"))


def remove_blog_on_the_web(visitor, name):
    blog_page = visitor.get(visitor.get("accounts/").link(name))
    return visitor.post(blog_page.link("Remove this blog"))


def leave(member):
    member.post("accounts/reauthenticate/", password=PASSWORD)
    assert "erased" in member.post("accounts/leave/").text


def stop(process):
    process.terminate()
    assert process.wait(60) == 0


def visit_by_wsgi(site):
    """Starts a WSGI server, which runs no loop of its own, and returns a visitor to it."""
    command = ["-m", "waitress", "--listen=127.0.0.1:0", "feedloom.web.wsgi:application"]
    process = subprocess.Popen(
        [sys.executable, *command],
        cwd=site.path,
        env=site.env | {"FEEDLOOM_SITE": str(site.path)},
        stderr=subprocess.PIPE,
        text=True,
    )
    site.processes.append(process)
    log = Lines(process.stderr)
    log.wait_for("Serving on")
    return Visitor(log.having("Serving on")[0].split()[-1] + "/")
