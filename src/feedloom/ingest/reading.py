"""From the bytes of a response to a normalised feed."""

import re

from w3lib.encoding import html_to_unicode

from feedloom.domain.addresses import substitute
from feedloom.domain.errors import SourceError
from feedloom.ingest.discovery import read_page
from feedloom.ingest.entries import Document
from feedloom.ingest.jobs import Job, Reading
from feedloom.ingest.json_feed import read_json_feed
from feedloom.ingest.normalising import normalise
from feedloom.ingest.xml_feed import read_xml_feed

# A server's warning may come first, in bold.
_JSON = re.compile(r'(?:[^<{]|</?br? ?/?>){0,2000}+(?=\{\s*")')
_HTML = re.compile(r"(?i)<(!doctype\s+html|html|head|body|title|link|meta|div|p|h1|a)[\s>]")


def read(job: Job) -> Reading:
    _, text = html_to_unicode(job.content_type, job.body)
    blanked = substitute(text, job.confidences)
    try:
        if start := _JSON.match(blanked):
            document: Document | None = read_json_feed(blanked, start.end(), job.url)
        else:
            document = read_xml_feed(blanked, job.url)
    except SourceError as error:
        return Reading(problem=str(error))
    if document is not None:
        return Reading(feed=normalise(document, job.known_digests))
    if _HTML.search(text):
        return Reading(problem="sent a web page, not a feed", page=read_page(text, job.url))
    return Reading(problem="sent something that is not a feed" if text.strip() else "sent nothing")
