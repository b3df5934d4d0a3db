"""Who may see a page, and where an action returns. A view is given the site and the person."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from feedloom.services.community.accounts import person
from feedloom.web.middleware import current_site

T = TypeVar("T")
View = Callable[..., HttpResponse]


def for_accounts(view: View, organisers_only: bool = False) -> View:
    @login_required
    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        who = found(filter(None, [person(request.user.pk or 0)]))
        if organisers_only and not who.organiser:
            raise PermissionDenied
        return view(request, current_site(), who, **arguments)

    return checked


def for_organisers(view: View) -> View:
    return for_accounts(view, organisers_only=True)


def found(candidates: Iterable[T]) -> T:
    """Return the first candidate, or raise a 404, so that others' things seem not to exist."""
    for candidate in candidates:
        return candidate
    raise Http404


def next_page(request: HttpRequest, default: str, *arguments: object) -> str:
    """Return the request's `next` if it is a path on this site, or else the route `default`."""
    asked = request.POST.get("next") or request.GET.get("next", "")
    is_path = asked.startswith("/") and asked.isprintable()
    if is_path and url_has_allowed_host_and_scheme(asked, allowed_hosts=None):
        return asked
    return reverse(default, args=arguments)


def go_back(request: HttpRequest, default: str, *arguments: object) -> HttpResponse:
    """Redirect to where an action began, which its form or its address gives as `next`."""
    return redirect(next_page(request, default, *arguments))
