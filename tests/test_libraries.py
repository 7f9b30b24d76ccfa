"""Places where a library does not behave as one would assume."""

import io
import logging
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import psycopg
import pytest
import sqlalchemy as sa
from sklearn.tree import DecisionTreeClassifier

from contest_core import InputError
from contest_core.desk.casework import officer_steps
from contest_core.desk.decisions import access_codes, stored_decisions
from contest_core.desk.upkeep import admin
from contest_core.explainers.anchors import with_alibi
from contest_core.fairness.explanation import shap_values
from contest_core.models import CompiledModel
from contest_core.models.encoder import one_hot
from contest_core.models.from_sklearn import compile_estimator
from contest_core.schema import Schema, Space
from contest_core.store import tables
from contest_core.store.database import Database
from contest_core.ui import session
from tests.office import Office
from tests.pages import Visitor
from tests.support import black_box, fitted, missing, number, uniform_space


def assert_adds_up(model, space, point):
    gap = model.score(point[None])[0] - model.score(space.rows[:50]).mean()
    assert sum(shap_values(model, space, point).values()) == pytest.approx(gap, abs=1e-5)


def test_shap_adds_up_for_numbers_that_float32_cannot_tell_apart():
    rng = np.random.default_rng(0)
    rows = (1e7 + rng.integers(0, 40, (400, 2)) / 100).round(2)
    schema = Schema(fields=tuple(number(name, 0, 2e7, decimals=2) for name in "ab"))
    space = Space(schema, rows, rows.sum(axis=1) + rng.normal(0, 0.05, 400) > 2e7 + 0.4)
    model = fitted(space, "boosting")[0]
    assert np.ptp(model.score(rows)) > 0.5
    for point in rows[50:60]:
        assert_adds_up(model, space, point)


def test_a_tree_too_large_for_shaps_own_search_is_still_explained(uncompiled_shap):
    rng = np.random.default_rng(0)
    space = Space(uniform_space(*"abcdef").schema, rng.integers(0, 9, (50_000, 6)) * 1.0, rng.random(50_000) < 0.5)
    tree = DecisionTreeClassifier(random_state=0).fit(space.rows, space.repaid)
    assert tree.tree_.node_count > 2**15
    model = CompiledModel(space.schema, one_hot(space, range(6)), compile_estimator(tree, space.rows))
    assert_adds_up(model, space, space.rows[60])


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="alibi has no release for Python 3.13")
def test_alibis_rule_is_read_exactly_for_a_name_with_a_space_and_small_numbers():
    if not with_alibi.is_installed():
        missing("alibi")
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.integers(0, 21, 2001) / 1000, rng.integers(0, 101, 2001)])
    schema = Schema(fields=(number("Debt share", 0, 1, decimals=3), number("b")))
    edge = np.quantile(rows[:, 0], 0.5)
    subject = black_box(Space(schema, rows, rows[:, 1] > 50), lambda rows: 1.0 * (rows[:, 0] <= edge), [0.012, 50])
    (condition,) = with_alibi.alibi_rule(subject, 0.95, seed=0)
    assert condition.field == "Debt share"
    assert condition.above == edge


def test_streamlit_logs_an_unhandled_error_without_its_text(folder, monkeypatch, capsys):
    def broken(_desk):
        # Reversed, since a traceback quotes this line.
        raise RuntimeError("In hospital"[::-1]) from KeyError("Secret name"[::-1])

    visitor = Visitor().open("queue").click("Go on as demo officer 1")
    monkeypatch.setattr(officer_steps, "overview", broken)
    log = io.StringIO()
    monkeypatch.setattr(logging.getLogger("streamlit.error_util"), "handlers", [logging.StreamHandler(log)])
    with pytest.raises(AssertionError):
        visitor.open("overview")
    written = log.getvalue() + "".join(capsys.readouterr())
    for part in ("KeyError", "RuntimeError", "in broken"):
        assert part in written
    for text in ("In hospital", "Secret name"):
        assert text[::-1] not in written


@pytest.mark.parametrize(
    ("header", "exposed"),
    [("127.0.0.1:8501", False), ("[::1]:8501", False), ("localhost", False), ("a.example:80", True)],
)
def test_a_loopback_server_that_is_reached_by_another_name_counts_as_exposed(monkeypatch, header, exposed):
    context = SimpleNamespace(headers={"Host": header})
    monkeypatch.setattr(session, "st", SimpleNamespace(get_option=lambda _: "127.0.0.1", context=context))
    assert session.is_exposed() == exposed


def test_a_second_click_replaces_no_code_that_the_first_issued(folder, home):
    office = Office(folder, home)
    stored_decisions.record(office.operator, home.deployment(), [home.dataset.applicant(735)], 0.5)
    waiting = access_codes.refused_without_code(office.first)
    assert [len(access_codes.issue_codes(office.first, waiting, only_first=True)) for _ in range(2)] == [1, 0]


def test_text_erased_while_sqlite_is_read_is_reported_and_goes_with_the_next_backup(folder, home, caplog, tmp_path):
    def is_on_disk():
        return any(b"Marker name" in path.read_bytes() for path in folder.glob("cases.db*"))

    office = Office(folder, home)
    case = office.file(office.applicant(), name="Marker name")
    with office.workspace.database.reading() as connection:
        connection.execute(sa.select(tables.head)).all()
        admin.erase(office.admin, case.reference)
    assert is_on_disk()
    assert "may keep erased text" in caplog.text
    admin.back_up(office.admin, tmp_path / "backup.zip")
    assert not is_on_disk()


def test_writers_take_turns_whatever_postgresqls_default_isolation(folder, home, postgres, monkeypatch):
    url = postgres.new_database()
    monkeypatch.setenv("CONTEST_DATABASE_URL", url)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {url.rpartition('/')[2]} SET default_transaction_isolation = serializable")
    office = Office(folder, home)

    def write(_number):
        with office.workspace.database.writing() as connection:
            office.first.log(connection, "tested")
            return connection.scalar(sa.text("SHOW lock_timeout"))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, range(40))) == {"30s"}
    assert admin.verify(office.admin).faults == []
    office.workspace.database.engine.dispose()


def test_a_password_that_sqlalchemy_would_take_for_a_host_is_refused():
    with pytest.raises(InputError, match="%40"):
        Database("postgresql://user:pass@word@127.0.0.1/name")
