"""Bringing a blog, and taking it away."""

from threading import BoundedSemaphore

import msgspec
from allauth.core import ratelimit
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from feedloom.config.site import Site
from feedloom.domain.accounts import Person, Preview
from feedloom.domain.errors import FeedloomError
from feedloom.services import submissions
from feedloom.services.reporting import Reporter
from feedloom.services.subscribe import unlist
from feedloom.store import submissions as stored
from feedloom.store.sources import all_sources
from feedloom.web.forms import AddressForm, CategoriesForm, sentence
from feedloom.web.notices import tell_organisers
from feedloom.web.views.access import for_accounts, found

_PREVIEW = "preview"  # in the session, so that what is submitted is what was checked
_LOOK_UPS = BoundedSemaphore(4)  # slow blogs must leave threads to serve the site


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
    if request.POST.get("feed") != preview.fetch_url:  # another tab has looked up another
        return redirect("submit_blog")
    submissions.submit(site, who, preview, form.cleaned_data["categories"])
    del request.session[_PREVIEW]
    tell_organisers(site)
    messages.success(request, "Your blog is submitted. It appears once an organiser approves it.")
    return redirect("home")


@require_POST
@for_accounts
def withdraw(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    stored.drop(found(one for one in stored.submissions(who.id) if one.id == number))
    return redirect("home")


@for_accounts
def blog(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    sources = (s for s in all_sources() if s.id == number and (s.listed or s.member_id))
    source = found(one for one in sources if who.organiser or one.member_id == who.id)
    form = CategoriesForm(request.POST or None, initial={"categories": source.collections})
    if "remove" in request.POST:
        unlist(site, Reporter(), [source])
        messages.success(request, f"{source.name} is removed, and its posts are off the site.")
    elif form.is_valid():
        submissions.categorise(source, form.cleaned_data["categories"])
        messages.success(request, "The categories are saved.")
    else:
        return render(request, "feedloom/blog.html", {"source": source, "form": form})
    return redirect("home" if source.member_id == who.id else "queue")
