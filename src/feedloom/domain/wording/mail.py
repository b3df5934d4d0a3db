"""Why a mail could not be sent."""

MAIL = {
    "mail_unreachable": "the mail server could not be reached ({detail})",
    "mail_timed_out": "the mail server did not answer within {seconds} seconds",
    "mail_certificate": "the mail server's certificate is not valid ({detail})",
    "mail_not_secure": "the mail server offers no secure connection of that kind ({detail})",
    "mail_login_refused": "the mail server refused the site's user name and password ({detail})",
    "mail_address_refused": "the mail server refused their address ({detail})",
    "mail_deferred": "the mail server refused it ({detail})",
    "mail_refused": "the mail server refused it ({detail})",
}
