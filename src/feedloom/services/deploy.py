"""Sends the built site to its host, if that is news and loses nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from feedloom.config.settings import DeploySettings
from feedloom.config.site import Site
from feedloom.deploy.branch import Branch
from feedloom.deploy.bundle import Bundle, Target, gather
from feedloom.deploy.netlify import Netlify
from feedloom.deploy.vercel import Vercel
from feedloom.domain.accounts import erased_name
from feedloom.domain.errors import FeedloomError
from feedloom.domain.text import counted
from feedloom.services.locks import exclusively
from feedloom.services.reporting import Reporter
from feedloom.store.erasing import erasures
from feedloom.store.posts import all_slugs

_NETLIFY_INTERVAL = timedelta(hours=36)  # its free plan allows about 20 deploys a month
_POST_PAGE = re.compile(r"posts/([^/]+)/index\.html")


@dataclass(frozen=True, slots=True)
class Deployed:
    where: str = ""  # empty if nothing was sent
    changes: list[tuple[str, str]] = field(
        default_factory=list
    )  # added, changed or removed; a name
    held_until: datetime | None = None


def deploy_settings(site: Site) -> DeploySettings:
    if site.settings.deploy is None:
        raise FeedloomError(
            'feedloom.toml has no [deploy] table; add one, with `target = "git"` say'
        )
    return site.settings.deploy


def deploy(
    site: Site,
    reporter: Reporter,
    *,
    force: bool = False,
    dry_run: bool = False,
    paced: bool = False,
) -> Deployed:
    """`paced` keeps to `deploy.interval`."""
    settings = deploy_settings(site)
    with exclusively(site, "build", reporter):
        bundle = gather(site.output_folder("site"))
        try:
            target = _target(site, settings, reporter)
            live = target.live()
            if live and live.fingerprint == bundle.fingerprint:
                return Deployed()
            interval = settings.interval or (
                _NETLIFY_INTERVAL if settings.target == "netlify" else None
            )
            if paced and interval and live and live.at and live.at + interval > datetime.now(UTC):
                return Deployed(held_until=live.at + interval)
            there = target.live_files() if live and (dry_run or not force) else {}
            if not force:
                _refuse_to_drop_strangers(there, bundle)
            changes = _changes(there, bundle)
            if dry_run:
                return Deployed(changes=changes)
            with reporter.progress("Deploying", len(bundle.files)) as advance:
                return Deployed(target.publish(bundle, advance), changes)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise FeedloomError(
                f"{settings.target} gave a reply that makes no sense ({error!r})"
            ) from None


def _target(site: Site, settings: DeploySettings, reporter: Reporter) -> Target:
    if settings.target == "git":
        return Branch(site, settings)
    host = Netlify if settings.target == "netlify" else Vercel
    return host(settings, site.environment.deploying, reporter.notice)


def _refuse_to_drop_strangers(there: Mapping[str, str], bundle: Bundle) -> None:
    dropped = (_POST_PAGE.fullmatch(name) for name in there if name not in bundle.files)
    unknown, erased = {page[1] for page in dropped if page} - all_slugs(), erasures()
    if strangers := sorted(slug for slug in unknown if erased_name(slug, "post") not in erased):
        raise FeedloomError(
            f"the live site has {counted(len(strangers), 'post')} that this database has never "
            f"seen, such as posts/{strangers[0]}/, so nothing was deployed. Bring back the archive "
            "or a backup, or drop them with `feedloom deploy --force`"
        )


def _changes(there: Mapping[str, str], bundle: Bundle) -> list[tuple[str, str]]:
    changes = [
        ("changed" if name in there else "added", name)
        for name, file in bundle.files.items()
        if there.get(name) != file.sha1
    ]
    return changes + [("removed", name) for name in sorted(there.keys() - bundle.files.keys())]
