"""An organiser's pages: the list of people, and each person."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import get_script_prefix, path

from feedloom.config.site import Site
from feedloom.domain.people import Person, Standing
from feedloom.domain.weeks import last_day
from feedloom.services.community import accounts
from feedloom.services.community.departures import remove_member
from feedloom.services.community.ledger import excuse, ledgers
from feedloom.services.community.permissions import may_remove_person, may_replace_password
from feedloom.web.forms import ExcuseForm
from feedloom.web.views.access import for_organisers, found
from feedloom.web.views.member import overview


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
    path("organise/people/", people, name="people"),
    path("organise/people/<int:number>/", person, name="person"),
]
