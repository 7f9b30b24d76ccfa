"""Choosing the groups, and the active model's gaps and proxies."""

import math

import streamlit as st

from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import FEWEST, GAPS, Gap, Measures
from contest_core.fairness.proxies import Guess, Proxies
from contest_core.oversight.fairness.overview import Comparison, Overview
from contest_core.schema import Condition
from contest_core.ui import blocks
from contest_core.ui.charts.base import show
from contest_core.ui.charts.fairness import gap_dots
from contest_core.verdict import phrases
from contest_core.workspace.deployment import Deployment

_PROXIES = 5


def points(gap: float | None) -> str:
    return "too few" if gap is None else f"{100 * gap:+.1f}"


def width(measures: Measures) -> str:
    return "too few" if math.isnan(measures.width) else f"{100 * measures.width:.1f} points"


def choose_groups(deployment: Deployment) -> list[Condition]:
    """Protected fields come first, and of those the ones that the model is shown."""
    varied = [f for f, seen in zip(deployment.schema.fields, deployment.space.seen, strict=True) if len(seen) > 1]
    fields = {f.name: f for f in sorted(varied, key=lambda f: (not f.protected, f.name not in deployment.fields))}
    key = f"groups of {deployment.model.fingerprint}"
    names = st.multiselect(
        "Protected fields",
        list(fields),
        [name for name, field in fields.items() if field.protected][:1],
        format_func=lambda name: fields[name].label,
        key=key,
        persist_state="session",
        max_selections=5,
    )
    return [_group(deployment, name, f"{key} {name}") for name in names]


def nothing_chosen(deployment: Deployment) -> None:
    unmarked = (
        "No field of this data is marked as protected. An admin can mark one under Data and model. If the table has no "
        "column for sex, age or the like, it takes a table that has one: the model need not be shown it."
    )
    blocks.banner(
        "info",
        "Choose a field in the box “Protected fields”, to compare one group with everybody else.",
        "" if any(field.protected for field in deployment.schema.fields) else unmarked,
    )


def _group(deployment: Deployment, name: str, key: str) -> Condition:
    field, usual = deployment.schema[name], grouping.suggested(deployment.space, name)
    label = blocks.plain(f"{field.label}: the group that may be treated worse")
    if field.levels:
        levels = st.multiselect(
            label, field.codes, usual.levels, format_func=field.show, key=key, persist_state="session"
        )
        return Condition(field=name, levels=tuple(levels))
    hint = "A range with both ends included, such as 18..25 or 60.."
    text = st.text_input(label, f"..{field.decode(usual.at_most or 0)}", 60, key, help=hint, persist_state="session")
    return grouping.read_group(deployment.schema, name, text)


def panel(deployment: Deployment, overview: Overview) -> None:
    for key, comparison in overview.comparisons.items():
        st.header(blocks.plain(comparison.title), anchor=False)
        _gaps(key, comparison)
        if key in overview.proxies:
            _proxies(deployment, key, overview.proxies[key])
    with blocks.workings("fairness"):
        blocks.say(
            f"Every figure is of model “{deployment.name}” on {len(deployment.test.rows):,} test borrowers. Intervals "
            "come from resampling each side 2,000 times. Of five 95% intervals, one may exclude zero by chance. A gap "
            "does not by itself show discrimination. Where groups repay at different rates, a model that makes "
            "mistakes cannot close all five."
        )


def _gaps(key: str, comparison: Comparison) -> None:
    clear = [GAPS[name].title.lower() for name, gap in comparison.gaps.items() if gap.clear]
    inside, outside = comparison.approved
    finding = f"Clearly not zero: {phrases.listed(clear)}." if clear else "No gap is clearly different from zero."
    approved = f"Approved: {inside} in this group, and {outside} of the others."
    if comparison.gaps["statistical_parity"].interval:  # it rests on everybody, so no other gap has more
        caveat = "" if clear else "That does not show that there is none: the intervals say how large one could be."
        blocks.banner("maybe" if clear else "info", finding, approved, caveat)
        show(gap_dots({"Active": comparison.gaps}), finding, key=f"gaps {key}")
    else:
        count = f"Test borrowers: {inside.trials:,} in this group, and {outside.trials:,} others."
        blocks.banner("info", "Too few to measure.", count, f"An interval needs {FEWEST} on each side.")
    rows = [
        (
            blocks.tag("span", blocks.tag("strong", GAPS[name].title), ". ", GAPS[name].sentence),
            in_words(gap),
            _sizes(gap),
        )
        for name, gap in comparison.gaps.items()
    ]
    blocks.table(["Gap", "In points, with 95% interval", "People"], rows)


def in_words(gap: Gap) -> str:
    if gap.value is None or gap.interval is None:
        return points(gap.value) + ("" if gap.value is None else " (too few for an interval)")
    return f"{points(gap.value)} ({points(gap.interval[0])} to {points(gap.interval[1])})"


def _sizes(gap: Gap) -> str:
    return f"{gap.sizes[0]:,} and {gap.sizes[1]:,}"


def _proxies(deployment: Deployment, name: str, found: Proxies | None) -> None:
    field = deployment.schema[name]
    st.subheader("What gives the group away", anchor=False)
    if field.note:
        blocks.banner("info", field.note)
    shown = (
        "The model is shown this field. Dropping it"
        if name in deployment.fields
        else "The model is not shown this field. That"
    )
    if found is None:
        blocks.say(f"{shown} would not remove its proxies, but the group is too small to find them.")
        return
    clear = {deployment.schema[other].label: guess for other, guess in found.by_field.items() if guess.clear}
    blocks.say(
        f"{shown} does not hide the group from it. " if found.together.clear else "",
        f"Given one member and one other person, its other fields pick the member in {_percent(found.together)} of "
        "tries. Guessing gives 50%.",
    )
    if clear:
        blocks.table(
            ["Proxy", "Alone, it picks the member in"], [(n, _percent(g)) for n, g in clear.items()][:_PROXIES]
        )


def _percent(guess: Guess) -> str:
    return f"{guess.auc:.0%} ({guess.interval[0]:.0%} to {guess.interval[1]:.0%})"
