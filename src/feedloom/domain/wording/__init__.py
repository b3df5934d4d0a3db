"""The English for each reason code. Codes are stored, so renaming one needs a migration."""

from feedloom.domain.wording.failures import FAILURES
from feedloom.domain.wording.mail import MAIL
from feedloom.domain.wording.notices import NOTICES
from feedloom.domain.wording.verdicts import VERDICTS

WORDING = FAILURES | MAIL | NOTICES | VERDICTS
