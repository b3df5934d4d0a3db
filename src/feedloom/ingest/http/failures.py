"""Why a request failed, in plain words. aiohttp's own messages may quote a secret URL."""

import errno
import os
from http import HTTPStatus

import aiohttp

from feedloom.domain.text import one_line
from feedloom.ingest.http.guard import PrivateAddress

_STATUS_HINTS = {
    401: "the feed needs a user name and password",
    403: "the server refuses to serve it",
    404: "there is nothing at this address",
    410: "the blog says that the feed is gone for good",
    429: "the server asks for fewer requests",
}


def describe_status(status: int) -> str:
    try:
        line = f"HTTP {status} {HTTPStatus(status).phrase}"
    except ValueError:
        line = f"HTTP {status}"
    hint = _STATUS_HINTS.get(status, "the server has a problem" if status >= 500 else "")
    return f"{line}: {hint}" if hint else line


def describe_error(error: Exception, host: str, submitted: bool) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            why = getattr(error.certificate_error, "verify_message", "") or "it is not trusted"
            return f"TLS: the certificate of {host} is not valid ({one_line(why, 100)})"
        case aiohttp.ClientSSLError():
            return f"TLS: no secure connection to {host}; it may only speak http://"
        case aiohttp.ClientConnectorDNSError():
            return f"DNS: the name {host} was not found"
        case aiohttp.ClientConnectorError(os_error=PrivateAddress()) if submitted:
            return f"{host} is a private address, which community.allow_networks does not list"
        case aiohttp.ClientConnectorError(os_error=PrivateAddress(address=address)):
            where = address if address == host else f"{host} ({address})"
            return f"{where} is a private address; to fetch it, list it in fetch.allow_networks"
        case aiohttp.ClientConnectorError(os_error=ConnectionResetError(errno=None)):
            return f"TLS: {host} hung up on a secure connection; it may only speak http://"
        case aiohttp.ClientConnectorError():
            number = error.os_error.errno or errno.EHOSTUNREACH
            return f"could not connect to {host}: {os.strerror(number).lower()}"
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return "there is no room on this machine's disk for its reply"
        case aiohttp.ClientPayloadError():
            return "the reply broke off or was damaged"
        case aiohttp.ClientResponseError():
            return "the reply was not valid HTTP, or its headers were over the limit"
        case aiohttp.InvalidURL() | ValueError():
            return "the address is not valid"
    return f"{host} closed the connection without a whole reply"
