"""Who may see a page. A view is given the site and the person."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse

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
