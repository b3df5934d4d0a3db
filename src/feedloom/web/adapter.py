"""What django-allauth asks of a site."""

import logging
from types import SimpleNamespace
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.contrib import messages
from django.http import HttpRequest

from feedloom.domain.text import one_line
from feedloom.web.middleware import current_site
from feedloom.web.settings import MAIL_IS_ON
from feedloom.web.signup import invitation_of


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return current_site().settings.community.signup == "open" or bool(invitation_of(request))

    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> Any:
        return super().save_user(request, form.account_row(), form, commit)

    def format_email_subject(self, subject: str) -> str:
        return f"[{one_line(current_site().settings.title)}] {subject}"

    def send_mail(self, template_prefix: str, email: str, values: dict[str, Any]) -> None:
        request = context.request
        here = SimpleNamespace(name=current_site().settings.title, domain=request.get_host())
        try:
            if MAIL_IS_ON:
                super().send_mail(template_prefix, email, values | {"current_site": here})
                return
        except OSError as error:
            logging.getLogger("django").error("Mail could not be sent: %s", error)
        messages.error(request, "This site cannot send mail just now. Ask an organiser.")
