"""What a notice says about automation, the credit report and rights, in the lender's voice and by its country's law."""

from collections.abc import Sequence
from datetime import date
from typing import Final, assert_never

from contest_core.cases.disclosure import Disclosure
from contest_core.cases.notice import BureauReport, Figure, Right
from contest_core.cases.snapshot import Lender
from contest_core.judging.verdict import guidance, phrases
from contest_core.models import Decider, Decision
from contest_core.wording import Label, Text, number, worded

_EU_RIGHTS: Final = ("review", "see", "correct", "erase", "answer")
_UK_RIGHTS: Final = ("review", "see", "correct", "uk-complain", "uk-commissioner", "uk-ombudsman")
_MOST_FACTORS = 4


def disclosed_figures(decision: Decision, disclosure: Disclosure) -> list[str]:
    figures: list[str] = []
    if disclosure.score:
        figures.append(Text("notice.your-score", figure=phrases.score_of(decision)))
    if disclosure.threshold:
        needed = phrases.needed(decision)
        if decision.counts_risk:
            figures.append(Text("notice.risk-cutoff", figure=needed))
        else:
            figures.append(Text("notice.cutoff" if decision.scale else "notice.threshold", figure=needed))
    return figures


def automation(decision: Decision, decider: Decider, disclosure: Disclosure, *, has_own_reasons: bool) -> str:
    parts = [Text("notice.by-card" if decision.scale else "notice.by-model"), *disclosed_figures(decision, disclosure)]
    if decision.referred:
        parts.append(Text("notice.score.referred"))
    else:
        parts.append(Text(f"notice.score.{decision.score_side}"))
    if disclosure.threshold and decision.band is not None and decision.outcome == "refused" and not decision.rules:
        parts.append(Text("notice.band", figure=phrases.band(decision)))
    if decision.rules:
        parts.append(Text("notice.by-rule"))
    return phrases.sentences(*parts, _who_decided(decider, has_own_reasons))


def _who_decided(decider: Decider, has_own_reasons: bool) -> str:
    match decider:
        case Decider.LENDER:
            return Text("notice.decided.not-followed")
        case Decider.PERSON:
            return Text("notice.decided.person")
        case Decider.SCORE | Decider.RULE:
            # A person may have given those reasons.
            return Text("notice.decided.agrees" if has_own_reasons else "notice.decided.alone")
        case _:
            assert_never(decider)


def figure(given: Figure) -> str:
    if isinstance(given, str):
        return given
    if float(given).is_integer():
        return number(f"{given:,.0f}")
    return number(f"{given:,.2f}")


def credit_report(lender: Lender, country: str, report: BureauReport, used: Sequence[str]) -> list[str]:
    """Its paragraphs. `used` are the labels of the entries that the decision rests on."""
    if not lender.bureau:
        return []
    law = guidance.law_of(country)
    source = Text("notice.bureau.used", bureau=_on_one_line(lender.bureau))
    found = _what_it_said(report)
    if law == "us":
        return [
            phrases.sentences(source, Text("notice.bureau.did-not-decide")),
            *found,
            Text("notice.bureau.rights-us"),
        ]
    kinds = Text("notice.bureau.kinds", kinds=[Label(lender.bureau_data)] if lender.bureau_data else list(used))
    correcting = Text("notice.bureau.rights-uk" if law == "uk" else "notice.bureau.rights-other")
    return [source, *found, kinds, correcting]


def _what_it_said(report: BureauReport) -> list[str]:
    facts = []
    if report.result:
        facts.append(Text("notice.bureau.result", result=report.result))
    if report.score is not None:
        facts.append(Text("notice.bureau.score", figure=_score(report.score)))
    if report.range:
        facts.append(Text("notice.bureau.range", low=_score(report.range[0]), high=_score(report.range[1])))
    if report.date:
        facts.append(Text("notice.bureau.date", day=report.date))
    paragraphs: list[str] = [phrases.sentences(*facts)] if facts else []
    if factors := _key_factors(report.factors):
        numbered = [f"{place}. {factor}" for place, factor in enumerate(factors, 1)]
        paragraphs.append(Text("notice.bureau.factors", factors=numbered))
    return paragraphs


def _score(given: Figure) -> str:
    if isinstance(given, str):
        return given
    return number(f"{given:.10g}")


def _key_factors(factors: Sequence[str]) -> list[str]:
    """Four, and the number of inquiries even where it is not among them (15 U.S.C. 1681g(f)(9))."""
    distinct = list(dict.fromkeys(filter(None, factors)))
    inquiries = [factor for factor in distinct[_MOST_FACTORS:] if "inquir" in factor.casefold()]
    return distinct[:_MOST_FACTORS] + inquiries[:1]


def rights(lender: Lender, country: str, issued: date) -> list[Right]:
    authority = _on_one_line(lender.authority)
    supervised = Right(title=Text("notice.title.authority"), text=Text("notice.supervised", authority=authority))
    law = guidance.law_of(country)
    match law:
        case "eu":
            return [
                *(Right(title=Text(f"notice.title.{name}"), text=Text(f"notice.right.{name}")) for name in _EU_RIGHTS),
                Right(title=Text("notice.title.complain"), text=Text("notice.right.complain", authority=authority)),
                _debt_advice(lender),
                Right(title=Text("notice.title.law"), text=_european_law(country, issued)),
            ]
        case "uk":
            return [
                *(Right(title=Text(f"notice.title.{name}"), text=Text(f"notice.right.{name}")) for name in _UK_RIGHTS),
                supervised,
                _debt_advice(lender),
                Right(title=Text("notice.title.law"), text=Text("notice.law.uk")),
            ]
        case "us":
            equal_credit = Text("notice.equal-credit", authority=authority)
            return [Right(title=Text("notice.title.equal-credit"), text=equal_credit)]
        case "unknown":
            return [supervised]
        case _:
            assert_never(law)


def _debt_advice(lender: Lender) -> Right:
    text = phrases.sentences(Text("notice.right.debt-advice"), worded(Label(lender.debt_advice)))
    return Right(title=Text("notice.title.debt-advice"), text=text)


def _european_law(country: str, issued: date) -> str:
    laws = [Text("notice.law.eu")]
    if issued >= guidance.CREDIT_DIRECTIVE_APPLIES:
        laws.append(Text("notice.law.directive"))
        if guidance.country_code(country) == "DE":
            laws.append(Text("notice.law.germany"))
        if guidance.country_code(country) == "FR":
            laws.append(Text("notice.law.france"))
    return phrases.sentences(*laws)


def _on_one_line(address: str) -> str:
    return ", ".join(filter(None, (line.strip(" ,") for line in address.splitlines())))
