import pytest

from contest_core.models.foreign import cloning
from contest_core.services import deployment
from contest_core.services.desk import own_models
from tests.lender import INIT, history


@pytest.fixture(autouse=True)
def few_rivals(monkeypatch):
    for module, name in [(deployment, "RIVALS"), (deployment, "DRAWS"), (own_models, "RIVALS"), (cloning, "FEWEST")]:
        monkeypatch.setattr(module, name, 4)


@pytest.fixture
def init(contest, tmp_path):
    """Run `contest init` on a table, or on the bytes of a file."""

    def run(*options, table=None, name="loans.csv"):
        table = history() if table is None else table
        (tmp_path / name).write_bytes(table if isinstance(table, bytes) else table.to_csv(index=False).encode())
        return contest("init", "--data", tmp_path / name, *INIT, *options)

    return run
