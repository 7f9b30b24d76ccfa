import gc
import os
import pickle
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import joblib
import pytest
from argon2 import PasswordHasher
from joblib.externals.loky.backend.reduction import dumps
from streamlit.components.v2 import manifest_scanner

from contest_core import open_workspace
from contest_core.cli.main import main
from contest_core.datasets import built_in
from contest_core.desk.access import accounts
from contest_core.journey import examples
from contest_core.models.foreign import cloning
from contest_core.models.training import train_panel
from contest_core.store import database
from contest_core.workers import garbage
from contest_core.workshop.classroom import teaching
from contest_core.workshop.lessons import real_mistakes
from contest_core.workspace import panels
from contest_core.workspace.folder import WorkspaceFolder
from tests.lender import INIT, history
from tests.office import Office
from tests.postgres import running_postgres
from tests.shortcuts import class_codes, finding_examples_once, migrating_once

os.environ.setdefault("OMP_NUM_THREADS", "1")  # boosting's threads stall when the cores are busy
os.environ.setdefault("LOKY_MAX_CPU_COUNT", "1")  # workers take seconds to start. Their own tests ask for a number


def pytest_configure():
    garbage.collect_rarely()


def pytest_addoption(parser):
    parser.addoption("--installed", action="store_true", help="also install from a wheel and a git URL (needs PyPI)")


def pytest_collection_finish():
    """Or the collector would look through all the libraries again and again."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _once_or_cheaply():
    """Streamlit would search all installed packages for each visitor. A hash is checked at the cost it was made at."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(manifest_scanner, "scan_component_manifests", cache(manifest_scanner.scan_component_manifests))
        patch.setattr(accounts, "PasswordHasher", partial(PasswordHasher, 1, 8, 1))
        patch.setattr(database, "migrate", migrating_once(database.migrate))
        patch.setattr(examples, "_find", finding_examples_once(examples._find))
        patch.setattr(real_mistakes, "prepare_in_background", lambda _: None)  # it would run on into other tests
        yield


@pytest.fixture(autouse=True)
def _same_classes(monkeypatch):
    monkeypatch.setattr(teaching, "random_letters", class_codes())


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A folder of models, trained on first use and shared by all tests. CONTEST_TEST_MODELS keeps it between runs."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = Path(os.environ.get("CONTEST_TEST_MODELS") or shared / "models")
    folder.mkdir(exist_ok=True)
    return folder


def link_models(path, trained):
    (path / "models").mkdir()
    for name in built_in().about.models:
        (trained / name).mkdir(exist_ok=True)
        (path / "models" / name).symlink_to(trained / name)
    (trained / "lessons").mkdir(exist_ok=True)
    (path / "lessons").symlink_to(trained / "lessons")


@pytest.fixture(scope="session")
def home(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("home")
    link_models(path, trained)
    home = WorkspaceFolder(path)
    assert home.deployment().others.rivals
    assert home.deployment().others.retrained
    return home


@pytest.fixture
def folder(home, trained, tmp_path, monkeypatch):
    """A workspace of the test's own, with the shared models, which commands and pages use by default."""
    path = tmp_path / "workspace"
    path.mkdir()
    link_models(path, trained)
    monkeypatch.setenv("CONTEST_HOME", str(path))
    return path


@pytest.fixture(scope="session")
def workspace(home):
    return open_workspace(home.path)


@pytest.fixture(scope="session")
def german():
    return built_in()


@pytest.fixture(scope="session")
def refused(home):
    """The test rows that `standard` refuses."""
    return [int(row) for row in home.dataset.split[1][home.deployment().others.test_scores <= 0.5]]


@pytest.fixture
def contest(folder, capsys):
    """Run a command, and return its exit code, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def train_once():
    """`train_panel`, which always gives the same panel for the same arguments. Many tests ask for the same one."""
    known = {}

    def train(process, recipe, encoder, space, size, progress):
        key = joblib.hash((repr(process), repr(recipe), encoder.transform(space.rows), space.repaid, size))
        if key in known:
            progress(size, size)
        else:
            known[key] = train_panel(process, recipe, encoder, space, size, progress)
        return replace(known[key], encoder=encoder)

    return train


@pytest.fixture
def few_rivals(monkeypatch, train_once):
    monkeypatch.setattr(panels, "train_panel", train_once)
    for module, name in [(panels, "RIVALS"), (panels, "DRAWS"), (cloning, "FEWEST")]:
        monkeypatch.setattr(module, name, 4)


@pytest.fixture
def short_lab(monkeypatch):
    """The lab's studies with few steps. Workers would not see that, so their work is pickled but done here."""
    import sklearn.ensemble  # noqa: F401  (it subclasses joblib's Parallel, so it must come before the patch)

    from contest_core.recourse import autoencoder, counterfactual_training, dynamics, learning, search

    def sent(value):
        return pickle.loads(dumps(value))

    def here(tasks):
        return (sent(work(*arguments, **options)) for work, arguments, options in map(sent, tasks))

    monkeypatch.setattr(joblib, "Parallel", lambda **_: nullcontext(here))
    monkeypatch.setattr(dynamics, "ROUNDS", 2)
    monkeypatch.setattr(autoencoder, "_STEPS", 30)
    monkeypatch.setattr(counterfactual_training, "_BURN_IN", 22)  # which leaves two batches of counterfactuals
    for function in (learning.minimise, search.search):
        monkeypatch.setattr(function, "__defaults__", (30,))


@pytest.fixture
def uncompiled_shap(monkeypatch):
    """shap takes seconds to compile its loops for a black box. The test of its values lets it."""
    from shap.maskers import _tabular
    from shap.utils import _masked_model

    for module in (_tabular, _masked_model):
        for name, function in vars(module).items():
            if hasattr(function, "py_func"):
                monkeypatch.setattr(module, name, function.py_func)


@pytest.fixture
def init(contest, tmp_path, few_rivals):
    """Run `contest init` on a table, or on the bytes of a file."""

    def run(*options, table=None, name="loans.csv"):
        table = history() if table is None else table
        (tmp_path / name).write_bytes(table if isinstance(table, bytes) else table.to_csv(index=False).encode())
        return contest("init", "--data", tmp_path / name, *INIT, *options)

    return run


@pytest.fixture(scope="session")
def public_data():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("the public data files are not beside this checkout")
    return path


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def office(request, home, folder, monkeypatch):
    """A lender's desk with two officers and an admin, on each database."""
    if request.param == "postgresql":
        monkeypatch.setenv("CONTEST_DATABASE_URL", request.getfixturevalue("postgres").new_database())
    office = Office(folder, home)
    yield office
    office.workspace.database.engine.dispose()
