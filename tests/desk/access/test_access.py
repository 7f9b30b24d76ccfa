import importlib
import inspect
import io
import pkgutil
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import get_args

import pytest
import sqlalchemy as sa
from argon2 import PasswordHasher

import contest_core
from contest_core.desk import Actor
from contest_core.desk.access import accounts, gate
from contest_core.desk.acting import Role, require_fit_for_demo
from contest_core.desk.casework import disputes, downloads, records
from contest_core.desk.decisions import access_codes, stored_decisions
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.models import new_models, orders, past_loans
from contest_core.desk.upkeep import admin
from contest_core.errors import DeniedError, InputError
from contest_core.journey.choosing import Choosing
from contest_core.journey.editing import Editing
from contest_core.judging.grounds import reason
from contest_core.judging.rules import ReasonRule
from contest_core.store import tables
from contest_core.ui.menu import PAGES
from tests.office import PASSWORD, PROOF
from tests.pages import Visitor
from tests.permissions import CALLS, INTERNAL, OPEN_TO_ALL, PAGE_ROLES, WORKSHOP
from tests.support import inquire


def service_calls():
    """Every function of the services that takes a desk first."""
    for found in pkgutil.walk_packages(contest_core.__path__, "contest_core."):
        if found.name.split(".")[1] not in ("desk", "oversight"):
            continue
        module = importlib.import_module(found.name)
        for name, call in inspect.getmembers(module, inspect.isfunction):
            first = next(iter(inspect.signature(call).parameters), "")
            if call.__module__ == found.name and first == "desk" and not name.startswith("_"):
                yield f"{found.name.rpartition('.')[2]}.{name}", call


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_every_role_against_every_service_call(office):
    calls = {name: call for name, call in service_calls() if name not in INTERNAL | OPEN_TO_ALL}
    assert calls.keys() == CALLS.keys()
    for desk in (office.visitor.acting(Actor(role)) for role in get_args(Role)):
        for name, call in calls.items():
            # One argument too many: a call that is let in fails on that, before it does anything.
            with pytest.raises(TypeError if desk.actor.role in CALLS[name] else DeniedError):
                call(desk, no_such_option=True)


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
@pytest.mark.parametrize("role", ["visitor", "applicant", "officer", "admin", "auditor"])
def test_every_role_against_every_page(office, monkeypatch, role):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    secret = office.file(office.applicant(929), name="Secret name").reference
    tokens = {
        "visitor": lambda: None,
        "applicant": lambda: gate.enter(office.visitor, office.code(735), "here"),
        "officer": lambda: office.token(office.first),
        "admin": lambda: office.token(office.admin),
        "auditor": lambda: office.token(office.visitor.acting(Actor("auditor", "auditor"))),
    }
    visitor = Visitor(token=tokens[role]())
    assert PAGES.keys() == {*PAGE_ROLES, *WORKSHOP, "sign-in"}
    for page in WORKSHOP:
        assert "this is a lender's desk" in visitor.open(page).text, page
    for page in PAGE_ROLES.keys() - {"start"}:
        text = visitor.open(page, reference=secret).text
        refused = any(words in text for words in ("Not your page", "Staff sign-in", "Enter the access code"))
        assert refused == (role not in PAGE_ROLES[page]), page
        assert "cannot be shown" not in text, page
        assert ("Secret name" in text) == (not refused and page in ("queue", "case")), page


def test_one_applicant_gets_nothing_of_another(office):
    case = office.file(office.applicant(), uploads=[PROOF])
    stranger = office.applicant(929)
    for call, *arguments in [
        [records.read],
        [records.history],
        [downloads.dossier],
        [downloads.letter],
        [downloads.attachment, 1],
        [disputes.answer, "text"],
        [disputes.appeal, "text"],
        [disputes.withdraw],
        [disputes.request_erasure],
    ]:
        with pytest.raises(DeniedError, match="no such case"):
            call(stranger, case.reference, *arguments)
    with pytest.raises(DeniedError, match="own decision"):
        disputes.file(stranger, inquire(office.workspace, 735), name="Test")
    journey = journey_by_code(stranger)
    assert journey.inquiry.applicant.id == "929"
    assert journey.personal.claims == ()
    assert disputes.mine(stranger) == []
    for step in (
        lambda: Choosing(journey).roster(),
        lambda: Choosing(journey).examples(),
        lambda: Choosing(journey).choose_row(735),
        lambda: Choosing(journey).choose_model("paper-deep"),
        lambda: Editing(journey).set_options(threshold=0.1),
    ):
        with pytest.raises(DeniedError):
            step()


def test_a_rule_cannot_single_out_a_past_borrower(office):
    amount = office.workspace.dataset.rows[
        office.workspace.dataset.split[0], office.workspace.dataset.schema.column("credit_amount")
    ]
    rule = ReasonRule(decision="approve", conditions=[{"field": "credit_amount", "above": amount.max() - 1}])
    assert reason.check(inquire(office.workspace, 735).explanations, rule).counts.rule == 1
    assert reason.check(journey_by_code(office.applicant()).inquiry.explanations, rule).counts is None


def test_what_if_queries_run_out_but_claims_are_still_filed(office):
    admin.configure(office.admin, {"what_if_limit": 2})
    applicant = office.applicant()
    for months, answered in [(30, True), (24, True), (6, False), (30, True), (7, False)]:
        journey = journey_by_code(applicant)  # a new tab is no way round it
        Editing(journey).correct("duration", months)
        assert journey.inquiry.claims.corrections == ({"duration": months} if answered else {})
    assert disputes.file(applicant, journey.to_file, name="Test").claims[0].value == 7


def test_codes_are_forgiving_to_type_stored_as_hashes_and_expire(office):
    code = office.code(735)
    token = gate.enter(office.visitor, f" {code.lower().replace('-', ' ').replace('0', 'o')} ", "here")
    assert gate.identify(office.visitor, token).role == "applicant"
    with office.workspace.database.reading() as connection:
        stored = repr([connection.execute(sa.select(table)).all() for table in tables.metadata.sorted_tables])
    assert not any(secret in stored for secret in (code, code.replace("-", ""), token))
    (new,) = access_codes.issue_codes(office.first, ["735"])
    assert gate.identify(office.visitor, token).role == "visitor"
    with pytest.raises(DeniedError, match="not known"):
        gate.enter(office.visitor, code, "here")
    office.now += timedelta(days=91)
    with pytest.raises(DeniedError, match="expired"):
        gate.enter(office.visitor, new.code, "here")


@pytest.fixture
def attempt(office, monkeypatch):
    """Try a password, a second after the last try, and say how it went. Hashing is made cheap."""
    for module in (gate, accounts):
        monkeypatch.setattr(module, "PasswordHasher", partial(PasswordHasher, 1, 8, 1))
    office.hire(office.first, office.second)

    def run(password, address, *browser, username="first"):
        office.now += timedelta(seconds=1)
        try:
            return gate.sign_in(office.visitor, username, password, address, *browser) and "in"
        except DeniedError as error:
            return "blocked" if "Too many" in str(error) else "wrong"

    return run


def test_wrong_passwords_block_their_address_and_not_the_owner(office, attempt):
    assert [attempt("wrong", "2001:db8::1") for _ in range(6)] == ["wrong"] * 5 + ["blocked"]
    assert attempt(PASSWORD, "2001:db8::2", username=" First") == "blocked"  # one household has all of a /64
    assert attempt(PASSWORD, "2001:db8::1", username="second") == "in"
    assert attempt(PASSWORD, "2001:db8:1::1") == "in"
    assert attempt(PASSWORD, "2001:db8::1") == "blocked"
    office.now += timedelta(minutes=15)
    assert [attempt(word, "2001:db8::1") for word in ["wrong"] * 4 + [PASSWORD] * 2][4:] == ["in", "in"]
    assert [attempt("wrong", "2001:db8::1") for _ in range(2)] == ["wrong"] * 2


def test_guesses_from_many_addresses_run_out_and_spare_the_owners_browser(office, attempt):
    assert attempt(PASSWORD, "office", "own browser") == "in"
    assert attempt(PASSWORD, "office", "colleague's browser", username="second") == "in"
    guesses = [attempt("wrong", f"::ffff:192.0.2.{number}", f"browser {number}") for number in range(52)]
    assert guesses == ["wrong"] * 50 + ["blocked"] * 2
    assert attempt(PASSWORD, "office", "colleague's browser") == "blocked"
    assert attempt(PASSWORD, "anywhere", "own browser") == "in"
    assert attempt(PASSWORD, "anywhere", "new browser") == "blocked"
    assert [attempt("wrong", "office", "own browser") for _ in range(6)] == ["wrong"] * 5 + ["blocked"]


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_shared_address_runs_out_and_spares_a_known_browser_until_the_password_changes(office, attempt):
    assert attempt(PASSWORD, "proxy", "own browser") == "in"
    assert [attempt("wrong", "proxy", username=f"name{number}") for number in range(21)][19:] == ["wrong", "blocked"]
    assert attempt(PASSWORD, "proxy", "own browser") == "in"
    accounts.set_password(office.admin, "first", PASSWORD)
    assert attempt(PASSWORD, "proxy", "own browser") == "blocked"


def test_wrong_codes_block_their_address(office):
    code = office.code(735)
    for _ in range(20):
        with pytest.raises(DeniedError, match="not known"):
            gate.enter(office.visitor, "a guess", "there")
    assert gate.enter(office.visitor, code, "here")
    with pytest.raises(DeniedError, match="Too many"):
        gate.enter(office.visitor, code, "there")


@pytest.mark.parametrize("end", ["sign out", "disable", "password", "time"])
def test_a_session_ends(office, end):
    token = office.token(office.first)
    assert gate.identify(office.visitor, token) == office.first.actor
    {
        "sign out": lambda: gate.sign_out(office.first, token),
        "disable": lambda: accounts.set_active(office.admin, "first", False),
        "password": lambda: accounts.set_password(office.admin, "first", "another long password"),
        "time": lambda: setattr(office, "now", office.now + timedelta(hours=9)),
    }[end]()
    assert gate.identify(office.visitor, token).role == "visitor"


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_provider_signs_in_only_a_verified_address_with_an_account(office):
    accounts.add(office.operator, "third", "officer", "", password=None, email="Third@example.org")
    thin = {"sub": "1", "iat": office.now.timestamp(), "email": "third@example.org"}
    full = thin | {"email_verified": True}
    entra = thin | {"iat": thin["iat"] - 310, "xms_edov": True}

    def outcome(claims, user_info=None):
        try:
            token = gate.sign_in_by_provider(office.visitor, claims, *([user_info.copy] if user_info else []))
        except DeniedError as error:
            return str(error)
        return gate.identify(office.visitor, token).id

    assert [outcome(entra), outcome(full), outcome(thin, full), outcome(full | {"email_verified": "true"})] == [
        "third"
    ] * 4
    for claims, user_info in [
        (thin, None),
        (thin, thin),
        (thin | {"preferred_username": thin["email"]}, None),
        (entra | {"xms_edov": False}, None),
        (entra | {"email_verified": False}, None),
        (full | {"email_verified": "false"}, full),
        (thin, full | {"sub": "2"}),
        (thin, {"sub": "1", "email_verified": True}),
    ]:
        assert "verified" in outcome(claims, user_info)
    assert "No staff account" in outcome(thin, full | {"email": "other@example.org"})
    assert "expired" in outcome(full | {"iat": thin["iat"] - 3600})
    with pytest.raises(DeniedError):
        gate.sign_in(office.visitor, "third", "", "here")


def test_accounts_from_the_command_line(office, contest, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"short\n{PASSWORD}\n"))
    assert "at least 12" in contest("staff", "add", "third")[2]
    assert contest("staff", "add", "third", "--role", "admin")[0] == 0
    assert gate.identify(office.visitor, gate.sign_in(office.visitor, "third", PASSWORD, "here")).role == "admin"
    with office.workspace.database.reading() as connection:
        assert connection.scalar(sa.select(tables.staff.c.password_hash)).startswith("$argon2id$")


def test_the_demo_refuses_real_data_other_than_on_loopback(office):
    require_fit_for_demo(office.workspace, "0.0.0.0")
    office.code(735)
    require_fit_for_demo(office.workspace, "127.0.0.1")
    for host in ("0.0.0.0", None, "desk.example.org"):
        with pytest.raises(InputError, match="--mode desk"):
            require_fit_for_demo(office.workspace, host)


def test_a_demo_that_is_open_to_the_network_takes_no_real_data(office):
    exposed = replace(office.admin, exposed=True)
    applicant = office.workspace.dataset.applicant(735)
    with pytest.raises(DeniedError, match="open to the network"):
        stored_decisions.record(exposed, office.workspace.deployment(), [applicant], 0.5)
    with pytest.raises(DeniedError, match="open to the network"):
        new_models.add(exposed, office.workspace.dataset, orders.Order())
    with pytest.raises(DeniedError, match="open to the network"), past_loans.taking(exposed, None):
        pass
    require_fit_for_demo(office.workspace, "0.0.0.0")
