"""Deploys through Vercel's API, uploading only the files that it lacks."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from feedloom.config.settings import DeploySettings
from feedloom.deploy.bundle import Bundle, File, Live
from feedloom.deploy.http_api import Api, ApiError
from feedloom.domain.errors import FeedloomError

_FAILED = ("ERROR", "CANCELED", "BLOCKED")


class Vercel:
    def __init__(
        self, settings: DeploySettings, secrets: Mapping[str, str], notice: Callable[[str], None]
    ) -> None:
        self._api = Api("Vercel", "https://api.vercel.com", "VERCEL_TOKEN", secrets, notice)
        self._project = settings.project
        team_key = "teamId" if settings.team.startswith("team_") else "slug"
        self._team = {team_key: settings.team} if settings.team else {}
        self._live_id = ""

    def live(self) -> Live | None:
        path = self._path(
            "/v7/deployments", app=self._project, target="production", state="READY", limit=1
        )
        for deployment in self._api.call("GET", path)["deployments"]:
            self._live_id = deployment["uid"]
            at = datetime.fromtimestamp(deployment["created"] / 1000, UTC)
            return Live((deployment.get("meta") or {}).get("feedloom", ""), at)
        return None

    def live_files(self) -> Mapping[str, str]:
        tree = self._api.call("GET", self._path(f"/v6/deployments/{self._live_id}/files"))
        # What was uploaded is under src, beside what Vercel made of it.
        return dict(_flattened(next((n["children"] for n in tree if n["name"] == "src"), tree), ""))

    def publish(self, bundle: Bundle, advance: Callable[[int], None]) -> str:
        request = {
            "name": self._project,
            "target": "production",
            "projectSettings": {"framework": None},
            "meta": {"feedloom": bundle.digest},
            "files": [{"file": n, "sha": f.sha1, "size": f.size} for n, f in bundle.files.items()],
        }
        create = self._path("/v13/deployments", skipAutoDetectionConfirmation=1)
        try:
            deployment = self._api.call("POST", create, request)
        except ApiError as error:
            problem = error.reply.get("error", {}) if isinstance(error.reply, dict) else {}
            if problem.get("code") != "missing_files":
                raise
            files = {file.sha1: file for file in bundle.files.values()}
            missing = [files[sha1] for sha1 in dict.fromkeys(problem["missing"])]
            advance(len(bundle.files) - len(missing))
            self._api.upload(self._send, missing, advance)
            deployment = self._api.call("POST", create, request)

        deployment = self._api.wait(self._path(f"/v13/deployments/{deployment['id']}"), _has_ended)
        if deployment["readyState"] in _FAILED or deployment.get("aliasError"):
            why = (deployment.get("aliasError") or {}).get("message") or deployment.get(
                "errorMessage"
            )
            raise FeedloomError(f"Vercel failed the deploy: {why or deployment['readyState']}")
        address = (deployment.get("alias") or [deployment["url"]])[0]
        return address if "://" in address else f"https://{address}"

    def _send(self, file: File) -> None:
        headers = {"x-vercel-digest": file.sha1}
        self._api.call("POST", self._path("/v2/files"), file.path.read_bytes(), headers)

    def _path(self, path: str, **query: object) -> str:
        return f"{path}?{urlencode(query | self._team)}".removesuffix("?")


def _has_ended(deployment: Any) -> bool:
    live = deployment["readyState"] == "READY" and deployment.get("aliasAssigned")
    return bool(live or deployment["readyState"] in _FAILED or deployment.get("aliasError"))


def _flattened(nodes: Any, folder: str) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if node["type"] == "directory":
            yield from _flattened(node.get("children") or (), f"{folder}{node['name']}/")
        else:
            yield folder + node["name"], node.get("uid", "")
