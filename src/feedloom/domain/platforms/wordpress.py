"""WordPress."""

from feedloom.domain.links import parameter, with_parameters
from feedloom.domain.platforms.platform import Platform


def _next_page(url: str, items: int) -> str:
    return with_parameters(url, paged=max(parameter(url, "paged"), 1) + 1)


WORDPRESS = Platform(
    name="wordpress",
    generator=r"(https?://)?wordpress",
    clutter='.sharedaddy, .wp-block-jetpack-subscriptions, a[href*="feeds.wordpress.com/1.0/"]',
    locked=r"<form [^>]*action=postpass|^(<p>)?There is no excerpt because this is a protected",
    next_page=_next_page,
)
