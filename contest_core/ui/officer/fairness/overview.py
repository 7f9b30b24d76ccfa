"""Choosing the groups, and the active model's gaps and proxies."""

import math
from itertools import starmap
from typing import Literal

import streamlit as st

from contest_core.drawing.charts.fairness import gap_dots
from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import FEWEST, Gap, GapName, Measures
from contest_core.fairness.proxies import Guess, Proxies
from contest_core.oversight.fairness.overview import Comparison, FairnessOverview
from contest_core.schema import Condition
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

_PROXIES = 5
_Column = Literal[
    "answers",
    "at-start",
    "before-last",
    "deprived",
    "effect",
    "entry",
    "gap-in-points",
    "gaps-grew",
    "now",
    "others",
    "people",
    "points-with-interval",
    "proxy",
    "proxy-alone",
    "value",
]


def headings(*columns: _Column) -> list[Text]:
    return [Text(f"fairness.column.{column}") for column in columns]


def points(gap: float | None) -> Text:
    if gap is None:
        return Text("fairness.too-few")
    return Text("fairness.points", points=100 * gap)


def width(measures: Measures) -> Text:
    if math.isnan(measures.width):
        return Text("fairness.too-few")
    return Text("fairness.width", points=100 * measures.width)


def choose_groups(deployment: Deployment) -> list[Condition]:
    """Protected fields come first, and of those the ones that the model is shown."""
    with_values = zip(deployment.schema.fields, deployment.space.seen, strict=True)
    varied = [field for field, seen in with_values if len(seen) > 1]
    varied.sort(key=lambda field: (not field.protected, field.name not in deployment.used))
    fields = {field.name: field for field in varied}
    key = f"groups of {deployment.model.fingerprint}"
    names = st.multiselect(
        Text("fairness.protected-fields"),
        list(fields),
        [name for name, field in fields.items() if field.protected][:1],
        format_func=lambda name: fields[name].label,
        key=key,
        persist_state="session",
        max_selections=5,
    )
    return [_group(deployment, name, f"{key} {name}") for name in names]


def nothing_chosen(deployment: Deployment) -> None:
    lines = [Text("fairness.choose-a-field")]
    if not any(field.protected for field in deployment.schema.fields):
        lines.append(Text("fairness.none-protected"))
    blocks.banner("info", *lines)


def _group(deployment: Deployment, name: str, key: str) -> Condition:
    field = deployment.schema[name]
    usual = grouping.suggested(deployment.space, name)
    label = blocks.plain(Text("fairness.deprived-group", label=field.label))
    if field.levels:
        levels = st.multiselect(
            label, field.codes, usual.levels, format_func=field.show, key=key, persist_state="session"
        )
        return Condition(field=name, levels=tuple(levels))
    hint = Text("fairness.range-hint")
    text = st.text_input(label, f"..{field.decode(usual.at_most or 0)}", 60, key, help=hint, persist_state="session")
    return grouping.read_group(deployment.schema, name, text)


def panel(deployment: Deployment, overview: FairnessOverview) -> None:
    for key, comparison in overview.comparisons.items():
        st.header(blocks.plain(comparison.title), anchor=False)
        _gaps(key, comparison)
        if key in overview.proxies:
            _proxies(deployment, key, overview.proxies[key])
    with blocks.workings("fairness"):
        blocks.say(Text("fairness.workings", model=deployment.name, people=len(deployment.test.rows)))


def _gaps(key: str, comparison: Comparison) -> None:
    clear = [Text(f"fairness.gap.{name}") for name, gap in comparison.gaps.items() if gap.clear]
    inside, outside = comparison.approved
    approved = Text("fairness.approved-shares", inside=inside, outside=outside)
    if comparison.gaps["statistical_parity"].interval:  # it rests on everybody, so no other gap has more
        if clear:
            finding = Text("fairness.clear-gaps", gaps=clear)
            blocks.banner("maybe", finding, approved)
        else:
            finding = Text("fairness.no-clear-gap")
            blocks.banner("info", finding, approved, Text("fairness.absence-not-shown"))
        show(gap_dots({Text("fairness.active"): comparison.gaps}), finding, key=f"gaps {key}")
    else:
        count = Text("fairness.side-sizes", inside=inside.trials, outside=outside.trials)
        needed = Text("fairness.interval-needs", fewest=FEWEST)
        blocks.banner("info", Text("fairness.too-few-to-measure"), count, needed)
    blocks.table(
        [Text("fairness.gap"), *headings("points-with-interval", "people")], starmap(_row, comparison.gaps.items())
    )


def _row(name: GapName, gap: Gap) -> tuple[str, str, str]:
    title = blocks.tag("strong", Text(f"fairness.gap.{name}"))
    meaning = Text(f"fairness.gap-meaning.{name}")
    sizes = Text("fairness.gap-sizes", inside=gap.sizes[0], outside=gap.sizes[1])
    return blocks.tag("span", title, ". ", meaning), in_words(gap), sizes


def in_words(gap: Gap) -> Text:
    if gap.value is None:
        return Text("fairness.too-few")
    if gap.interval is None:
        return Text("fairness.gap-without-interval", gap=points(gap.value))
    return Text(
        "fairness.gap-with-interval", gap=points(gap.value), low=points(gap.interval[0]), high=points(gap.interval[1])
    )


def _proxies(deployment: Deployment, name: str, found: Proxies | None) -> None:
    field = deployment.schema[name]
    st.subheader(Text("fairness.proxies"), anchor=False)
    if field.note:
        blocks.banner("info", field.note)
    use = "shown" if name in deployment.used else "unseen"
    if found is None:
        blocks.say(Text(f"fairness.proxies-unknown.{use}"))
        return
    not_hidden = Text(f"fairness.not-hidden.{use}") if found.together.clear else ""
    together = Text("fairness.proxies-together", share=_percent(found.together))
    blocks.say(Text("common.sentences", parts=[not_hidden, together]))
    rows = [(deployment.schema[proxy].label, _percent(guess)) for proxy, guess in found.by_field.items() if guess.clear]
    if rows:
        blocks.table(headings("proxy", "proxy-alone"), rows[:_PROXIES])


def _percent(guess: Guess) -> str:
    return Text("fairness.guess", share=guess.auc, low=guess.interval[0], high=guess.interval[1])
