"""A workspace folder, opened: its data set, settings and models."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from contest_core.datasets import Dataset, built_in
from contest_core.errors import InputError, unknown
from contest_core.models.training import Progress
from contest_core.rules import Rule, read_rules
from contest_core.services.deployment import Deployment
from contest_core.services.settings import Mode, Settings, load_settings

if TYPE_CHECKING:
    from contest_core.store.database import Database


def home_path(given: str | os.PathLike[str] | None = None) -> Path:
    return Path(given or os.environ.get("CONTEST_HOME") or user_data_path("contest", appauthor=False)).expanduser()


class Home:
    def __init__(self, path: str | os.PathLike[str] | None = None, on_progress: Progress | None = None) -> None:
        self.path = home_path(path).absolute()
        try:
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise InputError(f"Cannot use {self.path} as a workspace: {error.strerror}.") from None
        self.dataset: Dataset = built_in()
        self.drafts = self.path / "drafts"
        self._settings: tuple[object, Settings] = (object(), Settings())
        _ = self.settings  # a bad file is refused now
        self.deployments = {
            name: Deployment(name, spec, self.dataset, self.path / "models" / name, on_progress)
            for name, spec in self.dataset.about.models.items()
        }

    @property
    def settings(self) -> Settings:
        """Read again whenever the file changes, so that all processes agree."""
        path = self.path / "settings.toml"
        stamp = (status := path.stat()).st_mtime_ns + status.st_ino if path.exists() else None
        if stamp != self._settings[0]:
            self._settings = stamp, load_settings(path, self.dataset.schema)
        return self._settings[1]

    @property
    def mode(self) -> Mode:
        chosen = os.environ.get("CONTEST_MODE") or self.settings.mode
        if chosen not in ("demo", "desk"):
            raise unknown("mode", chosen, ["demo", "desk"])
        return "demo" if chosen == "demo" else "desk"

    @property
    def has_own_data(self) -> bool:
        return self.dataset is not built_in()

    @cached_property
    def database(self) -> "Database":
        from contest_core.store.database import Database, sqlite_url

        url = os.environ.get("CONTEST_DATABASE_URL") or self.settings.database_url
        return Database(url or sqlite_url(self.path / "cases.db"))

    def decider(self, name: str, fingerprint: str) -> Deployment:
        """The very model that made a decision. No other may stand in for it."""
        if name not in self.deployments or self.deployments[name].model.fingerprint != fingerprint:
            raise InputError(
                f"The model that made this decision ({name}, {fingerprint}) is not in the workspace. "
                "Restore it from a backup."
            )
        return self.deployments[name]

    def deployment(self, name: str | None = None) -> Deployment:
        name = name or self.dataset.about.default_model
        if name not in self.deployments:
            raise unknown("model", name, self.deployments)
        return self.deployments[name]

    @cached_property
    def starter_rules(self) -> tuple[Rule, ...]:
        return read_rules(self.dataset.about.rules, self.dataset.schema)
