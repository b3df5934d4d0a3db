"""Sets a site up to run daily on GitHub Actions, and to be published on GitHub Pages."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path

from feedloom.config.editing import ignore, set_outputs
from feedloom.config.site import Site
from feedloom.domain.addresses import without_credentials
from feedloom.domain.digests import digest
from feedloom.domain.errors import FeedloomError


@dataclass(frozen=True, slots=True)
class Workflow:
    path: Path
    package: str  # empty if the repository must say where feedloom comes from
    secrets: list[str]


def set_up(site: Site, is_new: bool, package: str = "") -> Workflow:
    top = next((p for p in (site.root, *site.root.parents) if (p / ".git").exists()), site.root)
    path = top / ".github/workflows/feedloom.yml"
    if path.exists():
        raise FeedloomError(f"{path} exists already; delete it to have it written anew")

    def within(folder: Path) -> str:
        if not folder.is_relative_to(top):
            raise FeedloomError(f"{folder} is outside the repository, where GitHub cannot reach it")
        return folder.relative_to(top).as_posix()

    package = package or _own_repository()
    secrets = sorted(
        {n for e in site.settings.sources for n in re.findall(r"FEEDLOOM_SECRET_\w+", e.url)}
    )
    values = {
        # Most schedules start on the hour, and GitHub is late with those.
        "CRON": f"{int(digest(site.settings.title), 16) % 55 + 3} 5 * * *",
        "PACKAGE": package or "${{ vars.FEEDLOOM_PACKAGE }}",
        "SITE": within(site.root),
        "ARCHIVE": within(site.output_folder("archive")),
        "PUBLIC": within(site.output_folder("site")),
    }
    template = resources.files(__package__).joinpath("workflow.yml").read_text("utf-8")
    text = re.sub(
        r"@([A-Z]+)@", lambda found: json.dumps(values[found[1]], ensure_ascii=False), template
    )
    lines = "".join(f"      {name}: ${{{{ secrets.{name} }}}}\n" for name in secrets)
    text = text.replace("    steps:\n", f"{lines}    steps:\n")

    set_outputs(
        site, list(dict.fromkeys(("site", *(() if is_new else site.settings.outputs), "archive")))
    )
    ignore(
        site.root, f"/{Path(os.path.relpath(site.output_folder('site'), site.root)).as_posix()}/"
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return Workflow(path, package, secrets)


def _own_repository() -> str:
    """Where this feedloom was installed from, if GitHub can install it from there too."""
    with suppress(KeyError, ValueError, metadata.PackageNotFoundError):
        origin = json.loads(metadata.distribution("feedloom").read_text("direct_url.json") or "")
        if origin["url"].startswith("https://"):
            return f"git+{without_credentials(origin['url'])}@{origin['vcs_info']['commit_id']}"
    return ""
