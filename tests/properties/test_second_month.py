"""Random histories of a site's second month keep the twelve invariants of docs/architecture.md.

The numbers in the names and comments are theirs. HISTORIES=200 plays more than the usual few.
"""

import os
import shutil
import tomllib
from dataclasses import dataclass, field
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from feedloom.domain.digests import digest

from support.community import COMMUNITY
from support.feeds import item, prose, rss
from support.hosts import Reply
from support.outcomes import EVERYTHING
from support.sites import Lines, eventually

pytestmark = pytest.mark.slow

BLOGS = range(3)
IN_A_FEED = 4
WITHDRAWN = "I was wrong, and have taken this down..."
SETTINGS = EVERYTHING | {
    "community": COMMUNITY,
    "fetch": {"interval": "1ms"},
    "site": {"search": False},
}

blogs = st.sampled_from(BLOGS)
picks = st.integers(0, 20)
drivers = st.sampled_from(["sync", "run", "agg", "serve", "backfill", "import", "update", "worker"])


@dataclass
class Article:
    title: str
    text: str
    day: int
    original_on: int | None = None


@dataclass
class Blog:
    """It answers at every address that it has had, with the links and GUIDs of the latest."""

    number: int
    host: object
    addresses: list[str] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)
    gives_summaries: bool = False
    stand_in: Reply | None = None

    @property
    def title(self):
        return f"Blog {self.number}"

    def new_address(self):
        self.addresses.append(self.host.serve(f"/{len(self.addresses)}", lambda _: self.reply()))
        return self.addresses[-1]

    def reply(self):
        home = f"https://blog{self.number}.example/{len(self.addresses)}"
        items = (
            item(
                one.title,
                one.day,
                guid=f"{home}/{one.title}",
                link=f"{home}/{one.title}",
                description=" ".join(one.text.split()[: 20 if self.gives_summaries else None]),
            )
            for one in reversed(self.articles[-IN_A_FEED:])
        )
        feed = rss(*items, title=self.title)
        return self.stand_in or Reply(feed, headers={"ETag": f'"{digest(feed)}"'})


class SecondMonth(RuleBasedStateMachine):
    def __init__(self, new_site, new_host):
        super().__init__()
        self.new_site, self.site = new_site, new_site()
        self.blogs = [Blog(number, new_host(f"127.0.0.{number + 2}")) for number in BLOGS]
        self.followed = new_host("127.0.0.9").serve("/", rss(item("Confidential")))
        self.numbers = count(1)
        self.file = {}  # This is what feedloom.toml says: each blog's address and member.
        self.earlier_files, self.backups = [], []
        self.removed, self.hidden = set(), set()
        self.texts = {}  # This is the text that the site must have, by blog and title.
        self.labels = {}
        self.applied = frozenset()  # These are the texts of the file that the database has applied.

    @initialize()
    def start(self):
        for blog in self.blogs:
            for _ in range(3):
                self._write(blog)
        self._save({b.number: (b.new_address(), f"Member {b.number}") for b in self.blogs})
        self.site.run("addfeed", "Private", self.followed)
        self.poll("sync")
        for number in BLOGS:
            self.site.run("excuse", f"Member {number}")
        self.site.run("build")
        (self.site.path / "public/CNAME").write_text("planet.example")

    def teardown(self):
        self.site.close()

    @property
    def listed(self):
        return [self.blogs[number] for number in self.file if number not in self.removed]

    def _write(self, blog):
        number = next(self.numbers)
        blog.articles.append(Article(f"P{number}x", prose(f"w{number}x"), min(number, 27)))
        return blog.articles[-1]

    def _save(self, file):
        returning, self.file = file.keys() - self.file.keys(), file
        self.earlier_files.append(file)
        sources = ({"url": url, "member": member} for url, member in file.values())
        self.site.configure(*sources, **SETTINGS)
        # Putting a blog back undoes `remove`, unless the database knows the file for a stale one.
        if self.site.read("feedloom.toml") not in self.applied:
            self.removed -= returning

    def _member_tables(self):
        """`remove` leaves a table for a member whose only blog it takes."""
        tables = tomllib.loads(self.site.read("feedloom.toml")).get("member", [])
        return {table["name"] for table in tables}

    def _posts(self):
        posts = self.site.json("posts", "--all")
        return {(post["source"], post["title"]): post for post in posts}

    def _until_polled(self, *command):
        """A second request to a blog shows that the first one is stored and judged."""
        asked = [(blog.host, len(blog.host.requests)) for blog in self.listed]
        process = self.site.start(*command)
        Lines(process.stdout), Lines(process.stderr)
        eventually(lambda: all(len(host.requests) >= before + 2 for host, before in asked))
        process.terminate()
        assert process.wait() == 0

    def _drive(self, driver):
        site = self.site
        if driver == "worker" and site.database_url:
            site.run("build")
            self._until_polled("worker")
        elif driver in ("agg", "worker"):
            self._until_polled("agg", "10ms", "--force")
        elif driver == "serve":
            process = site.start("serve", "--port", 0)
            Lines(process.stdout).wait_for("The next run")
            process.terminate()
            assert process.wait() == 0
        elif driver == "backfill":
            site.run("backfill")
        elif driver == "import":
            site.sync()
            for blog in self.listed:
                (saved := site.path.parent / "saved.xml").write_text(blog.reply().body)
                site.run("import", saved, "--source", self.file[blog.number][0])
        elif driver == "update":
            site.run("build")
            site.run("update", "archive")
        else:
            site.run(driver, "--force")

    @rule(driver=drivers)
    def poll(self, driver):
        """Whichever way posts come in (11), all are stored (2, 4, 5), and whole (12)."""
        self._drive(driver)
        for blog in self.listed:
            for one in () if blog.stand_in else blog.articles[-IN_A_FEED:]:
                given = " ".join(one.text.split()[: 20 if blog.gives_summaries else None])
                self.texts.setdefault((blog.title, one.title), given)
        posts, listed = self._posts(), {blog.title for blog in self.listed}
        for blog in self.blogs:
            for one in (a for a in blog.articles if (blog.title, a.title) in self.texts):
                post = posts[blog.title, one.title]
                is_copy = one.original_on is not None and f"Blog {one.original_on}" in listed
                if one.title in self.hidden:
                    assert post["state"] == "hidden"
                elif blog.title not in listed:
                    assert post["state"] == "unlisted"
                else:
                    assert post["state"] == ("duplicate" if is_copy else "shown")
                    assert self.texts[blog.title, one.title] in post["html"]

    @rule(blog=blogs, driver=drivers)
    def publish(self, blog, driver):
        if self.blogs[blog] in self.listed:
            self._write(self.blogs[blog])
            self.poll(driver)

    @precondition(lambda self: len(self.listed) > 1)
    @rule(order=st.permutations([0, 1]), driver=drivers)
    def cross_post(self, order, driver):
        first, second = (self.listed[number] for number in order)
        if not (first.gives_summaries or second.gives_summaries):
            one = self._write(first)
            second.articles.append(Article(one.title, one.text, one.day + 1, first.number))
            self.poll(driver)

    def _own_article(self, blog, pick):
        titles = [one.title for other in self.blogs for one in other.articles]
        own = [one for one in blog.articles[-IN_A_FEED:] if titles.count(one.title) == 1]
        return own[pick % len(own)] if own and blog in self.listed else None

    @rule(blog=blogs, pick=picks, driver=drivers)
    def cut_a_post(self, blog, pick, driver):
        one = self._own_article(blog := self.blogs[blog], pick)
        if one and not blog.gives_summaries:
            one.text = self.texts[blog.title, one.title] = WITHDRAWN
            self.poll(driver)

    @rule(blog=blogs, driver=drivers)
    def turn_to_summaries(self, blog, driver):
        if self.blogs[blog] in self.listed:
            self.blogs[blog].gives_summaries = True
            self.poll(driver)

    @precondition(lambda self: len(self.listed) > 1)
    @rule(driver=st.sampled_from(["sync", "run", "agg", "serve", "update"]))
    def go_down(self, driver):
        down, other = self.listed[:2]
        down.stand_in = Reply(status=500)
        self._write(other)
        self.poll(driver)
        down.stand_in = None
        self.poll("sync")

    @rule(blog=blogs, driver=drivers.filter(lambda driver: driver != "update"))
    def be_taken_over(self, blog, driver):
        if (blog := self.blogs[blog]) in self.listed:
            self.poll("sync")
            spam = f"Casino {next(self.numbers)}"
            blog.stand_in = Reply(rss(item(spam), title="Casino"))
            self._drive(driver)
            assert self._posts()[blog.title, spam]["state"] == "held"
            self.site.run("approve", "--reject", blog.title)
            blog.stand_in = None
            self.site.run("approve", blog.title)

    @rule(blog=blogs)
    def rename(self, blog):
        if blog in self.file:
            self._save(self.file | {blog: (self.file[blog][0], f"Name {next(self.numbers)}")})

    @rule(blog=blogs, rename=st.booleans(), driver=drivers.filter(lambda d: d != "update"))
    def move(self, blog, rename, driver):
        if self.blogs[blog] in self.listed:
            name = f"Name {next(self.numbers)}" if rename else self.file[blog][1]
            self._save(self.file | {blog: (self.blogs[blog].new_address(), name)})
            self.poll(driver)

    @rule(pick=picks)
    def revert_the_file(self, pick):
        self._save(self.earlier_files[pick % len(self.earlier_files)])

    @rule(blog=blogs, pick=picks)
    def hide_or_unhide(self, blog, pick):
        if one := self._own_article(self.blogs[blog], pick):
            post = self._posts()[self.blogs[blog].title, one.title]
            self.site.run("unhide" if one.title in self.hidden else "hide", post["id"])
            self.hidden ^= {one.title}
            # The archive keeps no text of a hidden post, so only what its feed gives is certain.
            self.texts.pop((self.blogs[blog].title, one.title), None)

    @rule(blog=blogs)
    def remove_or_add(self, blog):
        if self.blogs[blog] not in self.listed:
            url, member = next(file[blog] for file in reversed(self.earlier_files) if blog in file)
            self.site.run("add", url, "--member", member)
            self.file = self.file | {blog: (url, member)}
            self.removed.discard(blog)
        elif len(self.listed) > 1:
            self.site.run("remove", self.file[blog][0])
            assert self.file[blog][1] in self._member_tables()
            self.file = {number: entry for number, entry in self.file.items() if number != blog}
            self.removed.add(blog)

    @rule()
    def back_up(self):
        self.site.run("backup", path := self.site.path.parent / f"backup{next(self.numbers)}")
        self.backups.append((path, self.file, self.applied))

    @precondition(lambda self: self.backups)
    @rule(pick=picks)
    def restore(self, pick):
        path, file, applied = self.backups[pick % len(self.backups)]
        if file.keys() - self.removed:
            self.site.run("restore", path, "--yes")
            self.file, self.applied = file, applied

    @rule()
    def check_out_afresh(self):
        fresh = self.new_site()
        ignore = shutil.ignore_patterns(".feedloom")
        shutil.copytree(self.site.path, fresh.path, dirs_exist_ok=True, ignore=ignore)
        self.site, self.applied = fresh, frozenset()

    @rule(slip=st.sampled_from(["formerly", "names", "address", "rule"]))
    def test_8_look_at_a_wrong_file(self, slip):
        def everything():
            rows = [self.site.json(command) for command in ("feeds", "members", "week")]
            for row in rows[0]:
                del row["next_fetch_at"]  # For a source that is due, it is the present time.
            return rows, self._posts(), self.site.files("public", "markdown", "archive")

        before, right = everything(), self.site.read("feedloom.toml")
        url, member = self.file[self.listed[0].number]
        others = [address for address, _ in self.file.values() if address != url]
        wrong = {
            "formerly": {"url": url, "member": member, "formerly": others},
            "names": {"url": url, "member": "Mistyped"},
            "address": {"url": f"{url}/typo", "member": member},
            "rule": {"url": url, "exclude": [{"rule": "title", "value": "P"}]},
        }
        self.site.configure(wrong[slip], **SETTINGS)
        for command in ("feeds", "posts", "week", "browse", "search w1x0", "build --dry-run"):
            self.site.run(*command.split())
        self.site.settings_file.write_text(right)
        self.site.run("build")
        assert everything() == before

    @rule()
    def test_1_and_7_run_again_and_build_clean(self):
        self.poll("run")
        before = self._posts(), self.site.files("public", "markdown", "archive")
        self.site.run("run", "--force")
        assert (self._posts(), self.site.files("public", "markdown", "archive")) == before
        for folder in ("public", "markdown"):
            shutil.rmtree(self.site.path / folder)
        self.site.run("build")
        (self.site.path / "public/CNAME").write_text("planet.example")
        assert self.site.files("public", "markdown", "archive") == before[1]

    @invariant()
    def test_3_4_6_7_9_and_10_hold_after_a_build(self):
        self.site.run("build")
        self.applied |= {self.site.read("feedloom.toml")}
        posts = self._posts()
        for key, post in posts.items():
            label = (post["id"], post["slug"], post["published"])
            if key[1].startswith("P"):
                assert self.labels.setdefault(key[0] + post["slug"], label) == label
            assert (post["state"] == "shown") == (post["reason"] is None)
        stored = {(post["id"], post["slug"], post["published"]) for post in posts.values()}
        assert set(self.labels.values()) <= stored

        public = b"".join(self.site.files().values()).decode()
        archive = b"".join(self.site.files("archive").values()).decode()
        for secret in ("Confidential", "Casino", *self.hidden):
            assert f"{secret}<" not in public and f'"{secret}' not in public + archive
        for number in self.removed:
            assert self.blogs[number].title not in public
        assert self.site.read("public/CNAME") == "planet.example"

        members = {row["name"]: row["slug"] for row in self.site.json("members")}
        numbers = {name: n for file in self.earlier_files for n, (_, name) in file.items()}
        names = {name for _, name in self.file.values()} | self._member_tables()
        assert members == {name: f"member-{numbers[name]}" for name in names}
        assert {row["state"] for row in self.site.json("week")["members"]} == {"excused"}


def test_any_history_keeps_the_invariants(new_site, new_host):
    run_state_machine_as_test(
        lambda: SecondMonth(new_site, new_host),
        settings=settings(
            max_examples=int(os.environ.get("HISTORIES", 6)),
            stateful_step_count=14,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],  # Each step takes a second, so shrinking would take hours.
        ),
    )
