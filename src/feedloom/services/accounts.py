"""A person's own account: coming, their profile, and going."""

import io
import zipfile
from datetime import UTC, datetime, timedelta

import msgspec

from feedloom.config.editor import drop_member
from feedloom.config.site import Site
from feedloom.domain.accounts import Invitation, Person, Standing, look_of, member_key
from feedloom.domain.errors import FeedloomError
from feedloom.domain.records import Source
from feedloom.domain.weeks import weeks_between
from feedloom.publish.markdown.documents import document, whole_html
from feedloom.publish.markdown.flavors import FLAVORS
from feedloom.services.ledger import find_member, ledger_of
from feedloom.services.opening import refresh
from feedloom.services.reporting import Reporter
from feedloom.services.subscribe import unlist
from feedloom.store import accounts as stored
from feedloom.store import erasing
from feedloom.store.database import writing
from feedloom.store.posts import posts_by, with_html
from feedloom.store.sources import all_sources

INVITATION_LIFE = timedelta(days=14)


def invite(site: Site, member: Person | None = None, organiser: bool = False) -> str:
    """Returns the path of a link that makes one account."""
    if not (member or organiser) and site.settings.community.signup == "closed":
        raise FeedloomError('sign-up is closed; put `signup = "invite"` under [community] first')
    token = stored.invite(member, organiser, datetime.now(UTC) + INVITATION_LIFE)
    return f"accounts/invite/{token}/"


def member_named(site: Site, name: str) -> Person | None:
    """A former member too; and by their e-mail address, anyone with an account."""
    for one in stored.people():
        names = (one.email, one.standing is not Standing.APPLICANT and member_key(one.name))
        if member_key(name) in filter(None, names):
            return one
    return stored.person(find_member(site, name).id)


def invitation(site: Site, token: str) -> Invitation | None:
    """None unless it can be used now."""
    found = stored.invitation(token) if token else None
    closed = site.settings.community.signup == "closed"
    return found if found and (found.member or found.organiser or not closed) else None


def check_name(name: str, who: Person | None = None) -> None:
    """A former member's name is taken too: their posts may come back."""
    if not look_of(name):
        raise FeedloomError("a name needs a letter or a digit")
    for other in stored.people():
        holds_it = other.standing is not Standing.APPLICANT and not (who and other.id == who.id)
        if holds_it and look_of(other.name) == look_of(name):
            raise FeedloomError(f"there is a member called {other.name} already")


def is_named_in_settings(site: Site, who: Person) -> bool:
    names = (*(m.name for m in site.settings.members), *(e.member for e in site.entries.values()))
    return who.standing is not Standing.APPLICANT and member_key(who.name) in map(member_key, names)


def edit_profile(who: Person, name: str, bio: str, reminders: bool) -> None:
    with writing():
        if name != who.name:
            check_name(name, who)
        stored.edit_profile(who, name, bio, reminders)


def blogs_of(who: Person) -> list[Source]:
    return [source for source in all_sources() if source.member_id == who.id]


def export(site: Site, who: Person) -> bytes:
    """A zip file of all that is kept about them, with each post as Markdown too."""
    ledger = ledger_of(site, who.id)
    weeks = weeks_between(ledger.first_week, ledger.this_week) if ledger else ()
    posts = []
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as bundle:
        for post, html in with_html(posts_by(who.id)):
            text = document(FLAVORS["plain"], post, whole_html(post, html), {}, site.settings.zone)
            bundle.writestr(f"posts/{post.slug}.md", text)
            names = ("title", "url", "published", "tags", "state")
            posts.append({name: getattr(post, name) for name in names} | {"html": html})
        account = {
            "name": who.name,
            "email": who.email,
            "bio": ledger.member.bio if ledger else who.bio,
            "joined": who.joined,
            "blogs": [source.shown_url for source in blogs_of(who)],
            "weeks": {week: ledger.state(week) for week in weeks if ledger},
            "posts": posts,
        }
        bundle.writestr("account.json", msgspec.json.format(msgspec.json.encode(account)))
    return data.getvalue()


def leave(site: Site, reporter: Reporter, who: Person) -> None:
    """Erase the account, the blogs and the posts."""
    _take_out_of_settings(site, who)
    refresh(site, reporter)  # the database has a copy of the settings
    erasing.erase_member(who.id, datetime.now(UTC))
    refresh(site, reporter)


def remove_member(site: Site, reporter: Reporter, who: Person, erase: bool) -> None:
    """By an organiser. Unless `erase`, their posts are only unlisted."""
    if erase or who.standing is Standing.APPLICANT:
        return leave(site, reporter, who)
    _take_out_of_settings(site, who)
    stored.close(who)
    return unlist(refresh(site, reporter), reporter, blogs_of(who))


def _take_out_of_settings(site: Site, who: Person) -> None:
    if is_named_in_settings(site, who):
        drop_member(site, who.name, {source.key for source in blogs_of(who)})
