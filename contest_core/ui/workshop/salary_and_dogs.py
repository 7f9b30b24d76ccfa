"""A household, three models, and the counterfactuals that each gives."""

import streamlit as st

from contest_core.rules.kinds import Kind
from contest_core.ui import blocks
from contest_core.ui.charts import lessons as charts
from contest_core.ui.charts.base import show
from contest_core.workshop.lessons.salary_and_dogs import MODELS, SCHEMA, Household, Way

_MEANINGS: dict[Kind, str] = {
    "feasible": "It changes only what matters, so it is advice.",
    "contesting": "It changes only what should not matter, so it is a sign of a fault.",
    "mixed": "It changes both.",
}


def controls() -> Household:
    model = st.radio("The model looks at", list(MODELS), key="model")
    with st.container(horizontal=True):
        low, high = map(int, SCHEMA["salary"].bounds)
        salary = st.slider("Salary (thousand euros)", low, high, Household.salary, key="salary", width=300)
        dogs = st.slider("Dogs", 0, int(SCHEMA["dogs"].maximum), Household.dogs, key="dogs", width=300)
    return Household(model, salary, dogs)


def picture(household: Household) -> None:
    ways = household.ways
    fooling = sum(way.adversarial for way in ways)
    finding = f"Refused. Ways to an approval: {len(ways)}. Of these, adversarial: {fooling}."
    if household.subject.decision.approved:
        finding = "Approved, so no counterfactual is needed. Lower the salary, or the dogs."
    blocks.say(blocks.tag("strong", finding))
    show(charts.salary_and_dogs(household), finding)
    if ways:
        blocks.table(["Counterfactual", "What it is"], map(_line, ways))


def _line(way: Way) -> tuple[object, object]:
    mark = blocks.chip("Adversarial", "bad") if way.adversarial else blocks.chip("Truly repays", "good")
    return f"{way.kind.capitalize()}: salary {way.salary}, dogs {way.dogs}", blocks.tag(
        "span", mark, _MEANINGS[way.kind]
    )
