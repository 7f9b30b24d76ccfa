"""Draws a lender's applicants, each for a part that has gone wrong before, and what happens to them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tests.account.lenders import FIELDS, ID, OWN_REASONS, VALUES, Case, Person, Round, applications
from tests.account.oracle import decide, frame


def own(*rounds):
    return Case(tuple(Round(*each) for each in rounds))


def review(end):
    return Case((Round(None, end),), own=False)


#: As many as there are refusals, so that every seed deals each of them.
HISTORIES = [
    (),
    (own(("accepted", "overturned")),),
    (own(("rejected", "upheld")),),
    (review("overturned"),),
    (own(("rejected", "upheld"), ("accepted", "overturned")),),
    (own(("rejected", "upheld")), review("open")),
    (own((None, "withdrawn")),),
    (review("upheld"), own(("accepted", "open"))),
    (own(("accepted", "upheld"), ("rejected", "upheld")),),
    (own(("accepted", "upheld")), review("overturned")),
    (own(("rejected", "upheld"), (None, "open")),),
    (own(("rejected", "upheld"), (None, "withdrawn")),),
]


def draw_rules(rng):
    def reason(decision, **condition):
        return {"kind": "reason", "decision": decision, "conditions": [condition]}

    return [
        {"kind": "monotonicity", "field": "Wages", "more": "never_hurts"},
        {"kind": "monotonicity", "field": "Pledged", "more": "never_hurts"},
        {"kind": "monotonicity", "field": "Tenure", "more": str(rng.choice(["never_helps", "never_hurts"]))},
        reason("approve", field="Wages", above=int(rng.integers(4, 7))),
        {"kind": "continuity", "fields": ["Wages", "Borrowed"], "epsilon": float(rng.choice([0.35, 0.5, 0.7]))},
    ]


def _record(row):
    return {name: None if pd.isna(row[name]) else int(row[name]) for name in FIELDS}


def _correction(lender, record, rng):
    """One that ends the refusal, if there is one."""
    changes = [{name: value} for name, values in VALUES.items() for value in values if value != record[name]]
    helps = decide(lender, frame(*(record | change for change in changes))).outcome != "refused"
    choices = np.flatnonzero(helps) if helps.any() else range(len(changes))
    return changes[rng.choice(choices)]


def _parts(setting, rng):
    """For each part: the records that could play it, and what the lender's files say."""
    lender = setting.lender
    new = decide(lender, applications(rng, 1500, lender.blanks))
    new["passing"] = setting.rivals_pass(new)
    past = decide(lender, lender.past)
    learned = past[ID].isin(setting.training[ID])
    by_score = new[(new.outcome == "refused") & (new.rules.map(len) == 0)]
    by_rule = new[new.rules.map(len) > 0]
    unapproved = new[~new.approved & (new.rules.map(len) == 0)]
    past_refusals = past[learned & (past.outcome == "refused") & (past.rules.map(len) == 0)]
    if lender.card:
        yield "refused", by_score[by_score.Tenure.isna() == lender.blanks], {"own_reasons": OWN_REASONS}
    else:
        yield "outvoted", unapproved.nlargest(3, "passing"), {"recorded": "refused"}
    if lender.policy and lender.card:
        yield "ruled", by_rule[by_rule.passes], {}
        yield "referred", past[~learned & (past.outcome == "referred")], {}
        yield "refused-by-person", new[new.outcome == "referred"], {"recorded": "refused"}
        yield "approved-anyway", by_score, {"recorded": "approved"}
    elif lender.policy:
        yield "ruled", by_rule[~by_rule.passes], {"own_reasons": OWN_REASONS[:1]}
        yield "approved-by-person", new[new.outcome == "referred"], {"recorded": "approved"}
        yield "blank", by_score[by_score.Tenure.isna() == lender.blanks], {}
        yield "learned", past_refusals, {}
    elif lender.card:
        yield "like-a-past-row", past_refusals.drop(columns=ID), {}
        yield "approved", new[new.approved], {}
    else:
        yield "refused-anyway", new[new.approved], {"recorded": "refused", "own_reasons": OWN_REASONS}
        yield "refused", by_score, {}


def draw_people(setting, rng, histories):
    """Each refusal takes the next of `histories`."""
    people = {}
    for number, (part, candidates, files) in enumerate(_parts(setting, rng)):
        row = candidates.iloc[rng.integers(len(candidates))]
        language = ("en", "de")[(number + setting.lender.seed) % 2]
        person = Person(row.get(ID, f"N-{number}"), _record(row), language, **files)
        if (person.recorded or row.outcome) == "refused":
            correction = _correction(setting.lender, person.record, rng)
            evidence = "I have a new contract." if rng.random() < 0.3 else ""
            person = replace(person, correction=correction, evidence=evidence, cases=next(histories))
        people[part] = person
    return people
