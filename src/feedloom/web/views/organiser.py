"""An organiser's pages: the moderation queue, and the list of people."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix, path
from django.views.decorators.http import require_POST

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.people import Person, Standing, Submission
from feedloom.domain.weeks import last_day
from feedloom.services.community import accounts, moderation
from feedloom.services.community.departures import remove_member
from feedloom.services.community.ledger import excuse, ledgers
from feedloom.services.community.permissions import may_remove_person, may_replace_password
from feedloom.services.reporting import Reporter
from feedloom.web.forms import ExcuseForm, RejectionForm, sentence
from feedloom.web.views.access import for_organisers, found
from feedloom.web.views.member import overview


@for_organisers
def queue(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    waiting = moderation.queue()
    titles = {collection.slug: collection.title for collection in site.collections}
    submissions = [
        (one, waiting.caution(one), [titles.get(slug, slug) for slug in one.collections])
        for one in waiting.submissions
    ]
    return render(request, "feedloom/queue.html", {"queue": waiting, "submissions": submissions})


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


@for_organisers
def people(request: HttpRequest, site: Site, who: Person) -> HttpResponse:
    link = _link(request, accounts.invite(site)) if request.method == "POST" else ""
    weeks = {one.member.id: one.state(one.this_week).value for one in ledgers(site)}
    rows = [(p, weeks.get(p.id)) for p in accounts.everyone()]
    return render(request, "feedloom/people.html", {"people": rows, "invitation": link})


@for_organisers
def person(request: HttpRequest, site: Site, who: Person, number: int) -> HttpResponse:
    other = found(filter(None, [accounts.person(number)]))
    action = request.POST.get("action")
    form = ExcuseForm(request.POST if action in ("excuse", "unexcuse") else None)
    values = {"form": form, "is_applicant": other.standing is Standing.APPLICANT}
    if action in ("remove", "erase") and may_remove_person(who, other):
        remove_member(site, other, erase=action == "erase")
        messages.success(request, f"{other.name} is removed.")
        return redirect("people")
    if action == "invite" and may_replace_password(who, other):
        values["invitation"] = _link(request, accounts.invite(site, other))
    elif form.is_valid():
        _, weeks = excuse(site, other.name, **form.cleaned_data, excused=action == "excuse")
        told = "Excused" if action == "excuse" else "No longer excused"
        messages.success(request, f"{told} from {weeks[0]} to {last_day(weeks[-1])}.")
        return redirect("person", number)
    return render(request, "feedloom/person.html", overview(site, other) | values)


def _link(request: HttpRequest, page: str) -> str:
    return request.build_absolute_uri(get_script_prefix() + page)


urlpatterns = [
    path("organise/", queue, name="queue"),
    path("organise/submissions/<int:number>/", submission, name="submission"),
    path("organise/holds/<int:number>/", hold, name="hold"),
    path("organise/people/", people, name="people"),
    path("organise/people/<int:number>/", person, name="person"),
]
