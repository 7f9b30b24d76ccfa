"""The recourse lab's three studies. Each runs on a click, and its results are kept with their settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import streamlit as st

from contest_core.desk import Desk
from contest_core.drawing.charts import recourse as charts
from contest_core.explainers.counterfactual import Limit
from contest_core.intervals import Mean, in_words
from contest_core.models.training import Progress
from contest_core.oversight import lab
from contest_core.recourse import comparison, dynamics, pictures, training_study
from contest_core.recourse.advising import title
from contest_core.recourse.claims import Study
from contest_core.recourse.generators import GENERATORS
from contest_core.recourse.learning import Kind
from contest_core.recourse.world import World
from contest_core.ui import blocks, files, jobs
from contest_core.ui.blocks import show
from contest_core.wording import Text
from contest_core.workspace.jobs import Job


@dataclass(frozen=True)
class LabChoices:
    world: World
    on_toy: bool
    setup: lab.Setup


def choices(desk: Desk) -> LabChoices:
    active = desk.workspace.deployment()
    names = {True: Text("lab.toy"), False: active.dataset.about.title}
    with st.container(horizontal=True):
        on_toy = st.selectbox(
            Text("lab.data"),
            list(names),
            format_func=names.__getitem__,
            key="lab data",
            width=300,
            persist_state="session",
        )
        seeds = st.number_input(Text("lab.seeds"), 2, 50, 10, key="lab seeds", width=300, persist_state="session")
    free = lab.world(desk, on_toy=on_toy)
    label = Text("lab.locks")
    key = f"locks {on_toy} {active.name}"
    locks = st.multiselect(
        label, free.changeable, format_func=lambda name: free.data.schema[name].label, key=key, persist_state="session"
    )
    world = lab.world(desk, on_toy=on_toy, limits=dict.fromkeys(locks, Limit(locked=True)))
    data = ""
    model = ""
    if not on_toy:
        data = active.dataset.about.title
        model = active.name
    locked = tuple(free.data.schema[name].label for name in locks)
    return LabChoices(world, on_toy, lab.Setup(data=data, model=model, seeds=seeds, locked=locked))


def _kind(key: str, default: Kind) -> Kind:
    label = Text("lab.which-kind")
    kinds = get_args(Kind)
    names = {kind: Text(f"lab.kind.{kind}") for kind in get_args(Kind)}
    return st.selectbox(label, kinds, kinds.index(default), names.__getitem__, key=key, persist_state="session")


def _study(
    desk: Desk, name: Literal["compare", "dynamics", "train"], setup: lab.Setup, run: Callable[[Progress], Study]
) -> lab.LabRun | None:
    def work(report: Progress) -> tuple[()]:
        lab.keep(desk, name, setup, run(report))
        return ()

    jobs.offer(desk, "lab", Job(name, Text("lab.running")), Text(f"lab.run.{name}"), work, failed=Text("lab.not-run"))
    if not (runs := lab.runs(desk, name)):
        return None
    shown = _chosen_run(desk, name, runs)
    blocks.banner("info", shown.finding, shown.answer)
    blocks.aside(Text("lab.run-on", day=desk.day_of(shown.ended), settings=str(shown.settings)))
    with blocks.workings(name):
        blocks.say(Text("lab.workings"))
        blocks.bullets(shown.details)
    files.download(Text("lab.download"), f"recourse-{name}.csv", lambda _: shown.as_csv())
    return shown


def _chosen_run(desk: Desk, study: str, runs: list[lab.LabRun]) -> lab.LabRun:
    def name(at: int) -> Text:
        day = desk.day_of(runs[at].ended)
        settings = str(runs[at].settings)
        return Text("lab.run-title", number=len(runs) - at, day=day, settings=settings)

    if len(runs) == 1:
        return runs[0]
    label = Text("lab.result-shown")
    key = f"run {study} {runs[0].ended}"
    return runs[st.selectbox(label, range(len(runs)), format_func=name, key=key, persist_state="session")]


def paths(kind: Kind) -> None:
    with st.spinner(Text("lab.searching")):
        found = pictures.paths(kind)
    person = st.slider(Text("lab.refused-person"), 1, len(found), key=f"person {kind}", persist_state="session")
    ends = {name: pictures.scene(kind).setting.model.score(path[-1:])[0] for name, path in found[person - 1].items()}
    low = min(ends, key=ends.__getitem__)
    high = max(ends, key=ends.__getitem__)
    finding = Text("lab.path-ends", first=title(low), low=ends[low], last=title(high), high=ends[high])
    blocks.say(finding)
    show(charts.search_paths(pictures.scene(kind), found[person - 1]), finding)
    rows = [(title(name), Text(f"lab.idea.{name}")) for name in GENERATORS]
    blocks.table([Text("lab.column.generator"), Text("lab.column.idea")], rows)


def compare(desk: Desk, chosen: LabChoices) -> None:
    blocks.say(Text("lab.about.compare"))
    kind = _kind("compare kind", "ensemble")
    run = partial(comparison.compare, chosen.world, kind, chosen.setup.seeds)
    if study := _study(desk, "compare", chosen.setup.model_copy(update={"kind": kind}), run):
        exact = study.lines[0]["model"] == "logistic"
        blocks.aside(Text("lab.own-search-exact" if exact else "lab.own-search-by-scores", method=title("nearest")))
        for measure in comparison.MEASURES:
            figures = {line["generator"]: line[measure] for line in study.lines}
            heading, finding = _section(measure, figures)
            if len({each["mean"] for each in figures.values()}) > 1:
                show(charts.means(figures, heading), finding, key=measure)
    if chosen.on_toy:
        st.header(Text("lab.search-paths"), anchor=False)
        paths(kind)


Measure = Literal[
    "validity", "cost", "implausibility", "unfaithfulness", "converged", "data_shift", "model_shift", "accuracy_loss"
]


def _section(measure: Measure, by_method: Mapping[str, Mean]) -> tuple[Text, Text]:
    """Begin a measure's section. Its heading and finding serve the chart too."""
    heading = Text(f"lab.measure.{measure}")
    finding = _extremes(by_method)
    st.subheader(heading, anchor=False)
    blocks.say(Text(f"lab.meaning.{measure}"), " ", finding)
    return heading, finding


def _extremes(by_method: Mapping[str, Mean]) -> Text:
    known = {name: measure["mean"] for name, measure in by_method.items() if measure["mean"] is not None}
    if not known:
        return Text("lab.no-advice")
    if len(set(known.values())) == 1:
        return Text("lab.same-for-all", mean=max(known.values()))
    lowest = min(known, key=known.__getitem__)
    highest = max(known, key=known.__getitem__)
    return Text("lab.extremes", lowest=title(lowest), highest=title(highest))


def simulate(desk: Desk, chosen: LabChoices) -> None:
    blocks.say(Text("lab.about.dynamics", rounds=dynamics.ROUNDS, share=dynamics.SHARE))
    kind = _kind("dynamics kind", "logistic")
    run = partial(dynamics.simulate, chosen.world, kind, chosen.setup.seeds, dynamics.ROUNDS)
    if study := _study(desk, "dynamics", chosen.setup.model_copy(update={"kind": kind}), run):
        lines = {line["generator"]: line for line in study.lines}
        for measure in dynamics.MEASURES:
            heading, finding = _section(measure, {name: line[measure] for name, line in lines.items()})
            if measure not in ("cost", "validity"):
                courses = {name: [each[measure] for each in line["by_round"]] for name, line in lines.items()}
                show(charts.over_rounds(courses, heading), finding, key=measure)
            rows = [(title(name), in_words(line[measure])) for name, line in lines.items()]
            blocks.table([Text("lab.column.advice"), Text("lab.column.last-round")], rows)


def train(desk: Desk, chosen: LabChoices) -> None:
    blocks.say(Text("lab.about.train"))
    world = chosen.world
    fixed = st.selectbox(
        Text("lab.fixed-field"),
        world.lockable,
        world.lockable.index(training_study.fixed_field(world, None)),
        lambda name: world.data.schema[name].label,
        key=f"lab fixed {chosen.setup.model}",
        persist_state="session",
    )
    setup = chosen.setup.model_copy(update={"fixed": world.data.schema[fixed].label})
    if not (study := _study(desk, "train", setup, partial(training_study.compare, world, fixed, setup.seeds))):
        return
    names = {measure: Text(f"lab.measure.{measure}") for measure in training_study.MEASURES}
    rows = [(name, *(in_words(line[measure]) for line in study.lines)) for measure, name in names.items()]
    blocks.table([Text("lab.column.measure"), *map(title, training_study.METHODS)], rows, even=True)
    blocks.bullets(
        blocks.tag("span", blocks.tag("strong", names[measure]), ". ", Text(f"lab.meaning.{measure}"))
        for measure in training_study.MEASURES
    )

    def keep(report: Progress) -> list[str]:
        name = lab.keep_network(desk, world, fixed, report)
        return [Text("lab.saved", model=name), Text("lab.admin-activates")]

    if not chosen.on_toy and study.settings == setup:
        job = Job(repr(setup), Text("lab.training-rivals"))
        label = Text("lab.save")
        jobs.offer(desk, jobs.MODELS, job, label, keep, failed=Text("lab.nothing-saved"), primary=False)
