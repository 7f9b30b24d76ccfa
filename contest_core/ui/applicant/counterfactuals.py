"""The nearest records with the other decision, as before and after."""

from functools import partial

import streamlit as st

from contest_core.advice.advice import Advice
from contest_core.explainers.counterfactual import Counterfactual, Limit
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.rules import Continuity
from contest_core.ui import blocks, findings
from contest_core.ui.applicant import steps
from contest_core.ui.blocks import chip, tag
from contest_core.ui.inputs import as_text, bound, value_input
from contest_core.verdict import phrases

_KINDS = {
    "feasible": "within your power",
    "contesting": "should not have mattered",
    "mixed": "neither advice nor a clear fault",
}


def panel(journey: Journey, inquiry: Inquiry) -> None:
    blocks.aside(phrases.STEPS)
    _twins(inquiry)
    if not inquiry.decision.approved:
        _advice(inquiry)
    _faults(inquiry)
    _limits(journey, inquiry)
    with blocks.workings("counterfactuals"):
        blocks.say(
            "These are counterfactuals. Distance is Euclidean over steps: a change in a number or rank divided by its "
            "standard deviation in training, or 1 for any other change. “Proven nearest” means that an exact search "
            "ruled out everything nearer within the limits. Each later one leaves alone the entry that moved most "
            "before."
        )
        blocks.say(
            "A counterfactual nearer than a rule's ε conflicts with that rule (Theorem 1). Your limits do not apply "
            "to that test."
        )
        blocks.say("The nearest of any kind, within your limits:")
        search = inquiry.alternatives.of_any_kind
        for found in search.found:
            _card(inquiry, found, chip(_KINDS[inquiry.alternatives.kind(found)]))
        if not search.found:
            blocks.say(phrases.NOT_FOUND[search.outcome])


def _card(inquiry: Inquiry, found: Counterfactual, *marks: blocks.Html, notes: tuple[str, ...] = ()) -> None:
    def line(label: str, before: str, after: str) -> blocks.Html:
        arrow = tag("span", "→", role="img", aria_label="becomes")
        return tag(
            "p",
            tag("span", label, kind="name"),
            tag("span", before, " ", arrow, " ", tag("strong", after)),
            kind="change",
        )

    schema, decision = inquiry.schema, inquiry.decision
    lines = [
        line(schema[n].label, schema[n].show(inquiry.applicant.values[n], v), schema[n].show(v))
        for n, v in found.changes.items()
    ]
    after = f"{phrases.score(found.probability_good, decision.threshold)}, {phrases.outcome(not decision.approved)}"
    lines.append(line("Score", f"{phrases.score_of(decision)}, {phrases.outcome(decision.approved)}", after))
    badges = [
        *marks,
        *([chip("proven nearest")] if found.proven_nearest else []),
        chip(f"{found.distance:.3g} steps away"),
    ]
    st.html(tag("div", tag("p", *badges), *lines, *(tag("p", note, kind="aside") for note in notes), kind="card"))


def _twins(inquiry: Inquiry) -> None:
    st.header("Do you have a near twin?", anchor=False)
    rules = [rule for rule in inquiry.claims.rules if isinstance(rule, Continuity)]
    for rule in rules:
        blocks.aside(f"Your rule: {rule.words(inquiry.schema)}")
        check = inquiry.explanations.continuity(rule)
        if check.twin and (finding := inquiry.rule_finding(rule)):
            findings.conflict(finding, inquiry.decision.approved)
            _card(inquiry, check.twin)
        else:
            proven = check.search.outcome == "none_exists"
            reach = f"who differs in up to {inquiry.options.max_changes} entries gets the other decision"
            detail = f"Nobody that close {reach}." if proven else phrases.NOT_FOUND["stopped"]
            blocks.banner(
                "no",
                "No conflict." if proven else "No conflict was found.",
                f"{detail} That does not prove your decision right.",
            )
    if not rules:
        blocks.say("You have no rule about similar people, so there is nothing to test.")


def _advice(inquiry: Inquiry) -> None:
    st.header("What you could change", anchor=False)
    alternatives = inquiry.alternatives
    if not alternatives.feasible.found:
        blocks.say(
            "No change within your power was found that gets the loan. "
            f"{phrases.NOT_FOUND[alternatives.feasible.outcome]}"
        )
        return
    blocks.say(
        "With any of these, this model would approve. This is advice: it takes the decision as right, and promises "
        "nothing about a new application."
    )
    if not steps.trained(inquiry.deployment, "rivals"):
        for found in alternatives.feasible.found:
            _card(inquiry, found)
        return
    robust = alternatives.robust_advice

    def card(advice: Advice) -> None:
        votes = f"{advice.rivals.hits} of {advice.rivals.trials} {phrases.rivals(inquiry.vote)} would approve too."
        mark = [chip("nearest found that most models accept", "good")] if advice is robust else []
        _card(inquiry, advice.counterfactual, *mark, notes=(f"{votes} {phrases.typical(advice.typicality)}",))

    for advice in alternatives.advice_in_order:
        card(advice)
    if robust is None:
        blocks.aside("No change was found that most of the other models accept.")


def _faults(inquiry: Inquiry) -> None:
    st.header("What should not have mattered", anchor=False)
    alternatives, schema = inquiry.alternatives, inquiry.schema
    if alternatives.contesting.found:
        blocks.say(
            "These change the decision through something irrelevant, or against one of your rules. They are signs "
            "of a fault in the model, and not advice."
        )
    else:
        blocks.say(
            "No irrelevant entry, and no move against your rules, was found to change the decision. "
            f"{phrases.NOT_FOUND[alternatives.contesting.outcome]}"
        )
    for found in alternatives.contesting.found:
        _card(inquiry, found, chip("not advice", "warn"))
    for flip in alternatives.protected_flips:
        caution = "You can raise this with the lender as a question of equal treatment. Alone, it overturns nothing."
        blocks.banner("maybe", phrases.protected_flip(schema, inquiry.applicant.values, flip.changes), caution)
    for pair in alternatives.contradictions:
        blocks.banner("info", phrases.contradiction(schema, pair.field, pair.up.changes, pair.down.changes))


def _limits(journey: Journey, inquiry: Inquiry) -> None:
    limits, labels = journey.personal.limits, {name: inquiry.schema[name].label for name in inquiry.deployment.fields}
    with st.expander("Set limits on what may change", key="limits"):
        most = {"min_value": 1, "max_value": max(5, inquiry.options.max_changes)}
        bound(
            st.slider,
            "Most entries changed at once",
            "max-changes",
            inquiry.options.max_changes,
            lambda k: journey.set_options(max_changes=k),
            **most,
        )
        locked = [name for name in labels if limits.get(name, Limit()).locked]
        bound(
            st.multiselect,
            "Leave these as they are",
            "locks",
            locked,
            journey.lock,
            options=list(labels),
            format_func=labels.get,
            placeholder="Nothing is locked",
        )
        free = [name for name in labels if inquiry.schema[name].has_order and name not in locked]
        if name := st.selectbox(
            "Give a range or direction to", free, format_func=labels.__getitem__, index=None, key="ranged"
        ):
            field, limit = inquiry.schema[name], limits.get(name, Limit())
            ends = {"minimum": "From", "maximum": "To"}
            *columns, last = st.columns(3)
            for column, end in zip(columns, ends, strict=True):
                with column:
                    save = partial(lambda end, text: journey.limit(name, **{end: text or None}), end)
                    value_input(field, ends[end], f"{end}-{name}", as_text(getattr(limit, end)), save, empty="No limit")
            ways = {"up": f"Only {field.more}", "down": f"Only {field.less}"}
            with last:
                menu = {"options": list(ways), "format_func": ways.get, "index": None, "placeholder": "Either way"}
                bound(
                    st.selectbox,
                    "Direction",
                    f"direction-{name}",
                    limit.direction,
                    lambda way: journey.limit(name, direction=way),
                    **menu,
                )
        if ranged := [
            labels[n].lower() for n, limit in limits.items() if n in labels and not limit.locked and limit != Limit()
        ]:
            blocks.aside(f"A range or direction is set for {phrases.listed(ranged)}.")
