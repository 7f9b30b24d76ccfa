"""A lender's first months with Contest, and the same decisions and cases as plain tables."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd

from contest_core import create_workspace
from contest_core.desk.casework import disputes
from contest_core.desk.decisions import access_codes, decision_files
from contest_core.desk.upkeep import admin
from contest_core.workspace.people import lines_from
from tests.decisions.lender import BAND, DERIVED, decided, write_files
from tests.lender import history
from tests.office import Office

#: By model, its product and cut-off.
MODELS = {"car-1": ("Car", 390), "car-2": ("Car", 400), "card-1": ("Card", 380)}
TODAY = datetime(2025, 6, 30, 12, tzinfo=UTC)
OWN_REASON = "=Income could not be verified"


def people(rows, seed):
    table = history(rows, seed)
    rng = np.random.default_rng(seed)
    table["Sex"] = rng.choice(["man", "woman"], rows, p=[0.6, 0.4])
    table.loc[rows // 2 : rows // 2 + 2, "Sex"] = "other"
    return table


PAST = people(500, 0)


def outcomes(table):
    """What the scorecard, the rules and the band make of each row."""
    made = decided(table)
    cutoff = table.model.map(lambda name: MODELS[name][1])
    refused = (made.rules != "") | (made.points < BAND)
    return made.assign(outcome=np.select([refused, made.points < cutoff], ["refused", "referred"], "approved"))


def applications(rows):
    """With what the lender's files say: it decides most referrals, and now and then goes against its model."""
    rng = np.random.default_rng(1)
    table = people(rows, 7).drop(columns="Outcome")
    table["Customer no"] = (table["Customer no"] + 100_000).astype(str)
    table.loc[table.Sex == "woman", "Income"] -= 500
    table["Income"] = table.Income.clip(lower=900).round(-2)
    table["date"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(rng.integers(0, 120, rows), "D")
    table["model"] = np.select([rng.random(rows) < 0.3, table.date < "2025-02-15"], ["card-1", "car-1"], "car-2")
    table["product"] = table.model.map(lambda name: MODELS[name][0])
    table = outcomes(table)
    luck = rng.random(rows)
    by_person = np.select([luck < 0.4, luck < 0.8], ["approved", "refused"], "referred")
    contrary = table.outcome.map({"approved": "refused", "refused": "approved"})
    table["final"] = np.select([table.outcome == "referred", luck < 0.04], [by_person, contrary], table.outcome)
    kinds = [table.outcome == "referred", table.final != table.outcome, table.rules != ""]
    table["decider"] = np.select(kinds, ["person", "lender", "rule"], "score")
    has_reason = (table.final == "refused") & (table.decider == "person") & (luck < 0.7)
    return table.assign(reason=np.where(has_reason, OWN_REASON, ""))


def open_office(folder, table, rivals=4):
    folder.mkdir(exist_ok=True)
    write_files(folder)
    home = folder / "lender"
    card = folder / "card.csv"
    first, *others = (
        {"name": name, "product": product, "cutoff": cutoff, "policy": folder / "policy.toml", "rivals": rivals}
        for name, (product, cutoff) in MODELS.items()
    )
    described = {"target": "Outcome", "good": "repaid", "protected": ["Sex", "Age"], "derived": [DERIVED]}
    workspace = create_workspace(PAST, model=card, home=home, confirmed=True, **described, **first)
    for version in others:
        workspace.add_model(card, **version)
    office = Office(home)
    office.now = TODAY
    for name, part in table.groupby("model"):
        file = part[[*PAST.columns.drop("Outcome"), "date", "reason"]].astype({"date": str})
        file["decision"] = part.final.replace("referred", "")
        decision_files.import_decisions(office.operator, lines_from(file), model=name)
    return office


def hear_cases(office, table, count):
    """Disputes that are upheld, overturned, appealed, withdrawn, erased or left open. Gives a row for each."""
    refused = table[table.decider.isin(["score", "rule"]) & (table.final == "refused")].head(count)
    errors = [{"Late payments": 0}, {"Income": 4000}, {"Late payments": 0}, {}, {}]
    rows = []
    for at, (_, person) in enumerate(refused.iterrows()):
        office.now = received = person.date.to_pydatetime().replace(hour=12, tzinfo=UTC) + timedelta(days=3)
        code = access_codes.issue_codes(office.operator, [person["Customer no"]])[0].code
        applicant = office.holder(office.enter(code))
        claimed = {name: value for name, value in errors[at % 5].items() if person[name] != value}
        case = office.file(applicant, claimed, statement="Please look again.")
        row = {"id": person["Customer no"], "product": person["product"], "received": received.date()}
        row |= {"ground": case.ground, "due": case.round.due, "state": "open", "appealed": False, "erased": False}
        if at % 13 == 5:
            disputes.withdraw(applicant, case.reference)
            row["state"] = "withdrawn"
        elif at % 13 != 8:
            row |= _answer(office, applicant, case, at)
            if at % 4 and claimed and not row["erased"]:
                [(name, true)] = claimed.items()
                row |= {"field": name, "recorded": person[name], "true": true}
        rows.append(row)
    office.now = TODAY
    return pd.DataFrame(rows)


def _answer(office, applicant, case, at):
    days = 1 + (at * 7) % 40
    office.now += timedelta(days=days)
    officer = office.second if at % 2 else office.first
    if case.claims:
        office.rule(case, "accepted" if at % 4 else "rejected", officer)
    state = "overturned" if case.claims and at % 4 else "upheld"
    replies = [office.decide(case, state, officer).reply]
    is_appealed = at % 15 == 4
    if is_appealed:
        disputes.appeal(applicant, case.reference, "I do not agree.")
        officer = office.first if at % 2 else office.second
        state = "overturned"
        replies.append(office.decide(case, state, officer).reply)
    is_erased = at == 3
    if is_erased:
        admin.erase_application(office.operator, case.snapshot.application)
    against = any(reply.against_advice for reply in replies)
    facts = {"state": state, "days": days, "officer": officer.actor.name, "against_advice": against}
    return facts | {"appealed": is_appealed, "erased": is_erased}
