"""A workspace folder, opened: its data set, settings and models."""

import os
from functools import cached_property
from pathlib import Path

from platformdirs import user_data_path

from contest_core.datasets import Dataset, built_in
from contest_core.errors import InputError, unknown
from contest_core.models.training import Progress
from contest_core.rules import Rule, read_rules
from contest_core.services.deployment import Deployment
from contest_core.services.settings import load_settings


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
        self.settings = load_settings(self.path / "settings.toml", self.dataset.schema)
        self.deployments = {
            name: Deployment(name, spec, self.dataset, self.path / "models" / name, on_progress)
            for name, spec in self.dataset.about.models.items()
        }

    def deployment(self, name: str | None = None) -> Deployment:
        name = name or self.dataset.about.default_model
        if name not in self.deployments:
            raise unknown("model", name, self.deployments)
        return self.deployments[name]

    @cached_property
    def starter_rules(self) -> tuple[Rule, ...]:
        return read_rules(self.dataset.about.rules, self.dataset.schema)
