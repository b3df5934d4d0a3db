"""A member's posts, or for an organiser everyone's: why each is shown or not, and changing that."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from feedloom.config.site import Site
from feedloom.domain.links import parameter
from feedloom.domain.people import Person
from feedloom.domain.records import PostState
from feedloom.domain.text import one_line
from feedloom.services.community.ledger import ledger_of
from feedloom.services.community.permissions import may_see_post, post_actions
from feedloom.services.posts.decide import act, tag
from feedloom.services.posts.lookup import find_posts, posts_by, posts_named, story_of
from feedloom.web.forms import TagsForm
from feedloom.web.views.access import for_accounts, for_organisers, found

_PAGE = 30


@for_accounts
def own_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    return _list(request, site, who, who.id)


@for_organisers
def all_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    return _list(request, site, who, None)


def _list(request: HttpRequest, site: Site, who: Person, person_id: int | None) -> HttpResponse:
    page = parameter(request.get_full_path(), "page") or 1
    if link := one_line(request.GET.get("link", "")):
        posts = [p for p in find_posts(site, link) if person_id in (None, p.source.member_id)]
        posts = [post for post in posts if may_see_post(who, post)]
    else:
        posts = posts_by(person_id, (page - 1) * _PAGE, _PAGE + 1)
    values = {"posts": posts[:_PAGE], "page": page, "more": posts[_PAGE:], "link": link}
    return render(request, "feedloom/posts.html", values | {"everyones": person_id is None})


@for_accounts
def post(request: HttpRequest, site: Site, who: Person, name: str) -> HttpResponse:
    post = found(p for p in posts_named(name) if p.uid == name and may_see_post(who, p))
    form = TagsForm(request.POST or None, initial={"tags": ", ".join(post.added_tags)})
    if request.method == "POST" and form.is_valid():
        if (action := request.POST.get("action", "")) == "tag":
            tag(site, who, post, form.cleaned_data["tags"])
        elif not act(site, who, post, action):
            raise PermissionDenied
        messages.success(request, "Done. The site follows in a moment.")
        return redirect("post", name)
    ledger = ledger_of(site, post.source.member_id)
    public = (PostState.SHOWN, PostState.DUPLICATE)
    copies = [p for p in story_of(post) if p.state in public or may_see_post(who, p)]
    values = {
        "post": post,
        "form": form,
        "actions": post_actions(who, post),
        "copies": [copy for copy in copies if copy.uid != post.uid],
        "in_ledger": bool(ledger),
        "week": ledger and ledger.week_of_story(post.story_id),
    }
    return render(request, "feedloom/post.html", values)


urlpatterns = [
    path("posts/", own_posts, name="posts"),
    path("posts/<slug:name>/", post, name="post"),
    path("organise/posts/", all_posts, name="all_posts"),
]
