"""alibi, lime, DiCE and scikit-learn, set up as their users would, on a deployment's own model."""

import contextlib
import io
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from contest_core.explainers.anchors.with_alibi import read_rule
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Condition
from contest_core.workspace.deployment import Deployment


class Peers:
    def __init__(self, deployment: Deployment, fitted: Sequence[Any] = ()) -> None:
        """`fitted` are an imported model and its rivals. Contest's own are fitted again from their recipes."""
        self.fitted = fitted
        self.deployment = deployment
        self.columns = list(deployment.model.columns)
        self.fields = [deployment.schema.fields[column] for column in self.columns]
        self.names = [field.name for field in self.fields]
        self.levels = {at: list(field.codes) for at, field in enumerate(self.fields) if field.levels}
        self.training = deployment.space.rows[:, self.columns]
        self.estimator = fitted[0] if fitted else self._fit(deployment.fitting.recipe)
        if not np.allclose(self.predict_proba(self.training)[:, 1], deployment.model.score(deployment.space.rows)):
            raise RuntimeError("The stored model differs from its recipe here. Delete the benchmark's workspace.")

    def _fit(self, recipe: Any) -> Any:
        return recipe.estimator().fit(self._encoded(self.training), self.deployment.space.repaid)

    def _encoded(self, rows: Any) -> Array:
        if self.fitted:
            values = np.array(rows, dtype=float)
            for at, codes in self.levels.items():
                values[:, at] = np.array(codes, dtype=float)[values[:, at].astype(int)]
            return values
        whole = np.zeros((len(rows), len(self.deployment.schema.fields)))
        whole[:, self.columns] = np.asarray(rows, dtype=float)
        return self.deployment.others.rivals.encoder.transform(whole)

    def predict_proba(self, rows: Any) -> Array:
        return self.estimator.predict_proba(self._encoded(rows))

    @cached_property
    def rivals(self) -> list[Any]:
        return [*self.fitted[1:]] or [self._fit(recipe) for recipe in self.deployment.others.rivals.selection.recipes]

    def vote(self, point: Array) -> Array:
        inputs = self._encoded(point[None, self.columns])
        return np.array([rival.predict_proba(inputs)[0, 1] for rival in self.rivals])

    @cached_property
    def alibi(self) -> Any:
        from alibi.explainers import AnchorTabular

        return AnchorTabular(self.predict_proba, self.names, categorical_names=self.levels, seed=0).fit(self.training)

    def anchor(self, subject: Subject) -> tuple[Condition, ...]:
        explanation = self.alibi.explain(subject.point[self.columns], threshold=0.95)
        return read_rule(subject, self.alibi, explanation, np.ones(len(self.columns)))

    @cached_property
    def lime(self) -> Any:
        from lime.lime_tabular import LimeTabularExplainer

        return LimeTabularExplainer(self.training, categorical_features=list(self.levels), random_state=0)

    def weights(self, point: Array) -> Any:
        return self.lime.explain_instance(point[self.columns], self.predict_proba, num_features=len(self.names))

    def _frame(self, rows: Array) -> pd.DataFrame:
        frame = pd.DataFrame(rows, columns=self.names)
        frame = frame.astype({field.name: int for field in self.fields if not field.decimals})
        return frame.astype({self.names[at]: str for at in self.levels})

    @cached_property
    def dice(self) -> Any:
        import dice_ml

        frame = self._frame(self.training).assign(repaid=self.deployment.space.repaid.astype(int))
        numbers = [field.name for field in self.fields if not field.levels]
        data = dice_ml.Data(dataframe=frame, continuous_features=numbers, outcome_name="repaid")
        return dice_ml.Dice(data, dice_ml.Model(model=self, backend="sklearn"), method="random")

    def counterfactuals(self, point: Array, count: int = 3, wanted: int = 1) -> list[Array]:
        from raiutils.exceptions import UserConfigValidationException

        query = self._frame(point[None, self.columns])
        try:
            with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
                result = self.dice.generate_counterfactuals(query, total_CFs=count, desired_class=wanted, random_seed=0)
        except UserConfigValidationException:  # its way of saying that it found none
            return []
        frame = result.cf_examples_list[0].final_cfs_df
        found = np.tile(point, (len(frame), 1))
        found[:, self.columns] = frame[self.names].to_numpy(dtype=float)
        return list(found)
