import pytest

from contest_core import open_workspace
from contest_core.desk.casework import officer_steps
from contest_core.desk.decisions import access_codes, decision_files
from contest_core.desk.models import model_versions
from contest_core.errors import InputError
from contest_core.oversight import audits
from contest_core.store.queue import Filter
from contest_core.workspace.people import lines_from
from tests.lender import history
from tests.office import Office

PEOPLE = history(12, seed=5).drop(columns="Outcome").assign(Product=["Car loan", "card", "CAR-LOAN"] * 4)
IS_CAR = PEOPLE.Product != "card"


@pytest.fixture
def lender(init, contest, folder):
    assert init("--product", "Car loan", "--name", "car", "--threshold", 0.9)[0] == 0
    assert contest("models", "train", "--scorecard", "--product", "Card", "--name", "card", "--activate")[0] == 0
    return open_workspace(folder)


def test_each_row_is_decided_by_its_products_model(lender, contest, folder):
    apart = lender.score(PEOPLE[IS_CAR].drop(columns="Product"), product="car loan")
    together = lender.score(PEOPLE)
    assert list(together.id) == list(PEOPLE["Customer no"].astype(str))
    assert list(together.probability_good[IS_CAR]) == list(apart.probability_good)
    assert list(together.threshold == 0.9) == list(together.points.isna()) == list(IS_CAR)
    assert list(lender.score(PEOPLE.drop(columns="Customer no")).id) == list(map(str, range(12)))
    assert [result["settings"]["model"] for result in lender.assess(applicant=PEOPLE[:3])] == ["car", "card", "car"]
    with pytest.raises(InputError, match="Line 2: The product “boat” has no model"):
        lender.score(PEOPLE.replace({"card": "boat"}))
    with pytest.raises(InputError, match="Add a column"):
        lender.score(PEOPLE.drop(columns="Product"))
    with pytest.raises(InputError, match="Unknown product"):
        lender.score(PEOPLE, product="boat")

    assert contest("models", "train", "--scorecard", "--product", "CARD", "--name", "card-2", "--activate")[0] == 0
    assert [row.name for row in model_versions.listing(Office(folder).operator) if row.active] == ["car", "card-2"]


def test_queue_and_audit_filter_by_product(lender, folder):
    office = Office(folder)
    made = decision_files.import_decisions(desk := office.operator, lines_from(PEOPLE.assign(decision="refused"))).made
    assert {(d.particulars.product, d.model_name) for d in made} == {("Car loan", "car"), ("Card", "card")}
    codes = access_codes.issue_codes(desk, list(PEOPLE["Customer no"].astype(str)[:3]))
    filed = [office.file(office.holder(office.enter(code.code))) for code in codes]
    assert officer_steps.products(desk) == ["Car loan", "Card"]
    assert [row.reference for row in officer_steps.page(desk, Filter(product="Card")).rows] == [filed[1].reference]
    audits.run(desk, audited := audits.portfolio(desk))
    assert [audits.result(desk, audited, name).everyone.people for name in ("", *audited.products)] == [12, 8, 4]
    assert len(audits.portfolio(desk, product="card")) == 4
