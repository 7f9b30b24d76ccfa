"""The process that yields a model: which family, which settings, which seed.

The deployed model and its rivals are draws from one process, so the process decides the verdict.
"""

from typing import Any, Literal, get_args

import numpy as np
import pydantic

from contest_core.schema import Frozen
from contest_core.wording import Text

Family = Literal["forest", "boosting", "logistic", "tree", "own", "card", "given"]
Setting = bool | int | float | str
TOLERANCE = 0.03
# A tree of a forest learns from at most this many rows, so that training time stays bounded.
_ROWS_FOR_A_TREE = 3000


def family_name(family: str) -> Text:
    names: dict[str, Text] = {known: Text(f"models.family.{known}") for known in get_args(Family)}
    return names[family]


class SettingRange(Frozen):
    """A setting drawn between two bounds, evenly on a log scale."""

    low: float = pydantic.Field(gt=0)
    high: float = pydantic.Field(gt=0)
    whole: bool = False

    def draw(self, rng: np.random.Generator) -> float:
        value = float(np.exp(rng.uniform(np.log(self.low), np.log(self.high))))
        if self.whole:
            return round(value)
        return float(f"{value:.3g}")

    def __str__(self) -> str:
        return Text("models.setting-range", low=self.low, high=self.high)


class Recipe(Frozen):
    family: Family
    settings: dict[str, Setting]

    def estimator(self) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
        from sklearn.impute import SimpleImputer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.tree import DecisionTreeClassifier

        if self.family == "forest":
            return RandomForestClassifier(**self.settings)
        if self.family == "boosting":
            return HistGradientBoostingClassifier(early_stopping=False, **self.settings)
        if self.family == "tree":
            return DecisionTreeClassifier(**self.settings)
        imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
        settings: dict[str, Any] = {"max_iter": 1000} | self.settings
        if "C" in settings and "alpha" in LogisticRegression().get_params():  # its name from scikit-learn 1.10 on
            settings["alpha"] = 1 / settings.pop("C")
        return make_pipeline(imputer, StandardScaler(), LogisticRegression(**settings))


class Process(Frozen):
    #: Each family has an equal chance. A setting is fixed or drawn; the seed is always drawn.
    families: dict[Family, dict[str, Setting | SettingRange]] = pydantic.Field(min_length=1)
    #: A draw is kept if its AUC on the held-out fifth is at most this far below the deployed recipe's.
    tolerance: float = pydantic.Field(default=TOLERANCE, ge=0, le=1)

    def draw(self, rng: np.random.Generator) -> Recipe:
        family = list(self.families)[rng.integers(len(self.families))]
        ranges = self.families[family]
        settings = {
            name: value.draw(rng) if isinstance(value, SettingRange) else value for name, value in ranges.items()
        }
        return Recipe(family=family, settings=settings | {"random_state": int(rng.integers(2**31))})

    def first(self, family: Family) -> Recipe:
        """The first draw of a family from a fixed random stream."""
        rng = np.random.default_rng(0)
        while (recipe := self.draw(rng)).family != family:
            pass
        return recipe


def mixed_process(rows: int = 0) -> Process:
    capped = {"max_samples": _ROWS_FOR_A_TREE} if 0.75 * rows > _ROWS_FOR_A_TREE else {}
    return Process(
        families={
            "forest": {
                "n_estimators": 100,
                **capped,
                "max_features": SettingRange(low=0.25, high=0.75),
                "min_samples_leaf": SettingRange(low=1, high=5, whole=True),
                "max_leaf_nodes": SettingRange(low=48, high=128, whole=True),
            },
            "boosting": {
                "max_iter": SettingRange(low=50, high=150, whole=True),
                "learning_rate": SettingRange(low=0.03, high=0.15),
                "max_leaf_nodes": SettingRange(low=4, high=16, whole=True),
                "min_samples_leaf": SettingRange(low=10, high=40, whole=True),
                "l2_regularization": SettingRange(low=0.1, high=10),
                "max_features": SettingRange(low=0.3, high=1),
            },
            "logistic": {"C": SettingRange(low=0.01, high=10)},
        }
    )
