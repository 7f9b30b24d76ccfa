"""A household, three models, and the counterfactuals that each gives."""

from typing import get_args

import streamlit as st

from contest_core.drawing.charts import lessons as charts
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text
from contest_core.workshop.lessons.salary_and_dogs import SCHEMA, Household, ModelName, WayToApproval


def controls() -> Household:
    names = {name: Text(f"lessons.dogs.model.{name}") for name in get_args(ModelName)}
    model = st.radio(
        Text("lessons.dogs.model"), list(names), format_func=names.__getitem__, key="model", persist_state="session"
    )
    with st.container(horizontal=True):
        low, high = map(int, SCHEMA["salary"].bounds)
        salary = st.slider(
            Text("lessons.dogs.salary"), low, high, Household.salary, key="salary", persist_state="session", width=300
        )
        dogs = st.slider(
            Text("lessons.dogs.dogs"),
            0,
            int(SCHEMA["dogs"].maximum),
            Household.dogs,
            key="dogs",
            persist_state="session",
            width=300,
        )
    return Household(model, salary, dogs)


def picture(household: Household) -> None:
    ways = household.ways
    fooling = sum(way.adversarial for way in ways)
    finding = Text("lessons.dogs.refused", ways=len(ways), adversarial=fooling)
    if household.subject.decision.approved:
        finding = Text("lessons.dogs.approved")
    blocks.say(blocks.tag("strong", finding))
    show(charts.salary_and_dogs(household), finding)
    if ways:
        blocks.table(
            [Text("lessons.dogs.column.counterfactual"), Text("lessons.dogs.column.meaning")], map(_line, ways)
        )


def _line(way: WayToApproval) -> tuple[object, object]:
    mark = blocks.chip(Text("lessons.dogs.repays"), "good")
    if way.adversarial:
        mark = blocks.chip(Text("lessons.dogs.adversarial"), "bad")
    title = Text("lessons.dogs.way", kind=Text(f"lessons.dogs.kind.{way.kind}"), salary=way.salary, dogs=way.dogs)
    return title, blocks.tag("span", mark, Text(f"lessons.dogs.meaning.{way.kind}"))
