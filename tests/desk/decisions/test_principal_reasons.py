"""Reasons are statements, in the lender's words where it has any, and none is made twice."""

import numpy as np
import pandas as pd
import pytest

from contest_core.cli.main import main
from contest_core.datasets.files import read_lines
from contest_core.desk.decisions import notices, principal_reasons, stored_decisions
from contest_core.desk.decisions.particulars import Particulars
from contest_core.desk.models import model_versions, new_models, orders, past_loans, policies
from contest_core.errors import ConflictError
from contest_core.models.foreign import formats
from contest_core.schema import Applicant
from tests.notices import give_details
from tests.office import Office

CARD = """field,bin,points
base,,500
Accounts,-9,-30
Accounts,"[0,4)",-20
Accounts,"[4,9)",20
Accounts,"[9,inf)",-25
Arrears,-9,-60
Arrears,"[0,2)",20
Arrears,"[2,inf)",-40
Inquiries,-9,-30
Inquiries,"[0,3)",10
Inquiries,"[3,inf)",-15
"""
LABELS = """field,label,level,level label
Accounts,Accounts in good standing,-9,no bureau record
Arrears,Accounts in arrears,-9,no bureau record
Inquiries,Recent inquiries,-9,no bureau record
"""
REASONS = """field,reason when,reason code,reason
Accounts,low,A1,You have too few accounts in good standing.
Accounts,high,A2,You have too many accounts.
Arrears,high,B1,You have had trouble with credit of late.
Inquiries,high,B1,
"""


@pytest.fixture(scope="module")
def lender(tmp_path_factory):
    path = tmp_path_factory.mktemp("reasons")
    rng = np.random.default_rng(0)
    loans = pd.DataFrame(
        {name: rng.integers(0, top, 400) for name, top in [("Accounts", 13), ("Arrears", 13), ("Inquiries", 13)]}
    )
    loans.iloc[:40] = -9
    loans["Repaid"] = (rng.random(400) < np.where(loans.Arrears.between(0, 1), 0.95, 0.5)).astype(int)
    loans.to_csv(path / "loans.csv", index=False)
    command = ["init", "--data", path / "loans.csv", "--target", "Repaid", "--good", "1", "--no-model"]
    with pytest.raises(SystemExit):
        main(list(map(str, [*command, "--home", path / "home"])))
    office = Office(path / "home")
    (path / "policy.toml").write_text("[refer]\nfrom = 500\n")
    order = orders.Order(
        formats.from_file(CARD.encode(), "card.csv"), cutoff=540, policy=policies.from_path(path / "policy.toml")
    )
    name, _ = new_models.add(office.operator, office.workspace.described, order)
    model_versions.activate(office.operator, name)
    reword(office, LABELS)
    give_details(office)
    yield office
    office.workspace.database.engine.dispose()


def reword(office, dictionary):
    past_loans.apply_dictionary(office.operator, read_lines(dictionary.encode(), "dictionary.csv"))


def decided(office, values, recorded=None, own=(), application="A"):
    deployment = office.workspace.deployment()
    applicant = Applicant(dict(zip(("Accounts", "Arrears", "Inquiries"), values, strict=True)), application)
    threshold = deployment.spec.threshold
    return stored_decisions.decide(deployment, [applicant], threshold, [recorded], [Particulars(reasons=own)])[0]


def texts(office, *arguments, **options):
    return [reason.text for reason in principal_reasons.of(office.workspace, decided(office, *arguments, **options))]


@pytest.mark.parametrize(("accounts", "side"), [(1, "low"), (11, "high")])
def test_an_amount_is_too_high_or_too_low(lender, accounts, side):
    assert f"“Accounts in good standing” is too {side}: {accounts}." in texts(lender, (accounts, 5, 0))


def test_a_person_with_no_file_reads_that_once(lender):
    (reason,) = principal_reasons.of(lender.workspace, decided(lender, (-9, -9, -9)))
    assert reason.text.count("no bureau record") == 1
    assert sorted(reason.fields) == ["Accounts", "Arrears", "Inquiries"]


def test_the_lenders_own_reasons_are_neither_padded_nor_repeated(lender):
    assert texts(lender, (1, 5, 5), False, ("No address.", "no address")) == ["No address."]


def test_a_persons_refusal_needs_their_reasons_and_in_the_us_the_scores_too(lender):
    referred = (1, 0, 0)
    stored_decisions.store(lender.operator, [decided(lender, referred, False, application="R")])
    with pytest.raises(ConflictError, match="that person's reasons"):
        notices.prepare(lender.first, "R")
    assert texts(lender, referred, False, ("No address.",)) == ["No address."]
    give_details(lender, "US")
    both = texts(lender, referred, False, ("No address.",))
    give_details(lender)
    assert both == ["No address.", "“Accounts in good standing” is too low: 1."]


def test_the_dictionary_words_and_groups_reasons(lender):
    before = lender.workspace.description.read_bytes()
    reword(lender, REASONS)
    try:
        few = principal_reasons.of(lender.workspace, decided(lender, (1, 5, 5)))
        many = texts(lender, (11, 5, 5))
        by_code = texts(lender, (1, 5, 5), False, ("a2",))
        no_file = texts(lender, (-9, -9, -9))
    finally:
        lender.workspace.description.write_bytes(before)
    assert {reason.code: sorted(reason.fields) for reason in few} == {
        "A1": ["Accounts"],
        "B1": ["Arrears", "Inquiries"],
    }
    assert sorted(many) == ["You have had trouble with credit of late.", "You have too many accounts."]
    assert by_code == ["You have too many accounts."]
    assert "no bureau record" in no_file[0]
