"""Categorical splits and ONNX graphs, against each library's own scores for every possible record."""

import json

import lightgbm
import numpy as np
import onnx
import pytest
import xgboost
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from contest_core import open_workspace
from contest_core.explainers.counterfactual import nearest, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.models import DecisionModel
from contest_core.models.foreign import formats
from contest_core.models.foreign.compiling import compile_model
from contest_core.models.foreign.layout import ForeignModel, InputColumn, Layout
from contest_core.models.joining import on_shared_inputs, shared_encoder
from contest_core.schema import Field, Schema, Space
from contest_core.workspace.folder import WorkspaceFolder
from tests.models.zoo import GOOD, TABLE, categories, saved
from tests.support import every_record, legal, levels, number

pytestmark = pytest.mark.filterwarnings("ignore")


def _space():
    """Field `c` has more levels than one word of a bit set holds, and training never saw its first."""
    many = levels(*(f"k{at}" for at in range(40)))
    fields = (
        number("a", 0, 14, may_be_blank=True),
        Field(name="c", label="c", kind="unordered", levels=many, may_be_blank=True),
        number("b", 1, 2.2, decimals=1),
        Field(name="d", label="d", kind="unordered", levels=levels("30", "4", "17")),
    )
    rng = np.random.default_rng(0)
    rows = np.array([rng.choice(legal(field)[field.name == "c" :], 1500) for field in fields]).T
    rows[:, 0] -= rows[:, 0] % 2  # so that a cut between two values is a legal value itself
    signal = rows[:, 0] / 5 - rows[:, 2] + rng.normal(0, 1.5, 40)[rows[:, 1].astype(int)] + (rows[:, 3] == 1)
    rows[:, :2][rng.random((1500, 2)) < 0.1] = np.nan
    return Space(Schema(fields=fields), rows, signal + rng.logistic(size=1500) > 0)


SPACE = _space()
RECORDS = every_record(SPACE)


def with_categories(estimator, form=lambda fitted: fitted):
    """Its lender's categories run in another order than the schema's."""
    known = {"c": (None, *SPACE.schema["c"].codes[1:]), "d": (30, 4, 17)}
    layout = Layout(
        columns=tuple(
            InputColumn(name=n, field=n, values=known.get(n), category=n in known) for n in SPACE.schema.names
        )
    )
    frame = layout.frame(SPACE.schema, SPACE.rows)
    frame["c"] = frame.c.cat.reorder_categories(frame.c.cat.categories[::-1])
    return ForeignModel(formats.from_object(form(estimator.fit(frame, SPACE.repaid))), layout, SPACE.schema)


def as_onnx(content):
    columns = [
        InputColumn(name=f.name, field=f.name, values=tuple(range(len(f.levels))) or None) for f in SPACE.schema.fields
    ]
    return ForeignModel(formats.load("onnx", content), Layout(columns=tuple(columns), named=False), SPACE.schema)


def converted(*steps):
    if "alpha" in LogisticRegression().get_params():
        pytest.skip("skl2onnx, which writes the test's file, cannot be imported with scikit-learn 1.10")
    from skl2onnx import to_onnx

    rows = SPACE.rows.astype(np.float32)
    return as_onnx(
        to_onnx(make_pipeline(SimpleImputer(), *steps).fit(rows, SPACE.repaid), rows[:1]).SerializeToString()
    )


def by_hand(transform, classes):
    """The modes that other converters write, with a set of categories as a chain of tests that share a branch."""
    splits = [("EQ", 1, 3, 3, 1, 0), ("EQ", 1, 35, 3, 2, 1), ("EQ", 1, 7, 3, 4, 0), ("LT", 0, 6, 5, 6, 1)]
    splits += [("GTE", 2, 1.7, 7, 8, 0), ("GT", 0, 3, 9, 10, 1)]
    rows = [(f"BRANCH_{mode}", source, float(cut), *rest) for mode, source, cut, *rest in splits]
    names = ("modes", "featureids", "values", "truenodeids", "falsenodeids", "missing_value_tracks_true")
    columns = zip(*rows, *[("LEAF", 0, 0.0, 0, 0, 0)] * 5, strict=True)
    count = 5 * len(classes)
    node = onnx.helper.make_node(
        *("TreeEnsembleClassifier", ["x"], ["label", "chances"]),
        **{f"nodes_{name}": column for name, column in zip(names, columns, strict=True)},
        **{"nodes_nodeids": range(11), "nodes_treeids": [0] * 11, "class_treeids": [0] * count},
        **{"class_nodeids": np.repeat(range(6, 11), len(classes)).tolist(), "class_ids": classes * 5},
        **{"class_weights": np.random.default_rng(1).normal(0, 2, count).tolist(), "classlabels_int64s": [0, 1]},
        **{"domain": "ai.onnx.ml", "post_transform": transform, "base_values": [0.2] if len(classes) == 1 else None},
    )
    info = onnx.helper.make_tensor_value_info
    outputs = [info("label", onnx.TensorProto.INT64, [None]), info("chances", onnx.TensorProto.FLOAT, [None, 2])]
    graph = onnx.helper.make_graph([node], "trees", [info("x", onnx.TensorProto.FLOAT, [None, 4])], outputs)
    opsets = [onnx.helper.make_opsetid("ai.onnx.ml", 3), onnx.helper.make_opsetid("", 17)]
    return as_onnx(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString())


def light(**settings):
    return lightgbm.LGBMClassifier(n_estimators=12, num_leaves=8, min_data_per_group=5, verbose=-1, **settings)


def boosted(**settings):
    return xgboost.XGBClassifier(n_estimators=12, max_depth=4, enable_categorical=True, n_jobs=1, **settings)


MODELS = {
    "lightgbm": lambda: with_categories(light()),
    "lightgbm booster": lambda: with_categories(light(max_cat_to_onehot=64), lambda fitted: fitted.booster_),
    "xgboost": lambda: with_categories(boosted(gamma=2)),
    "xgboost booster": lambda: with_categories(boosted(max_cat_to_onehot=64), lambda fitted: fitted.get_booster()),
    "histogram boosting": lambda: with_categories(HistGradientBoostingClassifier(max_iter=12, max_leaf_nodes=8)),
    "onnx forest": lambda: converted(StandardScaler(), RandomForestClassifier(9, max_depth=6, random_state=0)),
    "onnx boosting": lambda: converted(GradientBoostingClassifier(n_estimators=20, random_state=0)),
    "onnx histogram boosting": lambda: converted(HistGradientBoostingClassifier(max_iter=8, max_leaf_nodes=8)),
    "onnx linear": lambda: converted(StandardScaler(), LogisticRegression()),
    "onnx with one score": lambda: by_hand("LOGISTIC", [0]),
    "onnx with two": lambda: by_hand("SOFTMAX", [0, 1]),
}


@pytest.mark.parametrize("kind", MODELS)
def test_the_copy_scores_every_record_as_its_library_and_its_proofs_hold(kind):
    original = MODELS[kind]()
    copy = compile_model(original, SPACE)
    scores = original.score(RECORDS)
    assert np.abs(copy.score(RECORDS) - scores).max() < 2e-6
    inputs = shared_encoder(SPACE.schema, trees=bool(copy.trees)).transform(RECORDS)
    assert np.abs(on_shared_inputs(copy).score(inputs)[0] - scores).max() < 2e-6
    threshold = scores.mean()
    for point in SPACE.rows[~np.isnan(SPACE.rows).any(axis=1)][:12]:
        subject = Subject(DecisionModel(copy, threshold), SPACE, point)
        legal_moves = (RECORDS[:, 1] > 0) & ~np.isnan(RECORDS[:, 0])
        flips = RECORDS[legal_moves & ((scores > threshold) != (original.score(point[None]) > threshold))]
        (found,) = nearest(subject, rooms_within(subject, {}), 4).found
        assert found.proven_nearest
        assert found.distance == pytest.approx(SPACE.distance(point, flips).min(), rel=1e-6)


def test_a_number_that_is_taken_for_a_category_leaves_a_black_box():
    layout = Layout(columns=(InputColumn(name="a", field="a"),))
    model = light().fit(layout.frame(SPACE.schema, SPACE.rows), SPACE.repaid, categorical_feature=["a"])
    assert compile_model(ForeignModel(formats.from_object(model), layout, SPACE.schema), SPACE) is None


@pytest.mark.usefixtures("few_rivals")
@pytest.mark.parametrize("source", ["lender", "booster", "earlier file"])
def test_xgboost_gets_rivals_from_the_settings_that_are_stated(init, contest, folder, tmp_path, source):
    settings = {"learning_rate": 0.25, "subsample": 0.75}
    table = categories(TABLE)
    booster = boosted(**settings).fit(table, GOOD).get_booster()
    init("--no-model")
    if source == "earlier file":
        booster.set_attr(scikit_learn=json.dumps(settings | {"max_depth": 4, "gamma": None, "n_estimators": 99}))
    (file := tmp_path / "model").write_bytes(saved(booster))
    if source == "lender":
        (process := tmp_path / "process.toml").write_text("[xgboost]\nmax_dept = 4")
        assert "settings: max_dept" in contest("models", "add", file, "--process", process)[2]
        assert "imported XGBoost file" in contest("models", "train", "--process", process)[2]
        process.write_text("[xgboost]\nmax_depth = 4\neta = 0.25\nsubsample = 0.75")
        assert contest("models", "add", file, "--process", process)[0] == 0
    else:
        open_workspace(folder).add_model(booster if source == "booster" else file)
    deployment = WorkspaceFolder(folder).deployment("v1")
    rivals = deployment.others.rivals
    train = deployment.dataset.split[0]
    again = boosted(**settings, **rivals.selection.recipes[2].settings).fit(table.iloc[train], GOOD[train])
    assert rivals.scores(deployment.dataset.rows)[2] == pytest.approx(again.predict_proba(table)[:, 1], abs=2e-6)
