"""Making an account, perhaps by invitation."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.models import EmailAddress
from allauth.core import context
from django.http import HttpRequest

from feedloom.domain.people import Invitation
from feedloom.services.community import accounts
from feedloom.web.forms import NameField, as_form_error
from feedloom.web.middleware import current_site

INVITATION = "invitation"  # The session keeps the invitation's token under this key.


def invitation_of(request: HttpRequest) -> Invitation | None:
    return accounts.invitation(current_site(), request.session.get(INVITATION, ""))


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    name = NameField(help_text="As it will stand beside your posts.")
    field_order = ("name", "email", "password1")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._invitation = invitation_of(context.request)
        self._member = self._invitation.member if self._invitation else None
        if self._member:
            self.fields["name"].disabled, self.initial["name"] = True, self._member.name

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not self._member:
            with as_form_error():
                accounts.check_name(name)
        return name

    def validate_unique_email(self, value: str) -> str:
        """Accept an invited member's own address, since their invitation replaces the password."""
        if self._member and EmailAddress.objects.filter(user=self._member.id, email=value).exists():
            return value
        return str(super().validate_unique_email(value))

    def save(self, request: HttpRequest) -> Any:
        token = request.session.get(INVITATION, "")
        with accounts.signing_up(current_site(), token, self._invitation):
            return super().save(request)

    def account_row(self) -> Any:
        return accounts.account_row(current_site(), self.cleaned_data["name"], self._invitation)
