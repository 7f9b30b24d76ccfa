"""InterpretML's explainable boosting machine: a sum of tables, each over the bins of one input or a few."""

import json
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models.foreign.adapters import Estimator, Form
from contest_core.models.lookups import Lookup
from contest_core.schema import Array
from contest_core.wording import Text

#: In every table, the first place is that of a blank, and the last that of a level which training never saw.
_BLANK = 0
_UNSEEN = -1


class Ebm(Estimator):
    kind = "ebm"

    @property
    def inputs(self) -> list[str] | int:
        names = list(self.model.feature_names_in_)
        if names[0] == "feature_0000":  # it makes up names where it was given none
            return len(names)
        return names

    @property
    def forms(self) -> list[Form]:
        return ["number" if kind == "continuous" else "text" for kind in self.model.feature_types_in_]

    def predict(self, frame: Any) -> Array:
        return super().predict(_as_it_spells(self.model, frame))

    def dump(self) -> bytes:
        return getattr(self.model, "content", b"")


class EbmFile:
    """What `to_json` wrote, under the names of the fitted estimator. InterpretML itself cannot read it back."""

    stands_for = "interpret"

    def __init__(self, content: bytes) -> None:
        data = json.loads(content)["ebm"]
        (output,) = data["outputs"]
        if output["link"] != "logit":
            raise InputError(Text("models.objective", objective=output["link"], known=["logit"]))
        features = data["features"]
        self.content = content
        self.link_ = "logit"
        self.classes_ = output["classes"]
        self.intercept_ = np.array(data["intercept"], float)
        self.feature_names_in_ = [feature["name"] for feature in features]
        self.feature_types_in_ = [feature["type"] for feature in features]
        self.feature_bounds_ = np.array([[each.get("min"), each.get("max")] for each in features], float)
        self.bins_ = list(map(_bins_in_file, features))
        terms = data["terms"]
        self.term_features_ = [tuple(map(self.feature_names_in_.index, term["term_features"])) for term in terms]
        self.term_scores_ = [np.array(term["scores"], float) for term in terms]
        if all("bin_weights" in term for term in terms):
            self.bin_weights_ = [np.array(term["bin_weights"], float) for term in terms]

    def predict_proba(self, table: Any) -> Array:
        from scipy.special import expit

        places = iter(bin_numbers(self, table).astype(int).T)
        log_odds = np.full(len(table), self.intercept_[0])
        for scores in self.term_scores_:
            log_odds += scores[tuple(next(places) for _ in range(scores.ndim))]
        return expit(np.outer(log_odds, [-1, 1]))


def _bins_in_file(feature: dict[str, Any]) -> list[Any]:
    if "cuts" in feature:
        return [np.array(cuts, float) for cuts in feature["cuts"]]
    return [
        {str(word): number for number, group in enumerate(groups, 1) for word in np.ravel(group)}
        for groups in feature.get("categories", ())
    ]


def _as_it_spells(ebm: Any, table: Any) -> Any:
    """It knows a number that it takes for a category by the text of it, and 1 is not 1.0."""
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        return table
    spelled = table.copy()
    for name, levels in zip(table.columns, ebm.bins_, strict=False):
        if levels and isinstance(levels[0], dict) and table[name].dtype.kind in "fi":
            known = list(levels[0])
            words = dict(zip(pd.to_numeric(known, errors="coerce"), known, strict=True))
            spelled[name] = table[name].map(lambda x, words=words: words.get(x, str(x)), na_action="ignore")
    return spelled


def bin_numbers(ebm: Any, table: Any) -> Array:
    """A column for each dimension of each term, in their order."""
    import pandas as pd

    table = _as_it_spells(ebm, pd.DataFrame(table))
    columns = []
    for features in ebm.term_features_:
        for feature in features:
            levels = ebm.bins_[feature]  # pairs may have coarser bins
            bins = levels[min(len(levels), len(features)) - 1]
            values = table.iloc[:, feature]
            if isinstance(bins, dict):
                numbers = values.astype(str).map(bins).fillna(_UNSEEN)
            else:
                numbers = 1 + np.searchsorted(bins, values.to_numpy(float), side="right")
            columns.append(np.where(values.isna(), _BLANK, numbers))
    return np.column_stack(columns).astype(float)


def terms_of(ebm: Any, outputs: list[Lookup]) -> list[Lookup]:
    """Its tables over the cells of the fields. `outputs` give the columns of `bin_numbers`."""
    remaining = iter(outputs)
    terms = []
    for scores in ebm.term_scores_:
        own = [next(remaining) for _ in range(scores.ndim)]
        places = [np.nan_to_num(output.values, nan=_BLANK).astype(int) for output in own]
        terms.append(Lookup(tuple(output.axes[0] for output in own), scores[np.ix_(*places)]))
    return terms
