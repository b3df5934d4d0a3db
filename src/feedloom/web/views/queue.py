"""The moderation queue, where an organiser decides on submissions and holds."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.people import Person, Submission
from feedloom.services.community import moderation
from feedloom.services.notify.mail import people_not_reached
from feedloom.services.reporting import Reporter
from feedloom.web.forms import RejectionForm, sentence
from feedloom.web.views.access import for_organisers


@for_organisers
def queue(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    waiting = moderation.queue()
    titles = {collection.slug: collection.title for collection in site.collections}
    submissions = [
        (one, waiting.caution(one), [titles.get(slug, slug) for slug in one.collections])
        for one in waiting.submissions
    ]
    return render(
        request,
        "feedloom/queue.html",
        {"queue": waiting, "submissions": submissions, "not_reached": people_not_reached(site)},
    )


@require_POST
@for_organisers
def submission(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    return _decide(request, site, [s for s in moderation.queue().submissions if s.id == number])


@require_POST
@for_organisers
def hold(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    return _decide(request, site, [h for h in moderation.queue().holds if h.source.id == number])


def _decide(
    request: HttpRequest, site: Site, matches: list[Submission | moderation.Hold]
) -> HttpResponse:
    form = RejectionForm(request.POST)
    try:
        if not matches:
            raise FeedloomError("that no longer waits: it was decided or withdrawn meanwhile")
        if "approve" in request.POST:
            source = moderation.approve(site, Reporter(), matches[0])
            trouble = f" Its feed failed just now: {source.error}." if source.error else ""
            messages.success(request, f"Approved {source.name}.{trouble}")
        elif "reject" in request.POST and form.is_valid():
            moderation.reject(site, matches[0], form.cleaned_data["note"])
            messages.success(request, f"Rejected {matches[0].name}.")
        else:
            raise FeedloomError("the note is too long")
    except FeedloomError as error:
        messages.error(request, sentence(error))
    return redirect("queue")


urlpatterns = [
    path("organise/", queue, name="queue"),
    path("organise/submissions/<int:number>/", submission, name="submission"),
    path("organise/holds/<int:number>/", hold, name="hold"),
]
