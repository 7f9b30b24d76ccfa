"""Rules, edited with menus. Every change that makes sense is saved at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import numpy as np
import streamlit as st

from contest_core.drawing.rules import title
from contest_core.errors import InputError
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds.claim import NumberedRule
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.schema import Condition, Field, Schema, read_values
from contest_core.ui import blocks
from contest_core.ui.inputs import as_text, attempt, bound, show_refusal, value_input
from contest_core.wording import Text

KINDS: Final = ("continuity", "monotonicity", "reason")


@dataclass(frozen=True)
class Editor:
    journey: Journey
    place: int

    @property
    def schema(self) -> Schema:
        return self.journey.schema

    def offered(self, *named: str) -> list[Field]:
        """What the model sees, and what a rule from elsewhere already names."""
        return [field for field in self.schema.fields if field.name in (*self.journey.deployment.fields, *named)]

    def key(self, part: str) -> str:
        return f"rule-{self.place}-{part}"

    def change(self, **changes: Any) -> None:
        rules: list[Any] = list(self.journey.draft.rules)
        rules[self.place] = rules[self.place].model_dump() | changes
        try:
            Editing(self.journey).set_rules(rules)
        except InputError as error:  # it stands in the rule's own card
            raise InputError(*map(self._unnumbered, error.problems)) from None

    def _unnumbered(self, problem: str) -> str:
        if (
            isinstance(problem, Text)
            and problem.code == "rules.numbered"
            and problem.values["number"] == self.place + 1
        ):
            return problem.values["fault"]
        return problem

    def remove(self) -> None:
        Editing(self.journey).set_rules(
            [rule for place, rule in enumerate(self.journey.draft.rules) if place != self.place]
        )
        st.session_state.pop("editing", None)

    def option(self, widget: Callable[..., Any], label: str, part: str, value: object, **look: Any) -> None:
        """A widget for one attribute of the rule."""
        bound(widget, label, self.key(part), value, lambda new: self.change(**{part: new}), **look)

    def field_menu(self, label: str, part: str, name: str, save: Callable[[str], object], *, ordered: bool) -> None:
        labels = {field.name: field.label for field in self.offered(name) if field.has_order or not ordered}
        bound(st.selectbox, label, self.key(part), name, save, options=labels)


def rule_cards(journey: Journey, kind: str) -> None:
    """Each rule of the one list. A repeat among the general rules has a card of its own, so that it can be edited."""
    for listed in journey.rules:
        if listed.rule.kind == kind:
            places = [place for place, rule in enumerate(journey.draft.rules) if rule == listed.rule]
            for place in places:
                _general_card(journey, listed, place)
            if not places:
                _objection_card(journey, listed)


def _named(journey: Journey, listed: NumberedRule) -> str:
    words = listed.rule.words(journey.schema)
    blocks.say(blocks.tag("strong", title(listed.number, own=listed.own)), " ", words, kind="rule")
    return words


def _objection_card(journey: Journey, listed: NumberedRule) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        label = blocks.about(Text("intuitions.remove"), _named(journey, listed))
        key = f"objection-{listed.number}"
        st.button(label, key, type="tertiary", on_click=Editing(journey).take_back, args=[listed.rule])


def _adoption(journey: Journey, listed: NumberedRule, key: str, words: str) -> None:
    if not listed.own:
        label = blocks.about(Text("intuitions.adopt"), words)
        st.button(label, key, on_click=attempt, args=[key, Editing(journey).object_to, listed.rule])
    elif listed.rule in journey.deployment.starter_rules:
        label = blocks.about(Text("dashboard.take-back"), words)
        st.button(label, key, on_click=Editing(journey).take_back, args=[listed.rule])


def _general_card(journey: Journey, listed: NumberedRule, place: int) -> None:
    editor = Editor(journey, place)
    rule = listed.rule
    editing = st.session_state.get("editing") == place
    with st.container(border=True, key=editor.key("card")):
        with st.container(horizontal=True, vertical_alignment="center"):
            words = _named(journey, listed)
            _adoption(journey, listed, editor.key("adopt"), words)
            label = blocks.about(Text("intuitions.done" if editing else "intuitions.edit"), words)
            toggle = {"editing": None if editing else place}
            if not (isinstance(rule, Monotonicity) and rule.level):  # it has nothing to set
                st.button(label, key=editor.key("edit"), on_click=st.session_state.update, args=[toggle])
            label = blocks.about(Text("intuitions.remove"), words)
            st.button(label, key=editor.key("remove"), type="tertiary", on_click=editor.remove)
        if journey.draft.rules.count(rule) > 1:
            blocks.aside(Text("intuitions.repeated"))
        if isinstance(rule, Monotonicity) and rule.field not in journey.deployment.used:
            blocks.aside(Text("explanations.entry-unused"))
        if editing and isinstance(rule, Continuity):
            _continuity(editor, rule)
        elif editing and isinstance(rule, Monotonicity) and not rule.level:
            _monotonicity(editor, rule)
        elif editing and isinstance(rule, ReasonRule):
            _reason(editor, rule)


def add_button(journey: Journey, kind: str) -> None:
    def add() -> None:
        Editing(journey).set_rules([*journey.draft.rules, _new_rule(journey, kind)])
        st.session_state["editing"] = len(journey.draft.rules) - 1

    label = blocks.about(Text("intuitions.add-rule"), Text(f"intuitions.kind.{kind}"))
    st.button(label, key=f"add-{kind}", icon=":material/add:", on_click=attempt, args=[f"add-{kind}", add])
    show_refusal(f"add-{kind}")


def _new_rule(journey: Journey, kind: str) -> Rule:
    """A first rule of this kind that is not there yet."""
    fields = Editor(journey, 0).offered()
    rules = [listed.rule for listed in journey.rules]
    ruled = {rule.field for rule in rules if isinstance(rule, Monotonicity)}
    offers: dict[str, list[Rule]] = {
        "continuity": [Continuity(epsilon=step / 20) for step in range(5, 41)],
        "monotonicity": [
            Monotonicity(field=field.name, more="never_hurts")
            for field in sorted(fields, key=lambda field: field.name in ruled)
            if field.has_order
        ],
        "reason": [ReasonRule(conditions=(_new_condition(journey, field.name),)) for field in fields],
    }
    if not offers[kind]:
        raise InputError(Text("intuitions.nothing-ordered"))
    return next((rule for rule in offers[kind] if rule not in rules), offers[kind][0])


def _new_condition(journey: Journey, name: str) -> Condition:
    field = journey.schema[name]
    if field.levels:
        return Condition(field=name, levels=field.codes[-1:])
    return Condition(
        field=name, at_most=float(field.floor(np.median(journey.deployment.space.known[journey.schema.column(name)])))
    )


def _continuity(editor: Editor, rule: Continuity) -> None:
    schema = editor.schema
    space = editor.journey.deployment.space
    labels = {field.name: field.label for field in editor.offered(*rule.fields)}
    slider = {"min_value": 0.01, "max_value": max(2.0, rule.epsilon), "step": 0.01}
    label = Text("intuitions.epsilon")
    key = editor.key("epsilon")
    bound(st.slider, label, key, rule.epsilon, lambda e: editor.change(epsilon=round(e, 2)), **slider)
    sizes = [
        Text("intuitions.size", amount=field.show(field.floor(rule.epsilon * scale)), label=field.label)
        for field, scale in zip(schema.fields, space.scale, strict=True)
        if not field.levels and (not rule.fields or field.name in rule.fields)
    ]
    blocks.aside(Text("intuitions.step-meaning"), " ", Text("intuitions.allows", sizes=sizes[:3]) if sizes else "")
    menu = {"options": labels, "placeholder": Text("intuitions.any-entry")}
    editor.option(st.multiselect, Text("intuitions.differing-entries"), "fields", list(rule.fields), **menu)
    exempt = [exemption.model_dump() for exemption in rule.exempt]

    def first_step(name: str) -> dict[str, Any]:
        known = space.known[schema.column(name)]
        return {"field": name, "at": schema[name].decode(known[len(known) // 2])}

    def exemption_row(at: int, name: str) -> None:
        def put(*entries: dict[str, Any]) -> None:
            editor.change(exempt=[*exempt[:at], *entries, *exempt[at + 1 :]])

        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = Text("intuitions.exempt-entry")
            editor.field_menu(label, f"exempt-{at}", name, lambda other: put(first_step(other)), ordered=True)
            label = Text("intuitions.exempt-value")
            key = editor.key(f"exempt-{at}-{name}")
            value_input(schema[name], label, key, as_text(exempt[at]["at"]), lambda v: put({"field": name, "at": v}))
            drop = blocks.about(Text("intuitions.drop"), schema[name].label)
            st.button(drop, key=editor.key(f"exempt-{at}-drop"), type="tertiary", on_click=put)

    for at, exemption in enumerate(rule.exempt):
        exemption_row(at, exemption.field)
    if ordered := [field.name for field in editor.offered() if field.has_order]:
        more = {"exempt": [*exempt, first_step(ordered[0])]}
        st.button(Text("intuitions.add-exemption"), key=editor.key("exempt"), on_click=editor.change, kwargs=more)


def _monotonicity(editor: Editor, rule: Monotonicity) -> None:
    more = editor.schema[rule.field].more
    ways = {way: Text(f"intuitions.way.{way}", more=more) for way in ("never_hurts", "never_helps")}
    left, right = st.columns(2)
    with left:
        label = Text("intuitions.entry")
        editor.field_menu(label, "field", rule.field, lambda name: editor.change(field=name), ordered=True)
    with right:
        label = Text("intuitions.direction")
        key = editor.key(f"more-{rule.field}")
        bound(st.selectbox, label, key, rule.more, lambda way: editor.change(more=way), options=ways)


def _reason(editor: Editor, rule: ReasonRule) -> None:
    for at in range(len(rule.conditions)):
        _condition(editor, rule, at)
    taken = {condition.field for condition in rule.conditions}
    if free := [name for name in editor.journey.deployment.fields if name not in taken]:
        more = [*rule.conditions, _new_condition(editor.journey, free[0])]
        label = Text("intuitions.add-condition")
        key = editor.key("condition")
        st.button(label, key=key, on_click=attempt, args=[key, lambda: editor.change(conditions=more)])
        show_refusal(key)
    outcomes = {"options": ["approve", "reject"], "format_func": lambda code: Text(f"intuitions.decision.{code}")}
    editor.option(st.selectbox, Text("intuitions.decision-label"), "decision", rule.decision, **outcomes)


def _condition(editor: Editor, rule: ReasonRule, at: int) -> None:
    condition = rule.conditions[at]
    field = editor.schema[rule.conditions[at].field]

    def put(*entries: Any) -> None:
        editor.change(conditions=[*rule.conditions[:at], *entries, *rule.conditions[at + 1 :]])

    def set_bound(end: str, text: str) -> None:
        number = read_values(editor.schema, {field.name: text}, needed=()).get(field.name)
        put(condition.model_dump() | {end: number})

    key = editor.key(f"{at}-{field.name}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = Text("intuitions.condition", number=at + 1)
        start_anew = partial(_new_condition, editor.journey)
        editor.field_menu(label, f"{at}-field", field.name, lambda name: put(start_anew(name)), ordered=False)
        if len(rule.conditions) > 1:
            drop = blocks.about(Text("intuitions.drop"), field.label)
            st.button(drop, key=f"{key}-drop", type="tertiary", on_click=put)
    if field.levels:
        label = Text("intuitions.levels")
        chosen = list(condition.levels or ())
        menu = {"options": field.codes, "format_func": field.show}
        bound(st.multiselect, label, key, chosen, lambda v: put({"field": field.name, "levels": v}), **menu)
        return
    for column, end in zip(st.columns(2), ("above", "at_most"), strict=True):
        with column:
            number = getattr(condition, end)
            text = "" if number is None else as_text(field.decode(number))
            value_input(field, Text(f"intuitions.bound.{end}"), f"{key}-{end}", text, partial(set_bound, end))
