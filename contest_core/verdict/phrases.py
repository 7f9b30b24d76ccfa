"""One wording for each quantity, so that pages, reports and letters agree."""

from collections.abc import Iterable, Mapping

from contest_core.evidence.multiplicity import Vote
from contest_core.models import Decision
from contest_core.schema import Schema, Value
from contest_core.verdict.ladder import Finding, Ground, Rung

RUNGS = {
    Rung.NORMATIVE: "Evidence that the model never saw outweighs its judgement",
    Rung.EPISTEMIC: "The decision is not what your true data warrant",
    Rung.SOMEWHERE_CONTESTABLE: "Someone like you is decided wrongly, not necessarily you",
    Rung.SOMEWHERE_INACCURATE: "The score is off somewhere near you",
    Rung.NONE: "No ground was found, which does not prove the decision right",
}
GROUNDS: dict[Ground, str] = {
    "overruling": "New evidence",
    "correction": "Wrong data",
    "multiplicity": "Second opinions",
    "continuity": "A near twin",
    "reason": "A sufficient reason",
    "monotonicity": "The wrong direction",
}
NOT_FOUND = {
    "none_exists": "None exists within the limits.",
    "stopped": "None was found before the search stopped. One may still exist.",
}
MEMORISED = (
    "This record was among those that the models learned from, and they remember how it ended. "
    "So their vote and any measured evidence count for nothing here."
)
STEPS = "Differences are measured in steps. One step is about how far a typical borrower is from the average."
RETRAINED = "The retrained models are stand-ins, since the lender's own cannot be shown more fields."
FALLS = "It does not hold if all your claims are true, and a review uses all that are."
UNLIKE = "That is no ground, because these models are not like the lender's."
NOT_THE_MODELS = "The lender did not follow its model here, so no model can show whether its decision was right."


def rivals(vote: Vote) -> str:
    return "other models" if vote.unlike else "stand-in models" if vote.stand_ins else "equally good models"


def score(value: float, threshold: float) -> str:
    """Two decimals, or as many as it takes to show which side of the threshold it is on."""
    for digits in range(2, 12):
        shown = round(value, digits)
        if (shown > threshold, shown < threshold) == (value > threshold, value < threshold):
            break
    return f"{value:.{digits}f}"


def score_of(decision: Decision) -> str:
    return score(decision.probability_good, decision.threshold)


def threshold(value: float) -> str:
    return f"{value:.2f}" if round(value, 2) == value else str(value)


def outcome(approved: bool) -> str:
    return "approved" if approved else "refused"


def verb(approved: bool) -> str:
    return "approve" if approved else "refuse"


def decided(decision: Decision) -> str:
    relation = "above" if decision.approved else "not above"
    return (
        f"{outcome(decision.approved).capitalize()}: the score of {score_of(decision)} is {relation} "
        f"the threshold of {threshold(decision.threshold)}."
    )


def by_model(decision: Decision) -> str:
    """Names no outcome, for where a person or the lender has the last word."""
    relation = "above" if decision.approved else "not above"
    return f"The model's score of {score_of(decision)} is {relation} the threshold of {threshold(decision.threshold)}."


def mismatch(refused: bool) -> str:
    if refused:
        return "The lender refused this application, but its model approves the record."
    return "The lender approved this application, though its model refuses the record."


def listed(items: Iterable[str], joint: str = "and") -> str:
    *most, last = [*items] or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def value(schema: Schema, name: str, given: Value, beside: Value = None) -> str:
    """A value as it reads inside a sentence."""
    shown = schema[name].show(given, beside)
    return f"“{shown}”" if schema[name].levels and given is not None else shown


def values(schema: Schema, given: Mapping[str, Value]) -> str:
    return listed(f"{schema[name].label.lower()} {value(schema, name, v)}" for name, v in given.items())


def changes(schema: Schema, before: Mapping[str, Value], after: Mapping[str, Value]) -> str:
    return listed(
        f"{schema[name].label.lower()} {value(schema, name, new, before.get(name))} "
        f"instead of {value(schema, name, before.get(name), new)}"
        for name, new in after.items()
    )


def standing(finding: Finding, refused: bool) -> str:
    if not refused:
        return "Speaks against the approval" if finding.level.overturns else "A fault of the model"
    if not finding.level.overturns:
        return "Not enough to overturn"
    if finding.falls:
        return "No ground if all your claims are true"
    return "Ground, if proven" if finding.conditional else "Ground to overturn"


def shared(finding: Finding, approved: bool) -> str:
    """A finding that everyone gets means nothing, so each says how common it is."""
    if finding.shared_by is None:
        return ""
    hits, trials = finding.shared_by.hits, finding.shared_by.trials
    group = f"past borrowers whom this model would {verb(approved)}"
    if finding.shared_by.too_few:
        return f"There are too few {group} ({trials}) to say how common this is."
    same = {"correction": " with the same values", "overruling": " with the same evidence"}.get(finding.ground, "")
    return f"Of {trials} {group}, {hits} {'would get' if same else 'gets' if hits == 1 else 'get'} this finding{same}."


def typical(typicality: float) -> str:
    share = round(100 * typicality)
    degree = "typical" if share >= 20 else "somewhat unusual" if share >= 5 else "very unusual"
    return f"Such a record is {degree} among people who repaid: {share}% of them stand out more."


def protected_flip(schema: Schema, before: Mapping[str, Value], after: Mapping[str, Value]) -> str:
    return f"A protected entry alone changes the decision: {changes(schema, before, after)}."


def contradiction(schema: Schema, name: str, up: Mapping[str, Value], down: Mapping[str, Value]) -> str:
    field = schema[name]
    return (
        f"{field.label} points both ways: {field.more} changes the decision ({values(schema, up)}), "
        f"and so does {field.less} ({values(schema, down)})."
    )
