"""The moderation queue, where an organiser decides on submissions and holds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.people import Person, Submission
from feedloom.domain.records import Post, Source
from feedloom.domain.text import counted
from feedloom.services.community import holds, moderation
from feedloom.services.community.holds import Hold
from feedloom.services.notify.mail import people_not_reached
from feedloom.services.reporting import Reporter
from feedloom.services.sources.lookup import sources_with_ids
from feedloom.web.forms import RejectionForm, sentence
from feedloom.web.views.access import for_organisers, found, go_back

# A form may have 1,000 fields, and an organiser can read only so many posts at one sitting.
_POSTS_ON_A_CARD = 200
_TOO_LATE = "that no longer waits: it was decided or withdrawn meanwhile"


@for_organisers
def queue(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    waiting = moderation.queue()
    titles = {collection.slug: collection.title for collection in site.collections}
    submissions = [
        (one, waiting.caution(one), [titles.get(slug, slug) for slug in one.collections])
        for one in waiting.submissions
    ]
    context = {
        "queue": waiting,
        "submissions": submissions,
        "holds": list(map(_card, waiting.holds)),
        "not_reached": people_not_reached(site),
    }
    return render(request, "feedloom/queue.html", context)


def _card(hold: Hold) -> tuple[Hold, Sequence[Post], str]:
    shown = hold.posts[:_POSTS_ON_A_CARD]
    return hold, shown, " ".join(map(holds.stamp_of, shown))


@require_POST
@for_organisers
def submission(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    form = RejectionForm(request.POST)
    with _errors_shown(request):
        waiting = next((one for one in moderation.queue().submissions if one.id == number), None)
        if waiting is None:
            raise FeedloomError(_TOO_LATE)
        if "approve" in request.POST:
            _approve(request, site, waiting, f"Approved {waiting.name}.")
        elif "reject" in request.POST:
            if not form.is_valid():
                raise FeedloomError("the note is too long")
            moderation.reject(site, waiting, form.cleaned_data["note"])
            messages.success(request, f"Rejected {waiting.name}.")
    return redirect("queue")


@require_POST
@for_organisers
def hold(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    """Hold or stop a blog, or decide on one that is held or stopped."""
    source = found(one for one in sources_with_ids(number) if one.listed)
    with _errors_shown(request):
        if "hold" in request.POST or "stop" in request.POST:
            holds.hold(site, source, stop="stop" in request.POST)
            done = "is no longer read" if "stop" in request.POST else "is held: its new posts wait"
            messages.success(request, f"{source.name} {done}. Its earlier posts stay.")
        else:
            _decide_hold(request, site, source)
    return go_back(request, "queue")


def _decide_hold(request: HttpRequest, site: Site, source: Source) -> None:
    waiting = moderation.hold_of(source)
    # The card of a hold must not undo a stop that was made after it was shown.
    if waiting is None or source.rejected != ("resume" in request.POST):
        raise FeedloomError(_TOO_LATE)
    seen = waiting.as_seen(request.POST.get("seen", "").split(), request.POST.getlist("ticked"))
    if "resume" in request.POST:
        _approve(request, site, waiting, f"Resumed {source.name}.")
    elif "approve" in request.POST:
        hid = f", and hid {len(seen.unwanted)}" if seen.unwanted else ""
        posts = f"Approved {counted(len(seen.posts), 'post')} of {source.name}{hid}."
        ended = "" if seen.stays or not source.hold else f"Ended the hold on {source.name}."
        _approve(request, site, seen, posts if seen.posts or seen.unwanted else ended)
    elif "reject" in request.POST:
        moderation.reject(site, seen)
        hid = f"Hid {counted(len(seen.posts) + len(seen.unwanted), 'post')} of {source.name}"
        messages.success(request, f"{hid}, which is no longer read." if source.hold else f"{hid}.")


def _approve(request: HttpRequest, site: Site, waiting: Submission | Hold, done: str) -> None:
    source = moderation.approve(site, Reporter(), waiting)
    if done:
        messages.success(request, done)
    if source.error:
        messages.warning(request, f"Its feed failed just now: {source.error}.")
    if rest := moderation.hold_of(source):
        messages.warning(request, f"{rest.name} has more than you approved, and is in the queue.")


@contextmanager
def _errors_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except FeedloomError as error:
        messages.error(request, sentence(error))


urlpatterns = [
    path("organise/", queue, name="queue"),
    path("organise/submissions/<int:number>/", submission, name="submission"),
    path("organise/holds/<int:number>/", hold, name="hold"),
]
