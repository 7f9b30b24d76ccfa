"""Rules, edited with menus. Every change that makes sense is saved at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Final, Literal, assert_never, get_args

import numpy as np
import streamlit as st

from contest_core.drawing.rules import rule_note, title
from contest_core.errors import InputError
from contest_core.inquiry import questions
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds.claim import NumberedRule
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.judging.rules.definitions import SMALL_CHANGE
from contest_core.schema import Condition, Field, Schema, read_values
from contest_core.ui import blocks, session
from contest_core.ui.applicant import asking
from contest_core.ui.inputs import as_text, attempt, bound, show_refusal, value_input
from contest_core.wording import Text

Kind = Literal["continuity", "monotonicity", "reason"]
Gap = Literal["tiny", "very-small", "small"]
KINDS: Final = ("continuity", "monotonicity", "reason")
#: No larger difference is offered as one that should not matter.
_GAPS: dict[Gap, float] = {"tiny": 0.1, "very-small": 0.25, "small": SMALL_CHANGE}
_BOUNDS: Final = ("above", "at_most")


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


def rule_cards(journey: Journey, kind: Kind) -> None:
    """Each rule of the one list. A repeat among the general rules has a card of its own, so that it can be edited."""
    for listed in journey.rules:
        if listed.rule.kind == kind:
            places = [place for place, rule in enumerate(journey.draft.rules) if rule == listed.rule]
            for place in places:
                _general_card(journey, listed, place)
            if not places:
                _objection_card(journey, listed)


def _result(journey: Journey, listed: NumberedRule) -> None:
    """The rule that the person has stated, with its test if there is a decision to test it on."""
    account = session.account()
    if account is None:
        name = blocks.tag("strong", title(listed.number, own=True))
        blocks.say(name, " ", listed.rule.words(journey.schema), kind="rule")
        return
    with st.spinner(Text("explanations.testing")):
        st.html(rule_note(account.tested(listed), journey.schema))


def _objection_card(journey: Journey, listed: NumberedRule) -> None:
    with st.container(border=True):
        _result(journey, listed)
        label = blocks.about(Text("intuitions.remove"), listed.rule.words(journey.schema))
        key = f"objection-{listed.number}"
        st.button(label, key, type="tertiary", on_click=Editing(journey).take_back, args=[listed.rule])


def _general_card(journey: Journey, listed: NumberedRule, place: int) -> None:
    editor = Editor(journey, place)
    rule = listed.rule
    is_open = st.session_state.get("editing") == place
    with st.container(border=True, key=editor.key("card")):
        if rule in journey.deployment.starter_rules and journey.draft.rules.index(rule) == place:
            asking.ask(journey, questions.about_rule(journey.schema, rule))
        if listed.own:
            _result(journey, listed)
        _buttons(editor, rule, is_open=is_open)
        if journey.draft.rules.count(rule) > 1:
            blocks.aside(Text("intuitions.repeated"))
        if isinstance(rule, Monotonicity) and rule.field not in journey.deployment.used and not listed.own:
            blocks.aside(Text("explanations.entry-unused"))
        if is_open:
            _settings(editor, rule)


def _buttons(editor: Editor, rule: Rule, *, is_open: bool) -> None:
    words = rule.words(editor.schema)
    has_settings = not (isinstance(rule, Monotonicity) and rule.level)
    with st.container(horizontal=True):
        if has_settings:
            label = blocks.about(Text("intuitions.done" if is_open else "intuitions.edit"), words)
            toggle = {"editing": None if is_open else editor.place}
            st.button(label, key=editor.key("edit"), type="tertiary", on_click=st.session_state.update, args=[toggle])
        label = blocks.about(Text("intuitions.remove"), words)
        st.button(label, key=editor.key("remove"), type="tertiary", on_click=editor.remove)


def _settings(editor: Editor, rule: Rule) -> None:
    match rule:
        case Continuity():
            _continuity(editor, rule)
        case Monotonicity():
            if not rule.level:
                _monotonicity(editor, rule)
        case ReasonRule():
            _reason(editor, rule)
        case _:
            assert_never(rule)


def add_button(journey: Journey, kind: Kind) -> None:
    def add() -> None:
        Editing(journey).set_rules([*journey.draft.rules, _new_rule(journey, kind)])
        st.session_state["editing"] = len(journey.draft.rules) - 1

    label = blocks.about(Text("intuitions.add-rule"), Text(f"intuitions.kind.{kind}"))
    st.button(label, key=f"add-{kind}", icon=":material/add:", on_click=attempt, args=[f"add-{kind}", add])
    show_refusal(f"add-{kind}")


def _new_rule(journey: Journey, kind: Kind) -> Rule:
    """A first rule of this kind that is not there yet."""
    fields = Editor(journey, 0).offered()
    rules = [listed.rule for listed in journey.rules]
    ruled = {rule.field for rule in rules if isinstance(rule, Monotonicity)}
    offers: dict[str, list[Rule]] = {
        "continuity": [Continuity(epsilon=epsilon) for epsilon in _GAPS.values()],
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
    known = journey.deployment.space.known[journey.schema.column(name)]
    return Condition(field=name, at_most=float(field.floor(np.median(known))))


def _continuity(editor: Editor, rule: Continuity) -> None:
    _gap(editor, rule)
    labels = {field.name: field.label for field in editor.offered(*rule.fields)}
    menu = {"options": labels, "placeholder": Text("intuitions.any-entry")}
    editor.option(st.multiselect, Text("intuitions.differing-entries"), "fields", list(rule.fields), **menu)
    _exemptions(editor, rule)


def _gap(editor: Editor, rule: Continuity) -> None:
    gaps = {_GAPS[gap]: Text(f"intuitions.gap.{gap}") for gap in get_args(Gap)}
    gaps.setdefault(rule.epsilon, Text("intuitions.gap.own"))
    editor.option(st.radio, Text("intuitions.epsilon"), "epsilon", rule.epsilon, options=gaps, horizontal=True)
    sizes = []
    for field in editor.offered(*rule.fields):
        reach = field.floor(rule.epsilon * editor.journey.deployment.space.scale[editor.schema.column(field.name)])
        may_differ = not rule.fields or field.name in rule.fields
        if may_differ and reach and not field.levels:
            sizes.append(Text("intuitions.size", amount=field.amount(reach), label=field.label))
    if sizes:
        blocks.aside(Text("intuitions.allows", sizes=sizes[:3]))


def _exemptions(editor: Editor, rule: Continuity) -> None:
    schema = editor.schema
    space = editor.journey.deployment.space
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
    outcomes = {"approve": Text("intuitions.decision.approve"), "reject": Text("intuitions.decision.reject")}
    editor.option(st.selectbox, Text("intuitions.decision-label"), "decision", rule.decision, options=outcomes)


def _condition(editor: Editor, rule: ReasonRule, at: int) -> None:
    condition = rule.conditions[at]
    field = editor.schema[condition.field]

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
    if condition.blank == "only":  # a blank or a special code has no bounds
        return
    with st.container(horizontal=True):
        for end in _BOUNDS:
            number = getattr(condition, end)
            text = "" if number is None else as_text(field.decode(number))
            value_input(field, Text(f"intuitions.bound.{end}"), f"{key}-{end}", text, partial(set_bound, end))
