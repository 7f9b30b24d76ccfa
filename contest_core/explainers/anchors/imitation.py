"""The search for a rule asks hundreds of questions in turn, so for a costly model it asks an imitation.

No claim rests on the imitation: the rule that it leads to is certified on the model's own answers.
"""

from dataclasses import replace

import numpy as np

from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.models.encoder import one_hot
from contest_core.models.from_sklearn import read_trees
from contest_core.models.level_sets import LevelSets
from contest_core.models.training import one_thread
from contest_core.schema import Space

_SAMPLES = 10_000


def searched_on(subject: Subject, sampler: Sampler) -> Subject:
    """The person before their model, or before its imitation where each call is costly."""
    if subject.frugal is None:
        return subject
    key = ("imitation", subject.point.tobytes(), *(pool.tobytes() for pool in sampler.pools))
    imitation = subject.frugal.once(key, lambda: _imitation(subject, sampler))
    imitated = replace(subject, model=replace(subject.model, scorer=imitation))
    vars(imitated).update(decision=subject.decision)
    vars(imitated.model).update(columns=subject.columns)
    return imitated


def _imitation(subject: Subject, sampler: Sampler) -> CompiledModel:
    """It learns from samples that keep anything from none to all of the person's own values, as rules do."""
    from scipy.special import logit
    from sklearn.ensemble import HistGradientBoostingRegressor

    rng = np.random.default_rng(0)
    rows = sampler.draw(_SAMPLES, rng)
    kept = rng.random(rows.shape) < rng.random((_SAMPLES, 1)) ** 2
    rows = subject.schema.derived(np.where(kept, subject.point, rows))
    scores = subject.model.score(rows)
    encoder = one_hot(Space(subject.schema, rows, scores > subject.model.threshold), subject.model.scorer.columns)
    inputs = encoder.transform(rows)
    inputs[:, np.isnan(inputs).all(axis=0)] = 0  # boosting cannot bin an input that is always blank
    boosting = HistGradientBoostingRegressor(learning_rate=0.2, max_iter=100, early_stopping=False, random_state=0)
    with one_thread():
        boosting.fit(inputs, logit(np.clip(scores, 1e-3, 1 - 1e-3)))
    return CompiledModel(subject.schema, encoder, read_trees(boosting, LevelSets(inputs.shape[1])))
