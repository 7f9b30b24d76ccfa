"""A workspace folder, opened: its data set, settings and models. Files are read again when they change."""

import json
import os
import secrets
import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_data_path

from contest_core.datasets import Dataset, Description, built_in, load_dataset
from contest_core.datasets.description import parse_description, read_toml
from contest_core.errors import InputError, UnavailableError, shown, unknown
from contest_core.judging.rules import Rule, read_rules
from contest_core.models.training import Progress
from contest_core.schema.fields import name_key
from contest_core.store import descriptions, files, versions
from contest_core.wording import Text
from contest_core.wording.own import use_own
from contest_core.workspace import launch
from contest_core.workspace.deployment import TRAINING, Deployment
from contest_core.workspace.jobs import Jobs
from contest_core.workspace.rewording import reworded
from contest_core.workspace.settings import Mode, Settings, load_settings

if TYPE_CHECKING:
    from contest_core.store.database import Database


def home_path(given: str | os.PathLike[str] | None = None) -> Path:
    chosen = given or launch.home or os.environ.get("CONTEST_HOME")
    return Path(chosen or user_data_path("contest", appauthor=False)).expanduser()


def _stamp(path: Path) -> tuple[int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_mtime_ns, status.st_ino


@dataclass
class _Known:
    """What was read, with the stamps of the files that it was read from."""

    settings: tuple[object, Settings | None] = (None, None)
    described: tuple[object, Dataset | InputError | None] = (None, None)
    descriptions: tuple[Description, ...] = ()
    deployments: dict[str, Deployment] = field(default_factory=dict)
    trainings: dict[str, object] = field(default_factory=dict)


class WorkspaceFolder:
    def __init__(self, path: str | os.PathLike[str] | None = None, on_progress: Progress | None = None) -> None:
        self.path = home_path(path).absolute()
        self.on_progress = on_progress
        try:
            self.path.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise InputError(Text("workspace.unusable", path=self.path, cause=error.strerror)) from None
        self.drafts = self.path / "drafts"
        self.models = self.path / "models"
        self.data = self.path / "data"
        self.description = self.path / "dataset.toml"
        self.active_file = self.data / "active-model"
        self.products_file = self.data / "products.json"
        for folder, unlocked in ((self.path, ".restore????????"), (self.models, ".new????????")):
            files.sweep(folder)
            files.sweep(folder, unlocked)  # as the first release named them
        #: Models that exist in this process only.
        self.in_memory: dict[str, Deployment] = {}
        self.active_in_memory: str | None = None
        self.jobs = Jobs()
        self._known = _Known()
        self._lock = threading.RLock()
        self.translations = self.data / "translations.json"
        self.use_wording()

    def use_wording(self) -> None:
        use_own(self.path / "wording", self.translations)

    @property
    def settings(self) -> Settings:
        path = self.path / "settings.toml"
        stamp, known = self._known.settings
        if known is None or stamp != _stamp(path):
            stamp = _stamp(path)
            known = load_settings(path)
            self._known.settings = stamp, known
        return known

    @property
    def mode(self) -> Mode:
        chosen = launch.mode or os.environ.get("CONTEST_MODE") or self.settings.mode
        if chosen not in ("demo", "desk"):
            raise unknown("mode", chosen, ["demo", "desk"])
        return "demo" if chosen == "demo" else "desk"

    @property
    def address(self) -> str:
        """The start of every link."""
        return (self.settings.public_url or launch.address or "http://localhost:8501").rstrip("/")

    @cached_property
    def secret(self) -> bytes:
        """Kept apart from the database and its backups, so that those alone give away no access code."""
        with FileLock(self.path / "secret.lock"):
            if not (path := self.path / "secret").exists():
                files.write(path, secrets.token_bytes(32))
        return path.read_bytes()

    @cached_property
    def database(self) -> "Database":
        from contest_core.store.database import Database, sqlite_url

        url = os.environ.get("CONTEST_DATABASE_URL") or self.settings.database_url
        return Database(url or sqlite_url(self.path / "cases.db"))

    def often_wrong(self) -> dict[str, int]:
        """By field name, the corrections accepted in real cases. Asking makes no database where there is no desk."""
        if not (
            self.settings.database_url or os.environ.get("CONTEST_DATABASE_URL") or (self.path / "cases.db").exists()
        ):
            return {}
        from contest_core.store import queue

        with suppress(UnavailableError), self.database.reading() as connection:
            return queue.wrong_fields(connection)
        return {}

    def require_records(self) -> None:
        """A mistyped folder or a lost database must not pass for a sound workspace."""
        from contest_core.store.tables import cases, decisions, log

        if not self.database.holds(log, cases):
            raise InputError(Text("workspace.no-records", path=self.path))
        if self.database.holds(decisions, cases) and not self.models.is_dir():
            raise InputError(Text("workspace.no-models", path=self.path))

    @property
    def described(self) -> Dataset:
        """The data as `dataset.toml` describes it now. The next model is made for this."""
        if isinstance(found := self._read_description(), InputError):
            raise InputError(*found.problems)
        return found

    @property
    def descriptions(self) -> tuple[Description, ...]:
        """Each structure that the data has had, as it was last worded. The latest that worked comes last."""
        with self._lock:
            self._read_description()
            return self._known.descriptions

    def _read_description(self) -> Dataset | InputError:
        with self._lock:
            known = self._known
            stamp = _stamp(self.description)
            if known.described[1] is not None and known.described[0] == stamp:
                return known.described[1]
            found: Dataset | InputError = built_in()
            earlier = descriptions.read(self.data)
            try:
                if stamp:
                    found = self.checked(self.description.read_bytes())
                    earlier = descriptions.add(self.data, earlier, found.about)
            except InputError as error:
                found = error
                warnings.warn(Text("workspace.description-broken", faults=shown(error)), stacklevel=1)
            known.described = (stamp, found)
            known.descriptions = earlier
            known.deployments = {n: d for n, d in known.deployments.items() if d.dataset is built_in()}
            return found

    def checked(self, description: bytes) -> Dataset:
        """The data set that this content of `dataset.toml` would give."""
        dataset = load_dataset(read_toml(description, self.description.name), self.data)
        read_rules(dataset.about.rules, dataset.schema)
        return dataset

    @property
    def has_lender_data(self) -> bool:
        return self.description.exists() or any(v.about or v.spec.imported for v in self.versions.values())

    @property
    def versions(self) -> dict[str, versions.Version]:
        """The models that were added to this workspace, oldest first."""
        found = {name: versions.read(self.models / name) for name in versions.names(self.models)}
        return dict(sorted(found.items(), key=lambda entry: entry[1].created))

    @property
    def active(self) -> str:
        if self.active_in_memory:
            return self.active_in_memory
        if self.active_file.exists():
            return self.active_file.read_text().strip()
        return next(iter(built_in().about.models))

    @property
    def products(self) -> dict[str, str]:
        """The active model of each product that has its own."""
        if self.products_file.exists():
            return json.loads(self.products_file.read_bytes())
        return {}

    def active_for(self, product: str) -> str:
        """Its own model, or else the default one."""
        return next((n for known, n in self.products.items() if name_key(known) == name_key(product)), self.active)

    def chosen(self, model: str | None, product: str | None) -> Deployment:
        """The named model, or else that of a product which somebody has typed."""
        if product and name_key(product) not in map(name_key, self.products):
            if not self.products:
                raise InputError(Text("workspace.no-products"))
            raise unknown("product", product, self.products)
        if product and not model:
            model = self.active_for(product)
        return self.deployment(model)

    @property
    def model_names(self) -> list[str]:
        """The models on offer. The built-in ones leave once the lender's own data is in use."""
        is_built_in = self.dataset.is_built_in
        added = [name for name, version in self.versions.items() if bool(version.about) != is_built_in]
        if is_built_in:
            return [*built_in().about.models, *added, *self.in_memory]
        return [*added, *self.in_memory]

    def deployment(self, name: str | None = None) -> Deployment:
        if not isinstance(name, str | None):
            raise InputError(Text("notebook.not-a-name"))
        name = name or self.active
        with self._lock:
            self._read_description()
            if name in self.in_memory:
                return self.in_memory[name]
            known = self._known
            stamp = _stamp(self.models / name / TRAINING)
            if name not in known.deployments or known.trainings.get(name) != stamp:  # an erasure takes rows out
                known.deployments[name] = self._open(name)
                known.trainings[name] = stamp
            return known.deployments[name]

    def _open(self, name: str) -> Deployment:
        if spec := built_in().about.models.get(name):
            return Deployment(name, spec, built_in(), self.models / name, self.on_progress, self.often_wrong)
        if name not in versions.names(self.models):
            if name == self.active:
                raise InputError(Text("workspace.active-model-lost", name=name))
            raise unknown("model", name, self.model_names)
        version = versions.read(self.models / name)
        dataset = built_in()
        if version.about:
            dataset = self._worded_as_today(parse_description(version.about))
        return Deployment(name, version.spec, dataset, self.models / name, self.on_progress, self.often_wrong)

    def _worded_as_today(self, then: Description) -> Dataset:
        """A model keeps the structure that gives its numbers their meaning."""
        since = list(dropwhile(lambda about: about.structure != then.structure, self.descriptions))
        about = reworded(since[0], since[1:]) if since else reworded(then, self.descriptions)
        if any(level.named for field in then.fields for level in field.levels):  # a model may read these labels
            pairs = zip(about.fields, then.fields, strict=True)
            fields = tuple(new.model_copy(update={"levels": old.levels}) for new, old in pairs)
            about = about.model_copy(update={"fields": fields})
        if any(field.plain_floats for field in then.fields):
            fields = tuple(field.model_copy(update={"plain_floats": True}) for field in about.fields)
            about = about.model_copy(update={"fields": fields})
        today = self._read_description()
        same = isinstance(today, Dataset) and today.about == about
        if same:
            return self.described
        return load_dataset(about.model_dump(), self.data)

    def decider(self, name: str, fingerprint: str) -> Deployment:
        """The very model that made a decision. No other may stand in for it."""
        known = name in (*built_in().about.models, *versions.names(self.models))
        if not known or self.deployment(name).model.fingerprint != fingerprint:
            raise InputError(Text("workspace.decider-lost", name=name, fingerprint=fingerprint))
        return self.deployment(name)

    @property
    def dataset(self) -> Dataset:
        """The active model's."""
        return self.deployment().dataset

    @property
    def starter_rules(self) -> tuple[Rule, ...]:
        return self.deployment().starter_rules


_opened: dict[Path, WorkspaceFolder] = {}
_opening = threading.Lock()


def shared() -> WorkspaceFolder:
    """The one that a server's pages, routes and housekeeping all use."""
    with _opening:
        if (path := home_path()) not in _opened:
            _opened[path] = WorkspaceFolder(path)
        return _opened[path]
