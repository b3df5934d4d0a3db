"""The pages for submitting, editing and removing a blog."""

from threading import BoundedSemaphore

import msgspec
from allauth.core import ratelimit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.people import Person, Preview
from feedloom.services.community import submissions
from feedloom.services.community.departures import remove_blog
from feedloom.services.community.permissions import may_manage_blog
from feedloom.services.sources.lookup import sources_with_ids
from feedloom.web.forms import AddressForm, CategoriesForm, sentence
from feedloom.web.views.access import for_accounts, found

# The session keeps the preview, so that what is submitted is what was checked.
_PREVIEW = "preview"
_LOOK_UPS = BoundedSemaphore(4)  # Slow blogs must leave some threads to serve the site.


@for_accounts
def add(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    form = AddressForm(request.POST or None)
    if form.is_valid():
        try:
            preview = _look_up(request, site, who, form.cleaned_data["address"])
        except FeedloomError as error:
            form.add_error("address", sentence(error))
        else:
            request.session[_PREVIEW] = msgspec.to_builtins(preview)
            return redirect("submit_blog")
    return render(request, "feedloom/add_blog.html", {"form": form})


def _look_up(request: HttpRequest, site: Site, who: Person, address: str) -> Preview:
    if not (ratelimit.consume(request, action="look_up") and _LOOK_UPS.acquire(blocking=False)):
        raise FeedloomError("too many blogs are being looked up; try again in a few minutes")
    try:
        return submissions.look_up(site, who, address)
    finally:
        _LOOK_UPS.release()


@for_accounts
def submit(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    if _PREVIEW not in request.session:
        return redirect("add_blog")
    preview = msgspec.convert(request.session[_PREVIEW], Preview)
    form = CategoriesForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "feedloom/submit_blog.html", {"form": form, "preview": preview})
    if request.POST.get("feed") != preview.fetch_url:  # Another tab has looked up another blog.
        return redirect("submit_blog")
    submissions.submit(site, who, preview, form.cleaned_data["categories"])
    del request.session[_PREVIEW]
    messages.success(request, "Your blog is submitted. It appears once an organiser approves it.")
    return redirect("home")


@require_POST
@for_accounts
def withdraw(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    submissions.withdraw(found(one for one in submissions.submissions_of(who) if one.id == number))
    return redirect("home")


@for_accounts
def blog(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    source = found(one for one in sources_with_ids(number) if may_manage_blog(who, one))
    form = CategoriesForm(request.POST or None, initial={"categories": source.collections})
    if "remove" in request.POST:
        remove_blog(site, who, source)
        messages.success(request, f"{source.name} is removed, and its posts are off the site.")
    elif form.is_valid():
        submissions.categorise(site, source, form.cleaned_data["categories"])
        messages.success(request, "The categories are saved.")
    else:
        return render(request, "feedloom/blog.html", {"source": source, "form": form})
    return redirect("home" if source.member_id == who.id else "queue")


urlpatterns = [
    path("blogs/add/", add, name="add_blog"),
    path("blogs/submit/", submit, name="submit_blog"),
    path("blogs/<int:number>/", blog, name="blog"),
    path("submissions/<int:number>/withdraw/", withdraw, name="withdraw"),
]
