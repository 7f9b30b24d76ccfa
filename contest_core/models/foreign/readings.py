"""All the ways in which a model might want its table. Its file records only part of that."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.foreign.adapters import Foreign, Form, XGBoost
from contest_core.models.foreign.layout import ForeignModel, InputColumn, Layout, level_names
from contest_core.models.foreign.spelling import Doubt, Levels, Way, number_ways
from contest_core.schema import Field, Schema
from contest_core.schema.cells import BLANKS, as_text
from contest_core.schema.fields import name_key
from contest_core.wording import Text
from contest_core.wording.text import to_data

AS_IS = "as-is"
ALL_ROUNDS = "all-rounds"
BEST_ROUND = "best-round"
#: The forms to try for levels that are words and for those that are digits, where the model does not say.
_FORMS: tuple[tuple[Form, Form], ...] = (
    ("text", "number"),
    ("category", "number"),
    ("category", "category"),
    ("text", "text"),
    ("number", "number"),
)


@dataclass(frozen=True, eq=False)
class Change:
    """Another way to give the model its table."""

    words: Text
    doubt: Doubt
    #: The fields that it concerns, and their columns by name.
    fields: tuple[str, ...] = ()
    columns: Mapping[str, InputColumn] = field(default_factory=dict)
    missing: float | None = None
    foreign: Foreign | None = None
    #: What a lender states with `--reading` to choose it.
    options: tuple[str, ...] = ()

    @property
    def label(self) -> Text:
        if self.fields:
            return Text("models.given-for", way=self.words, fields=self.fields)
        return self.words

    def only(self, names: Collection[str]) -> "Change":
        """The same for these columns alone."""
        columns = {name: column for name, column in self.columns.items() if name in names}
        return replace(self, columns=columns, fields=tuple(dict.fromkeys(column.field for column in columns.values())))

    def on(self, model: ForeignModel) -> ForeignModel:
        columns = tuple(self.columns.get(column.name, column) for column in model.layout.columns)
        missing = model.layout.missing if self.missing is None else self.missing
        layout = model.layout.model_copy(update={"columns": columns, "missing": missing})
        return replace(model, layout=layout, foreign=self.foreign or model.foreign)


@dataclass(frozen=True, eq=False)
class Reading:
    """The likeliest way, once each column's form is chosen, and what else it could be."""

    model: ForeignModel
    #: Changes that a lender would make to the whole table, and the same for one field at a time.
    whole: list[Change]
    single: list[Change]
    #: Levels that the model and the table do not share.
    notes: list[str]
    #: Fields with blanks, where the model takes only words and knows none that could stand for a blank.
    unfilled: tuple[str, ...] = ()

    @property
    def coded(self) -> bool:
        return any(change.doubt == "blind" for change in self.whole)


def readings(foreign: Foreign, dataset: Dataset, notes: list[str]) -> Iterator[list[Reading]]:
    """For each code table, the readings to try in turn."""
    schema = dataset.schema
    foreign, others = _rounds(foreign)
    choices = _columns(foreign, schema, notes)
    vocabularies = foreign.vocabularies
    names = foreign.inputs if isinstance(foreign.inputs, list) else [column.name for column in choices[0]]
    stated = dict(zip(names, foreign.forms or (), strict=False))
    tables: list[str | None] = [None]
    if len(schema.tables) > 1:
        tables += schema.tables
    for table in tables:
        tried = []
        for columns in choices:
            layout = Layout(columns=tuple(columns), named=not isinstance(foreign.inputs, int), table=table)
            model = ForeignModel(foreign, layout, schema)
            for forms in _FORMS[:1] if stated else _FORMS:
                tried.append(_reading(model, dataset, vocabularies, stated, forms, others))
        yield tried


def _rounds(foreign: Foreign) -> tuple[Foreign, list[Change]]:
    """After early stopping, XGBoost's estimators stop at the best round, and a bare booster goes on to the last.

    An estimator's file says that it is one. The booster that was taken out of an estimator does not.
    """
    if not isinstance(foreign, XGBoost):
        return foreign, []
    changes = [Change(Text("models.given.zero-as-blank"), "open", missing=0, options=("missing=0",))]
    for code in (-1, -999, -9999):
        words = Text("models.given.code-as-blank", code=code)
        changes.append(Change(words, "open", missing=code, options=(f"missing={code}",)))
    best = getattr(foreign.model, "best_iteration", None)
    last = foreign.model.num_boosted_rounds()
    if best is None or best + 1 >= last:
        return foreign, changes
    whole = XGBoost(foreign.model.copy())
    whole.model.set_attr(best_iteration=None)
    if foreign.model.attr("scikit_learn"):
        words = Text("models.given.all-rounds", rounds=last)
        return foreign, [*changes, Change(words, "far", foreign=whole, options=(ALL_ROUNDS,))]
    words = Text("models.given.best-rounds", rounds=best + 1)
    return whole, [*changes, Change(words, "shown", foreign=foreign, options=(BEST_ROUND,))]


def _reading(
    model: ForeignModel,
    dataset: Dataset,
    vocabularies: list[list[Any]],
    stated: Mapping[str, Form],
    forms: tuple[Form, Form],
    others: list[Change],
) -> Reading:
    single = list[Change]()
    notes = list[str]()
    table = model.layout.table
    spare = list(vocabularies)
    candidates = {column.name: _levels(dataset, column.field, table).spellings for column in model.layout.columns}
    known = model.foreign.known_words(candidates)
    unfilled = []
    for name in dict.fromkeys(column.field for column in model.layout.columns):
        about = model.schema[name]
        levels = _levels(dataset, name, table)
        past = levels.past
        labels = levels.names
        columns = [column for column in model.layout.columns if column.field == name]
        options: list[tuple[Way, list[InputColumn]]] = []
        if dummies := [column for column in columns if column.level is not None]:
            words: Sequence[Any] = [column.level for column in dummies]
            options = [(way, _dummies(dummies, way)) for way in levels.dummy_ways(words)]
        else:
            words = ()
            guess: Form = "number"
            if labels:
                words = known.get(columns[0].name) or levels.vocabulary(vocabularies)
                for_words, for_digits = forms
                guess = for_digits if levels.numbers and not words else for_words
                spare = [other for other in spare if not levels.vocabulary([other])]
            form = stated.get(columns[0].name, guess)
            if known.get(columns[0].name) and np.isnan(past).any() and not levels.blanks_among(words):
                unfilled.append(name)
            if isinstance(model.foreign, XGBoost) and form == "category" and not words and not levels.numbers:
                notes.append(Text("models.categories-unreadable", field=name))
            numbers = number_ways(about, past, own_preprocessing=model.foreign.prepares_its_table)
            ways = levels.ways(form, words) if labels else numbers
            for way in ways:
                options.append((way, [way.on(column, category=form == "category") for column in columns]))
        changes = [
            Change(way.words, way.doubt, (name,), {column.name: column for column in new}, options=way.options)
            for way, new in options
        ]
        model = changes[0].on(model)
        single = single + changes
        notes += levels.misfits(words)
    for texts in filter(None, ([word for word in other if isinstance(word, str)] for other in spare)):
        notes.append(Text("models.spare-levels", levels=texts[:10]))
    return Reading(model, [*others, *_joined(single, model)], single, notes, tuple(unfilled))


def _levels(dataset: Dataset, name: str, table: str | None) -> Levels:
    about = dataset.schema[name]
    past = dataset.rows[:, dataset.schema.column(name)]
    return Levels(about, level_names(about, table), dataset.about.written.get(name, {}), past)


def _joined(single: list[Change], model: ForeignModel) -> list[Change]:
    """Each way for all fields that have it. The greatest doubt about any of them counts."""
    whole: dict[str, Change] = {}
    for change in single:
        key = repr(to_data(change.words))
        joined = whole.get(key, Change(change.words, "far", options=change.options))
        if change.on(model).layout != model.layout:
            doubt = max(joined.doubt, change.doubt, key=get_args(Doubt).index)
            joined = replace(joined, fields=joined.fields + change.fields, doubt=doubt)
        whole[key] = replace(joined, columns={**joined.columns, **change.columns})
    return [change for change in whole.values() if change.fields]


def _dummies(columns: list[InputColumn], way: Way) -> list[InputColumn]:
    def indicator(column: InputColumn) -> InputColumn:
        values = tuple(float(value == column.level) for value in way.values or ())
        return column.model_copy(update={"values": values, "blank": float(way.blank == column.level)})

    return list(map(indicator, columns))


def _columns(foreign: Foreign, schema: Schema, notes: list[str]) -> list[list[InputColumn]]:
    """The columns that it takes. Where it does not say, the choices to try in turn."""
    inputs = foreign.inputs
    if isinstance(inputs, list):
        columns = [column for name in inputs if (column := _column(name, schema))]
        if strangers := [name for name in inputs if name not in [column.name for column in columns]]:
            notes.append(Text("models.strange-inputs", names=strangers[:10]))
        if not columns:
            raise InputError(notes[-1], Text("models.fields-are", names=schema.names))
        return [columns]
    shown = [field for field in schema.fields if field.use == "model"]
    with_leaks = [f for f in schema.fields if f.use == "model" or (f.use == "record" and not f.protected)]
    fields = next((some for some in (schema.fields, shown, with_leaks) if inputs in (None, len(some))), shown)
    if inputs not in (None, len(fields)):
        raise InputError(Text("models.unnamed-inputs-differ", inputs=inputs, fields=len(schema.fields)))
    if inputs:
        notes.append(Text("models.unnamed-inputs"))
    choices = [_by_name(fields)]
    if inputs is None and foreign.kind != "function":
        likely = [column for name in foreign.likely_inputs if (column := _column(name, schema))]
        choices += [columns for columns in (likely, _by_name(shown)) if columns and columns not in choices]
    return choices


def _by_name(fields: Sequence[Field]) -> list[InputColumn]:
    return [InputColumn(name=field.name, field=field.name) for field in fields]


def _column(name: str, schema: Schema) -> InputColumn | None:
    """A field by its name, or one of its levels as `pandas.get_dummies` names it. `level` is as the name spells it."""
    if found := schema.find(name):
        return InputColumn(name=name, field=found.name)
    cuts = [(name[:at], name[at + 1 :]) for at, mark in enumerate(name) if mark in "_= "]
    for spell in (as_text, name_key):
        for start, rest in cuts:
            if (found := schema.find(start)) and found.levels:
                codes = [code for code in found.codes if spell(rest) in (spell(code), spell(f"{code}.0"))]
                if spell is as_text and (codes or as_text(rest) in BLANKS):
                    return InputColumn(name=name, field=found.name, level=rest)
                if len(codes) == 1:
                    return InputColumn(name=name, field=found.name, level=codes[0])
    return None
