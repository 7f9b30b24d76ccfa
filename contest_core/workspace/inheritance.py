"""A new table takes over what the lender decided about the same columns before."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from contest_core.datasets import Description, confirmation, load_dataset, review
from contest_core.datasets.proposal import Proposal
from contest_core.errors import InputError
from contest_core.schema import Array, Field
from contest_core.workspace.rewording import namesakes, reworded

#: What a field loses when its numbers become levels, or its levels numbers.
OF_ITS_KIND = {"levels", "change_to", "unit", "unknown_code", "other_codes", "special"}


def inherited(proposal: Proposal, earlier: Sequence[Description], folder: Path) -> Description:
    """Earlier decisions stand, except against what the lender states now or a warning that it has not seen yet."""
    about = proposal.about
    stated = {name for names in proposal.stated.values() for name in names}
    answers = {p.question: review.stands(old, p) for old in earlier for p in old.proposals}
    warned = set[str]()
    for proposed in proposal.about.proposals:
        answer = answers.get(proposed.question)
        stands = review.stands(about, proposed)
        if proposed.topic == "leak" and stands and answer is None:
            warned.add(proposed.column)
        elif proposed.topic in ("left_out", "reading") and proposed.action and proposed.column not in stated:
            answered_otherwise = answer == (not stands)
            if answered_otherwise:
                about = review.decided(about, proposed, not stands)
    rows = load_dataset(about.model_dump(), folder).rows
    before = {name: field for old in earlier for name, field in namesakes(about, old).items()}
    fields = [_same_kind(field, before.get(field.name, field), rows[:, at]) for at, field in enumerate(about.fields)]
    about = reworded(about.model_copy(update={"fields": tuple(fields)}), earlier)

    def restated(kept: Field, new: Field) -> Field:
        protected = new.name in proposal.stated["protected"] and not kept.protected
        used = {*proposal.stated["evidence"], *proposal.stated["keep"]}
        if kept.use == "model":
            used |= warned
        use = new.use if protected or new.name in used else kept.use
        return kept.model_copy(update={"protected": kept.protected or protected, "use": use})

    about = about.model_copy(update={"fields": tuple(map(restated, about.fields, fields))})
    return confirmation.lapsed(about, _unseen_by_the_lender(about, earlier[-1], folder))


def _unseen_by_the_lender(about: Description, last: Description, folder: Path) -> set[str]:
    """The fields that the new table describes otherwise than was confirmed, or for which it shows a new relation."""
    stamps = {field.name: field.confirmed for field in last.fields if confirmation.is_confirmed(field)}
    changed = {field.name for field in about.fields if field.confirmed != stamps.get(field.name)}
    if not stamps:
        return changed
    known = set()
    with suppress(InputError):  # the last table's rows may be gone
        known = {relation.key for relation in load_dataset(last.model_dump(), folder).relations}
    relations = load_dataset(about.model_dump(), folder).applied_relations()
    return changed | {name for relation in relations if relation.key not in known for name in relation.fields}


def _same_kind(field: Field, before: Field, column: Array) -> Field:
    """Levels stay levels, in their order, while the table holds no others."""
    if not before.levels or field.special_codes or field.special or field.formula:
        return field
    if not {str(field.decode(number)) for number in np.unique(column[~np.isnan(column)])} <= set(before.codes):
        return field
    return field.model_copy(update={name: getattr(before, name) for name in ("kind", *OF_ITS_KIND)})
