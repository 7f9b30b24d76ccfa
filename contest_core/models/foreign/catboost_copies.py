"""Copy CatBoost's trees into plain arrays.

CatBoost splits a category by a statistic of the past borrowers who had it, alone or in combination with other
categories and splits. Here each such split becomes a table of answers, with a dimension for each thing that it reads.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from contest_core.models import CompiledModel
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels, Tree, flat_trees
from contest_core.models.foreign.catboost_models import combined, hashes, keys_of, with_texts
from contest_core.models.from_sklearn import double_precision
from contest_core.models.joining import blanked_codes, shared_encoder
from contest_core.models.level_sets import CUT
from contest_core.models.symmetric import Questions, Split, SymmetricTrees, symmetric_tree
from contest_core.schema import Array, Flags, Schema

Json = Mapping[str, Any]
_MOST_ANSWERS = 50_000_000
_BEYOND = 1e300


class Fact(NamedTuple):
    """A field's level, or, with a cut, whether its number goes right."""

    column: int
    cut: float | None = None
    blank_left: bool = False


class Part(NamedTuple):
    """Something that a split reads, with its value for each state of one fact."""

    fact: Fact
    values: Any


class Question(NamedTuple):
    facts: tuple[Fact, ...]
    #: Whether a row goes right. It has a dimension for each fact.
    answers: Flags


def hashed_categories(model: Any) -> Callable[[Any], Any]:
    """What puts its hash in the place of each category of a table."""

    def hashed(table: Any) -> Any:
        table = with_texts(model, table)
        names = [table.columns[place] for place in model.get_cat_feature_indices()]
        words = sorted({word for name in names for word in table[name]})
        known = dict(zip(words, hashes(words), strict=True))
        for name in names:
            table[name] = table[name].map(known)
        return table

    return hashed


def flat_catboost(content: Json, width: int) -> FlatModels:
    """A model without categories."""
    features = content["features_info"]["float_features"]
    return _flat(content, lambda split: _on_a_number(features[split["float_feature_index"]], split["border"]), width, 1)


def _on_a_number(feature: Json, border: float) -> Split:
    cut = double_precision(np.array([border], float))[0]
    return feature["flat_feature_index"], float(cut), feature["nan_value_treatment"] != "AsTrue"


def _leaves(content: Json, values: Sequence[float], count: int, sign: int) -> Array:
    """As log-odds. With an output for each class, those are the second less the first."""
    table = np.reshape(values, (count, -1))
    scale, _ = content["scale_and_bias"]
    return sign * scale * (table @ [-1, 1][-table.shape[1] :])


def _intercept(content: Json, sign: int) -> float:
    bias = np.ravel(content["scale_and_bias"][1])
    return sign * float(bias @ [-1, 1][-len(bias) :])


def _flat(content: Json, node_of: Callable[[Json], Split], width: int, sign: int) -> FlatModels:
    trees = []
    for tree in content.get("oblivious_trees", ()):
        splits = [node_of(split) for split in tree["splits"] or ()]
        trees.append(symmetric_tree(splits, _leaves(content, tree["leaf_values"], 2 ** len(splits), sign)))
    for root in content.get("trees", ()):
        nodes = [root]
        rows = []
        for node in nodes:
            if "value" in node:
                rows.append((-1, _leaves(content, node["value"], 1, sign)[0], -1, -1, False))
                continue
            source, cut, blank_left = node_of(node["split"])
            rows.append((source, cut, len(nodes), len(nodes) + 1, blank_left))
            nodes += [node["left"], node["right"]]
        trees.append(Tree(*map(np.array, zip(*rows, strict=True))))
    return flat_trees(trees, width, boosted_from=_intercept(content, sign))


def with_categories(
    content: Json, schema: Schema, inputs: Sequence[Input], lines: Array, sign: int
) -> CompiledModel | SymmetricTrees:
    """`inputs` and `lines` say how each of its inputs follows from a field. `sign` turns it towards repayment."""
    questions = _Asker(content, inputs, lines).questions()
    own = Encoder(inputs=tuple(inputs))
    shared = shared_encoder(schema, trees=True, codes=blanked_codes(own))
    encoder = Encoder(inputs=tuple(shared.inputs[column] for column in own.columns))
    if all(len(question.facts) == 1 for question in questions):
        return _plain(content, schema, encoder, questions, sign)
    return SymmetricTrees(schema, encoder, _as_arrays(content, encoder, questions, sign))


def _plain(content: Json, schema: Schema, encoder: Encoder, questions: Sequence[Question], sign: int) -> CompiledModel:
    """Each set of levels becomes one more input, an indicator."""
    places = {entry: at for at, entry in enumerate(encoder.inputs)}
    nodes: list[Split] = []
    for (fact,), answers in questions:
        if fact.cut is None:
            *by_level, if_blank = answers.astype(float)
            indicator = Input(column=fact.column, by_level=tuple(by_level), if_blank=if_blank)
            nodes.append((places.setdefault(indicator, len(places)), CUT, False))
        else:
            nodes.append((encoder.columns.index(fact.column), fact.cut, fact.blank_left))
    flat = _flat(content, lambda split: nodes[split["split_index"]], len(places), sign)
    return CompiledModel(schema, Encoder(inputs=tuple(places)), flat)


def _as_arrays(content: Json, encoder: Encoder, questions: list[Question], sign: int) -> Questions:
    questions = [*questions, Question((), np.array(False))]  # it fills up a tree that is less deep
    facts = {fact: None for question in questions for fact in question.facts}
    place = {fact: at for at, fact in enumerate(facts)}
    read, strides = np.zeros((2, len(questions), max(len(question.facts) for question in questions)), np.int32)
    for at, question in enumerate(questions):
        shape = question.answers.shape
        read[at, : len(shape)] = [place[fact] for fact in question.facts]
        strides[at, : len(shape)] = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    trees = content["oblivious_trees"]
    depth = max(len(tree["splits"] or ()) for tree in trees)
    asked = np.full((len(trees), depth), len(questions) - 1, np.int32)
    leaves = np.zeros((len(trees), 2**depth))
    for at, tree in enumerate(trees):
        own = [split["split_index"] for split in tree["splits"] or ()]
        asked[at, : len(own)] = own
        leaves[at, : 2 ** len(own)] = _leaves(content, tree["leaf_values"], 2 ** len(own), sign)
    return Questions(
        input=np.array([encoder.columns.index(fact.column) for fact in facts], np.int32),
        cut=np.array([fact.cut for fact in facts], float),
        blank_left=np.array([fact.blank_left for fact in facts]),
        facts=read,
        strides=strides,
        first_answer=np.cumsum([0, *(question.answers.size for question in questions[:-1])]).astype(np.int32),
        answers=np.concatenate([question.answers.ravel() for question in questions]),
        asked=asked,
        leaves=leaves,
        intercept=np.array([_intercept(content, sign)]),
    )


class _Asker:
    """Turns each split of a model into a question about the fields."""

    def __init__(self, content: Json, inputs: Sequence[Input], lines: Array) -> None:
        self._about = content["features_info"]
        self._counts = content.get("ctr_data", {})
        self._inputs = inputs
        self._lines = lines

    def questions(self) -> list[Question]:
        """In the order in which CatBoost numbers its splits."""
        parts = []
        for at, feature in enumerate(self._about.get("float_features", ())):
            parts += [self._above(at, border) for border in feature["borders"] or ()]
        for at, feature in enumerate(self._about["categorical_features"]):
            parts += [self._equal(at, value) for value in feature.get("values", ())]
        questions = [Question((part.fact,), part.values) for part in parts]
        size = 0
        for statistic in self._about.get("ctrs", ()):
            facts, keys = self._keys(statistic["elements"])
            size += keys.size * len(statistic["borders"])
            if size > _MOST_ANSWERS:
                raise ValueError("The model combines too many levels for a table.")
            values = _statistic(statistic, self._counts[statistic["identifier"]], keys)
            questions += [Question(facts, values > np.float32(border)) for border in statistic["borders"]]
        return questions

    def _by_level(self, source: int) -> Part:
        entry = self._inputs[source]
        if entry.by_level is None:
            raise ValueError("The model takes a field of numbers for categories.")
        return Part(Fact(entry.column), np.array([*entry.by_level, entry.if_blank], float))

    def _category(self, feature: int) -> Part:
        fact, values = self._by_level(self._about["categorical_features"][feature]["flat_feature_index"])
        return Part(fact, np.nan_to_num(values).astype(np.int64))

    def _equal(self, feature: int, value: int) -> Part:
        fact, values = self._category(feature)
        return Part(fact, values == np.int64(value).astype(np.int32))

    def _above(self, feature: int, border: float) -> Part:
        source, cut, blank_left = _on_a_number(self._about["float_features"][feature], border)
        if self._inputs[source].by_level is not None:
            fact, values = self._by_level(source)
            return Part(fact, np.where(np.isnan(values), not blank_left, values > cut))
        slope, offset, blank = self._lines[source]
        if not np.isnan(blank):
            blank_left = bool(blank <= cut)
        own_cut = (cut - offset) / slope if slope else math.copysign(_BEYOND, cut - offset)
        return Part(Fact(self._inputs[source].column, float(own_cut), blank_left), np.array([False, True]))

    def _part(self, element: Json) -> Part:
        if "float_feature_index" in element:
            return self._above(element["float_feature_index"], element["border"])
        if "value" in element:
            return self._equal(element["cat_feature_index"], element["value"])
        return self._category(element["cat_feature_index"])

    def _keys(self, elements: Sequence[Json]) -> tuple[tuple[Fact, ...], Any]:
        """The key of the combination for each state of the facts that it reads."""
        parts = list(map(self._part, elements))
        sizes = {part.fact: len(part.values) for part in parts}
        if math.prod(sizes.values()) > _MOST_ANSWERS // 10:
            raise ValueError("The model combines too many levels for a table.")
        states = dict(zip(sizes, np.indices(tuple(sizes.values()), sparse=True), strict=True))
        keys = np.zeros(tuple(sizes.values()), np.uint64)
        for fact, values in parts:
            keys = combined(keys, values[states[fact]])
        return tuple(sizes), keys


def _statistic(about: Json, counts: Json, keys: Any) -> Any:
    """In single precision, as CatBoost works it out. A combination that it never saw has counts of zero."""
    known = keys_of(counts)
    table = np.array(counts["hash_map"], object).reshape(len(known), -1)[:, 1:].astype(np.float32)
    order = np.argsort(known)
    place = order[np.minimum(np.searchsorted(known[order], keys), len(known) - 1)]
    is_known = known[place] == keys
    tally = table[place] * is_known[..., None]
    if about["ctr_type"] in ("Counter", "FeatureFreq"):
        hits = tally[..., 0]
        total = is_known * np.float32(counts["counter_denominator"])
    elif about["ctr_type"] == "Buckets":
        hits = tally[..., about["target_border_idx"]]
        total = tally.sum(axis=-1)
    elif about["ctr_type"] == "Borders":
        hits = tally[..., about["target_border_idx"] + 1 :].sum(axis=-1)
        total = tally.sum(axis=-1)
    else:  # a mean of the target
        hits = tally[..., 0]
        total = tally[..., 1]
    share = (hits + np.float32(about["prior_numerator"])) / (total + np.float32(about["prior_denomerator"]))
    return (share + np.float32(about["shift"])) * np.float32(about["scale"])
