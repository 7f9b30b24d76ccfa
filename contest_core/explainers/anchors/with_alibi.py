"""A rule from alibi's `AnchorTabular`. Only the rule is taken; its precision is measured afresh."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.explainers.subject import Subject
from contest_core.global_random import ONE_AT_A_TIME
from contest_core.schema import Array, Condition
from contest_core.wording import Text


def is_installed() -> bool:
    return find_spec("alibi") is not None


def require() -> None:
    if not is_installed():
        raise InputError(Text("explainers.install-alibi"))


def alibi_rule(subject: Subject, target: float, seed: int) -> tuple[Condition, ...]:
    require()
    from alibi.explainers import AnchorTabular

    columns = list(subject.columns)
    fields = [subject.schema.fields[column] for column in columns]
    # alibi knows no blanks, so they become one more level, or a number below all others.
    blanks = np.array([len(f.levels) or subject.space.seen[c][0] - 1 for f, c in zip(fields, columns, strict=True)])
    # It gives its rule as text, with two decimals. So it gets whole numbers, and names without spaces.
    scales = np.array([1 if field.levels else 10**field.decimals for field in fields])

    def filled(rows: Array) -> Array:
        return np.round(np.where(np.isnan(rows[..., columns]), blanks, rows[..., columns]) * scales)

    def predict(inputs: Array) -> Any:
        rows = subject.copies(len(inputs))
        is_blank = (inputs == np.round(blanks * scales)) & [field.may_be_blank for field in fields]
        rows[:, columns] = np.where(is_blank, np.nan, inputs / scales)
        return subject.model.approves(rows).astype(int)

    levels = {at: [*field.codes, "blank"] for at, field in enumerate(fields) if field.levels}
    with ONE_AT_A_TIME:
        explainer = AnchorTabular(predict, [f"f{at}" for at in columns], categorical_names=levels, seed=seed)
        explainer.fit(filled(subject.space.rows))
        explanation = explainer.explain(filled(subject.point), threshold=target)
    return read_rule(subject, explainer, explanation, scales)


def read_rule(subject: Subject, explainer: Any, explanation: Any, scales: Array) -> tuple[Condition, ...]:
    """alibi's rule as conditions. It saw each of the model's fields multiplied by its scale."""
    conditions = []
    for at in dict.fromkeys(explanation.raw["feature"]):
        column = subject.columns[at]
        field = subject.schema.fields[column]
        own = subject.numbers[column]
        if np.isnan(own):
            conditions.append(Condition(field=field.name, blank="only"))
        elif field.levels:
            conditions.append(Condition(field=field.name, levels=(field.codes[int(own)],)))
        else:
            above, at_most = _ends(explainer.feature_names[at], explanation.anchor, float(scales[at]))
            conditions.append(Condition(field=field.name, above=above, at_most=at_most))
    return tuple(conditions)


def _ends(name: str, texts: list[str], scale: float) -> tuple[float | None, float | None]:
    """Read `a < name <= b`, `name > a` and `name <= b`."""
    lows = []
    highs = []
    for words in (words for words in map(str.split, texts) if name in words):
        at = words.index(name)
        if at:
            lows.append(words[0])
        elif words[1] == ">":
            lows.append(words[2])
        if words[at + 1] == "<=":
            highs.append(words[-1])
    low, high = ([float(number) / scale for number in numbers] for numbers in (lows, highs))
    return max(low, default=None), min(high, default=None)
