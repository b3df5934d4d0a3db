"""Finding posts: a member's own, or for an organiser everyone's, who can hide many at once."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from feedloom.config.site import Site
from feedloom.domain.digests import digest
from feedloom.domain.people import Person
from feedloom.domain.records import Post, PostState
from feedloom.domain.sorting import name_order
from feedloom.domain.text import counted
from feedloom.services.posts.decide import act_on_many, open_to
from feedloom.services.posts.finding import Filters, Found, find, posts_with_uids
from feedloom.web.forms import LineField
from feedloom.web.views.access import for_accounts, for_organisers, go_back, next_page

_PAGE = 30
_NAMED_BEFORE_ASKING = 10


class FiltersForm(forms.Form):
    q = LineField(label="Words or address", max_length=2000, required=False)
    member = forms.IntegerField(min_value=1, required=False)
    blog = forms.IntegerField(min_value=1, required=False)
    state = forms.ChoiceField(choices=[(one.value, one) for one in PostState], required=False)

    def __init__(self, request: HttpRequest) -> None:
        # Bookmarks from the first release call the text `link`.
        super().__init__({"q": request.GET.get("link", "")} | request.GET.dict())

    def filters(self) -> Filters:
        return Filters(*(self.cleaned_data[name] for name in self.fields))

    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}


@for_accounts
def own_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    return _list(request, site, who.id)


@for_organisers
def all_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    return _list(request, site, None)


def _list(request: HttpRequest, site: Site, owner: int | None) -> HttpResponse:
    form = FiltersForm(request)
    values: dict[str, object] = {"form": form, "everyones": owner is None}
    if not form.is_valid():
        return render(request, "feedloom/posts.html", values, status=400)
    filters, chosen = form.filters(), form.chosen()
    found = find(site, owner, filters)
    page = Paginator(found.matches, _PAGE).get_page(request.GET.get("page"))
    here = urlencode(chosen | ({"page": page.number} if page.has_previous() else {}))
    values |= {
        "posts": found.posts((page.number - 1) * _PAGE, page.number * _PAGE),
        "page": page,
        "total": counted(len(found.matches), "post"),
        "any_hidden": any(post.state == PostState.HIDDEN for post in found.matches),
        "chosen": chosen,
        "query": urlencode(chosen),
        "here": f"{request.path}?{here}".removesuffix("?"),
        "menus": _menus(found, filters)[owner is not None :],
    }
    return render(request, "feedloom/posts.html", values)


def _menus(found: Found, filters: Filters) -> list[tuple[str, object, list[tuple[Any, str]]]]:
    """Return each filter's name, its value and its choices, which say how many posts they give."""
    members = {one.member_id: one.member for one in found.sources if one.member_id}
    blogs = {one.id: one.name + ("" if one.listed else ", removed") for one in found.sources}
    states = [(one.value, one.value) for one in PostState]
    return [
        ("member", filters.member, _choices(_by_name(members), found.members, filters.member)),
        ("blog", filters.blog, _choices(_by_name(blogs), found.blogs, filters.blog)),
        ("state", filters.state, _choices(states, found.states, filters.state)),
    ]


def _by_name(names: dict[int, str]) -> list[tuple[int, str]]:
    return sorted(names.items(), key=lambda pair: name_order(pair[1]))


def _choices(
    names: Iterable[tuple[Any, str]], counts: Any, chosen: object
) -> list[tuple[Any, str]]:
    offered = {value: name for value, name in names if counts[value] or value == chosen}
    if chosen:
        offered.setdefault(chosen, "One without posts")
    return [(value, f"{name} ({counts[value]:,})") for value, name in offered.items()]


@for_organisers
def many_posts(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    """Say how many posts would be hidden or shown again, and do it once that is confirmed."""
    action = request.GET.get("ticked") or request.GET.get("all", "")
    form = FiltersForm(request)
    if action not in ("hide", "unhide") or not form.is_valid():
        messages.error(request, "Choose the posts, and what to do with them, from this list.")
        return go_back(request, "all_posts")
    if "ticked" in request.GET:
        picked = posts_with_uids(set(request.GET.getlist("post")))
    else:
        picked = find(site, None, form.filters()).posts()
    if not (posts := open_to(who, picked, action)):
        messages.error(request, _why_nothing(request, picked, action))
        return go_back(request, "all_posts")
    # The answer covers the posts that were counted, and none that has arrived since.
    counted_posts = digest(*sorted(post.uid for post in posts))
    if request.POST.get("counted") == counted_posts:
        messages.success(request, _outcome(act_on_many(site, who, posts, action), action))
        return go_back(request, "all_posts")
    values = {
        "hiding": action == "hide",
        "total": counted(len(posts), "post"),
        "posts": posts[:_NAMED_BEFORE_ASKING],
        "more": len(posts[_NAMED_BEFORE_ASKING:]),
        "blogs": counted(len({post.source.id for post in posts}), "blog"),
        "left_out": len(picked) - len(posts),
        "counted": counted_posts,
        "changed": request.method == "POST",
        "back": next_page(request, "all_posts"),
    }
    return render(request, "feedloom/many_posts.html", values)


def _why_nothing(request: HttpRequest, picked: list[Post], action: str) -> str:
    if not picked:
        return "Tick at least one post first." if "ticked" in request.GET else "No post matches."
    if action == "hide":
        return "Those posts are hidden already."
    return "Those posts are not hidden, or only their authors can show them again."


def _outcome(posts: list[Post], action: str) -> str:
    hidden = sum(post.state is PostState.HIDDEN for post in posts)
    if action == "hide":
        return f"Hid {counted(hidden, 'post')}. The site follows in a moment."
    shown = sum(post.state is PostState.SHOWN for post in posts)
    rest = f" Kept off it for another reason: {len(posts) - shown:,}." * (shown < len(posts))
    return f"Back on the site in a moment: {counted(shown, 'post')}.{rest}"


urlpatterns = [
    path("posts/", own_posts, name="posts"),
    path("organise/posts/", all_posts, name="all_posts"),
    path("organise/posts/many/", many_posts, name="many_posts"),
]
