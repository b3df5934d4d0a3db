"""What the site's own .feedloom/ keeps so that an output can recover from a lost manifest."""

import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Recovery:
    state_folder: Path
    from_damage: bool = False  # A damaged manifest counts as lost, instead of stopping the build.
    rehearsal: bool = False  # The output folder is a scratch copy, so nothing is written here.
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    def spare_manifest(self, output: str) -> Path:
        return self.state_folder / "manifests" / f"{output}.json"

    def replaced_folder(self, output: str) -> Path:
        return self.state_folder / "replaced" / f"{self.started_at:%Y%m%d-%H%M%S}-{output}"

    def keep_copy(self, output: str, folder: Path, name: str) -> None:
        """Copy a file that is about to be replaced or removed, in case somebody had edited it."""
        copy = self.replaced_folder(output) / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / name, copy)
