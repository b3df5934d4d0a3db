"""Sends mail through the server that FEEDLOOM_EMAIL_URL names."""

from collections.abc import Mapping

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from feedloom.config.mail import TIMEOUT_SECONDS, mail_server, sender_of
from feedloom.config.site import Site
from feedloom.domain.text import one_line


def send(
    site: Site, to: str, subject: str, text: str, headers: Mapping[str, str] | None = None
) -> None:
    """Send a mail, or raise OSError if the server cannot be reached or refuses."""
    server = mail_server(site.environment.email_url)
    backend = EmailBackend(
        server.host,
        server.port,
        server.user,
        server.password,
        use_tls=server.starttls,
        use_ssl=server.ssl,
        timeout=TIMEOUT_SECONDS,
    )
    subject = f"[{one_line(site.settings.title)}] {subject}"
    sender = sender_of(server, site.settings)
    EmailMessage(
        subject, text, sender, [to], connection=backend, headers=dict(headers or {})
    ).send()
