"""The recourse lab's three studies. Each runs on a click, and its results are kept with their settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from contest_core.cases.wording import day
from contest_core.desk import Desk
from contest_core.explainers.counterfactual import Limit
from contest_core.intervals import Mean, in_words
from contest_core.models.training import Progress
from contest_core.oversight import lab
from contest_core.recourse import comparison, dynamics, pictures, training_study
from contest_core.recourse.advising import TITLES
from contest_core.recourse.claims import Study
from contest_core.recourse.generators import GENERATORS
from contest_core.recourse.learning import Kind
from contest_core.recourse.wording import MEASURES
from contest_core.recourse.world import World
from contest_core.ui import blocks, files, jobs
from contest_core.ui.charts import recourse as charts
from contest_core.ui.charts.base import show
from contest_core.workspace.jobs import Job

_KINDS: dict[Kind, str] = {
    "logistic": "Logistic regression",
    "network": "A neural network",
    "ensemble": "Five networks",
}


@dataclass(frozen=True)
class Choices:
    world: World
    on_toy: bool
    seeds: int
    in_words: str


def choices(desk: Desk) -> Choices:
    active = desk.workspace.deployment()
    names = {True: "A toy with two fields", False: active.dataset.about.title}
    with st.container(horizontal=True):
        on_toy = st.selectbox("Data", list(names), format_func=names.__getitem__, key="lab data", width=300)
        seeds = st.number_input("Random splits to average over", 2, 50, 10, key="lab seeds", width=300)
    free = lab.world(desk, on_toy=on_toy)
    label, key = "Fields that advice must leave alone", f"locks {on_toy} {active.name}"
    locks = st.multiselect(label, free.changeable, format_func=lambda name: free.data.schema[name].label, key=key)
    world = lab.world(desk, on_toy=on_toy, limits=dict.fromkeys(locks, Limit(locked=True)))
    data = names[on_toy] + ("" if on_toy else f", as model {active.name} sees it")
    locked = [f"{free.data.schema[name].label} left alone" for name in locks]
    return Choices(world, on_toy, seeds, "; ".join([data, f"{seeds} splits", *locked]))


def _kind(key: str, default: Kind) -> Kind:
    kinds = list(_KINDS)
    label = "The model that the lab trains"
    return st.selectbox(label, kinds, kinds.index(default), _KINDS.__getitem__, key=key, persist_state="session")


def _study(desk: Desk, name: str, label: str, settings: str, run: Callable[[Progress], Study]) -> lab.Run | None:
    def work(report: Progress) -> tuple[()]:
        lab.keep(desk, name, settings, run(report))
        return ()

    jobs.offer(desk, "lab", Job(name, "Running a study's random splits"), label, work, failed="That could not be run.")
    if not (runs := lab.runs(desk, name)):
        return None
    titles = [f"Run {len(runs) - at}, {day(desk.day_of(r.ended))}: {r.settings}" for at, r in enumerate(runs)]
    key = f"run {name} {runs[0].ended}"
    shown = runs[
        st.selectbox("Result shown", range(len(runs)), format_func=titles.__getitem__, key=key) if runs[1:] else 0
    ]
    blocks.banner("info", shown.finding, shown.answer)
    blocks.aside(f"Run on {day(desk.day_of(shown.ended))}: {shown.settings}.")
    with blocks.workings(name):
        blocks.say("The claim is from a talk by Altmeyer, van Deursen and Liem. Brackets hold 95% intervals.")
        blocks.bullets(shown.details)
    files.download("These results (CSV)", f"recourse-{name}.csv", lambda _: shown.as_csv())
    return shown


def _meanings(measures: Sequence[str]) -> None:
    blocks.bullets(blocks.tag("span", blocks.tag("strong", MEASURES[m][0]), ". ", MEASURES[m][1]) for m in measures)


def paths(kind: Kind) -> None:
    with st.spinner("Searching"):
        found = pictures.paths(kind)
    person = st.slider("Refused person", 1, len(found), key="person")
    ends = {
        TITLES[name]: pictures.scene(kind).setting.model.score(path[-1:])[0] for name, path in found[person - 1].items()
    }
    low, high = min(ends, key=ends.__getitem__), max(ends, key=ends.__getitem__)
    blocks.say(finding := f"{low} stops at a score of {ends[low]:.2f}, and {high} goes on to {ends[high]:.2f}.")
    show(charts.search_paths(pictures.scene(kind), found[person - 1]), finding)
    blocks.table(["Generator", "Its idea"], [(generator.title, generator.idea) for generator in GENERATORS.values()])


def compare(desk: Desk, chosen: Choices) -> None:
    blocks.say("Seven methods advise the same refused people. Whose advice works, asks least, and is most lifelike?")
    kind = _kind("compare kind", "ensemble")
    run = partial(comparison.compare, chosen.world, kind, chosen.seeds)
    settings = f"{chosen.in_words}; {_KINDS[kind].lower()}"
    if study := _study(desk, "compare", "Compare the generators", settings, run):
        own = "an exact search" if study.lines[0]["model"] == "logistic" else "a search that only asks for scores"
        blocks.aside(f"“{TITLES['nearest']}” is what applicants get. On this model, that is {own}.")
        for measure in comparison.MEASURES:
            (title, meaning), figures = (
                MEASURES[measure],
                {TITLES[line["generator"]]: line[measure] for line in study.lines},
            )
            st.subheader(title, anchor=False)
            blocks.say(meaning, " ", finding := _extremes(figures))
            if len({each["mean"] for each in figures.values()}) > 1:
                show(charts.means(figures, title), finding, key=measure)
    if chosen.on_toy:
        st.header("The search paths", anchor=False)
        paths(kind)


def _extremes(figures: Mapping[str, Mean]) -> str:
    known = {name: measure["mean"] for name, measure in figures.items() if measure["mean"] is not None}
    if len(set(known.values())) < 2:
        return f"It is {max(known.values()):.2f} for all." if known else "No search gave advice."
    return f"Lowest: {min(known, key=known.__getitem__)}. Highest: {max(known, key=known.__getitem__)}."


def simulate(desk: Desk, chosen: Choices) -> None:
    blocks.say(
        f"In each of {dynamics.ROUNDS} rounds, {dynamics.SHARE:.0%} of the refused follow their advice and are "
        "recorded as good. Then the model is refitted, and tested on people who took no advice."
    )
    kind = _kind("dynamics kind", "logistic")
    run = partial(dynamics.simulate, chosen.world, kind, chosen.seeds, dynamics.ROUNDS)
    if study := _study(desk, "dynamics", "Run the rounds", f"{chosen.in_words}; {_KINDS[kind].lower()}", run):
        lines = {TITLES[line["generator"]]: line for line in study.lines}
        for measure in dynamics.MEASURES:
            title, meaning = MEASURES[measure]
            st.subheader(title, anchor=False)
            blocks.say(meaning, " ", finding := _extremes({name: line[measure] for name, line in lines.items()}))
            if measure not in ("cost", "validity"):
                courses = {name: [each[measure] for each in line["by_round"]] for name, line in lines.items()}
                show(charts.over_rounds(courses, title), finding, key=measure)
            blocks.table(
                ["Advice", "After the last round"], [(n, in_words(line[measure])) for n, line in lines.items()]
            )


def train(desk: Desk, chosen: Choices) -> None:
    blocks.say("A network learns with its own counterfactuals, so that they come to look like real people.")
    world = chosen.world
    fields, usual = list(world.fields), training_study.fixed_field(world, None)
    fixed = st.selectbox(
        "A field that cannot change", fields, fields.index(usual), lambda n: world.data.schema[n].label
    )
    run = partial(training_study.compare, world, fixed, chosen.seeds)
    settings = f"{chosen.in_words}; {world.data.schema[fixed].label} fixed"
    if not (study := _study(desk, "train", "Train both ways", settings, run)):
        return
    plain, taught = study.lines
    rows = [(MEASURES[m][0], in_words(plain[m]), in_words(taught[m])) for m in training_study.MEASURES]
    blocks.table(["Measure", *training_study.TITLES.values()], rows, even=True)
    _meanings(training_study.MEASURES)

    def keep(report: Progress) -> list[str]:
        name = lab.keep_network(desk, world, fixed, report)
        return [f"It is saved as model {name}.", "An admin can activate it, under Data and model."]

    if not chosen.on_toy and study.settings == settings:
        job, label = Job(settings, "Training the network's rivals"), "Save such a network as a model version"
        jobs.offer(desk, jobs.MODELS, job, label, keep, failed="Nothing was saved.", primary=False)
