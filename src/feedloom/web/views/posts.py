"""A member's posts, or for an organiser everyone's: why each is shown or not, and changing that."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from feedloom.config.site import Site
from feedloom.domain.accounts import Person
from feedloom.domain.links import parameter
from feedloom.domain.records import Post, PostState
from feedloom.domain.text import one_line
from feedloom.services.ledger import ledger_of
from feedloom.services.posts import decide, find_posts
from feedloom.services.reporting import Reporter
from feedloom.store import posts as stored
from feedloom.web.forms import TagsForm
from feedloom.web.views.access import for_accounts, for_organisers, found

_PAGE = 30


@for_accounts
def own_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    return _list(request, site, who, who.id)


@for_organisers
def all_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    return _list(request, site, who, None)


def _list(request: HttpRequest, site: Site, who: Person, member: int | None) -> HttpResponse:
    page = parameter(request.get_full_path(), "page") or 1
    if link := one_line(request.GET.get("link", "")):
        posts = [p for p in find_posts(site, link) if member in (None, p.source.member_id)]
        posts = [post for post in posts if _may_see(who, post)]
    else:
        posts = stored.posts_by(member, (page - 1) * _PAGE, _PAGE + 1)
    values = {"posts": posts[:_PAGE], "page": page, "more": posts[_PAGE:], "link": link}
    return render(request, "feedloom/posts.html", values | {"everyones": member is None})


def _may_see(who: Person, post: Post) -> bool:
    """What a reader merely follows at the terminal is no organiser's business."""
    return post.source.member_id == who.id or (who.organiser and post.source.listed)


@for_accounts
def post(request: HttpRequest, site: Site, who: Person, name: str) -> HttpResponse:
    post = found(p for p in stored.posts_named(name) if p.id == name and _may_see(who, p))
    actions = _actions(who, post)
    form = TagsForm(request.POST or None, initial={"tags": ", ".join(post.added_tags)})
    if request.method == "POST" and form.is_valid():
        tagging = {"tag": {"added_tags": form.cleaned_data["tags"]}}
        action = request.POST.get("action", "")
        done_already = {"hide": post.hidden, "unhide": not post.hidden, "split": post.apart}
        if decisions := (actions | tagging).get(action):
            decide(site, Reporter(), [post], **decisions)
        elif not done_already.get(action):  # as after a double click
            raise PermissionDenied
        messages.success(request, "Done. The site follows in a moment.")
        return redirect("post", name)
    ledger = ledger_of(site, post.source.member_id)
    public = (PostState.SHOWN, PostState.DUPLICATE)
    copies = [p for p in stored.story_of(post) if p.state in public or _may_see(who, p)]
    values = {
        "post": post,
        "form": form,
        "actions": actions,
        "copies": [copy for copy in copies if copy.id != post.id],
        "in_ledger": bool(ledger),
        "week": ledger and ledger.week_of_story(post.story_id),
    }
    return render(request, "feedloom/post.html", values)


def _actions(who: Person, post: Post) -> dict[str, dict[str, object]]:
    """Each of author and organiser undoes only their own hiding."""
    own = post.source.member_id == who.id
    actions: dict[str, dict[str, object]] = {}
    if not post.hidden or (post.by_author and not own):
        actions["hide"] = {"hidden": True, "by_author": own}
    if post.state is PostState.HIDDEN and (own if post.by_author else who.organiser):
        actions["unhide"] = {"hidden": None if post.by_author else False, "by_author": False}
    if who.organiser and (post.story or post.apart):
        actions["merge" if post.apart else "split"] = {"apart": not post.apart}
    return actions
