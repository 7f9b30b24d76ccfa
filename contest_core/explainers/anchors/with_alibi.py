"""A rule from alibi's `AnchorTabular`. Only the rule is taken; its precision is measured afresh."""

import threading
from importlib.util import find_spec
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Condition

HOW_TO_INSTALL = (
    "The alibi engine is not installed. On Python 3.11 or 3.12, run `pip install alibi==0.9.6 'pyarrow<26'`. "
    "Its licence allows teaching and other non-production use only. The built-in engine needs nothing."
)
# alibi draws from NumPy's global generator, so two searches at once would not be repeatable.
_ONE_AT_A_TIME = threading.Lock()


def is_installed() -> bool:
    return find_spec("alibi") is not None


def require() -> None:
    if not is_installed():
        raise InputError(HOW_TO_INSTALL)


def alibi_rule(subject: Subject, target: float, seed: int) -> tuple[Condition, ...]:
    require()
    from alibi.explainers import AnchorTabular

    columns = list(subject.columns)
    fields = [subject.schema.fields[column] for column in columns]
    # alibi knows no blanks, so they become one more level, or a number below all others.
    blanks = np.array([len(f.levels) or subject.space.seen[c][0] - 1 for f, c in zip(fields, columns, strict=True)])

    def filled(rows: Array) -> Array:
        return np.where(np.isnan(rows[..., columns]), blanks, rows[..., columns])

    def predict(inputs: Array) -> Any:
        rows = subject.copies(len(inputs))
        rows[:, columns] = np.where((inputs == blanks) & [field.may_be_blank for field in fields], np.nan, inputs)
        return subject.model.approves(rows).astype(int)

    levels = {at: [*field.codes, "blank"] for at, field in enumerate(fields) if field.levels}
    with _ONE_AT_A_TIME:
        explainer = AnchorTabular(predict, [field.name for field in fields], categorical_names=levels, seed=seed)
        explainer.fit(filled(subject.space.rows))
        explanation = explainer.explain(filled(subject.point), threshold=target)
    return read_rule(subject, explainer, explanation)


def read_rule(subject: Subject, explainer: Any, explanation: Any) -> tuple[Condition, ...]:
    """alibi's rule as conditions, from its bins and not from its rounded text."""
    conditions = []
    for at in dict.fromkeys(explanation.raw["feature"]):
        column = subject.columns[at]
        field, own = subject.schema.fields[column], subject.point[column]
        if np.isnan(own):
            conditions.append(Condition(field=field.name, blank="only"))
        elif field.levels:
            conditions.append(Condition(field=field.name, levels=(field.codes[int(own)],)))
        else:
            texts = [text for text in explanation.anchor if field.name in text.split()]
            conditions.append(_interval(field.name, texts, explainer.samplers[0].disc.lambdas[at].keywords["qts"]))
    return tuple(conditions)


def _interval(name: str, texts: list[str], edges: Array) -> Condition:
    """Read `a < name <= b`, `name > a` and `name <= b`."""
    lows, highs = [], []
    for words in map(str.split, texts):
        at = words.index(name)
        lows += [words[0]] if at else [words[2]] if words[1] == ">" else []
        highs += [words[-1]] if words[at + 1] == "<=" else []

    def exact(numbers: list[str]) -> list[float]:
        return [float(edges[np.abs(edges - float(number)).argmin()]) for number in numbers]

    return Condition(field=name, above=max(exact(lows), default=None), at_most=min(exact(highs), default=None))
