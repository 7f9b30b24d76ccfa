"""A small lender for the tests of scorecards, and an import that trains no rivals."""

import io
from dataclasses import dataclass

import numpy as np
import pandas as pd

from contest_core.datasets import Dataset, load_dataset
from contest_core.datasets.applicants import frame_lines, read_people
from contest_core.datasets.dataset import draw_split
from contest_core.datasets.history import read_history
from contest_core.datasets.proposal import Choices, propose
from contest_core.desk.models.new_scorecards import CheckedCard, checked_card, read_readings
from contest_core.models.foreign.formats import from_file
from contest_core.models.scorecards import steps
from contest_core.models.scorecards.outranking import as_the_card_reads
from contest_core.reports.spreadsheet import write_csv
from contest_core.schema.policy import Policy

INCOME = "income,<4000,220\nincome,>=4000,260\n"


def loans(rows=400):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "income": rng.integers(10, 90, rows) * 100,
            "share": rng.integers(40, 61, rows) / 100,
            "months": np.where(rng.random(rows) < 0.2, -9, rng.integers(0, 80, rows)),
            "home": rng.choice(["owner", "private tenant", "with_parents", "-"], rows),
        }
    )
    odds = (table.income - 3000) / 1200 + 8 * (0.5 - table.share) + (table.months < 0) + (table.home == "owner")
    return table.assign(Outcome=np.where(odds + rng.logistic(size=rows) > 1, "repaid", "defaulted"))


def income_points(table):
    return np.where(table.income < 4000, 220, 260)


def described(table, folder):
    proposal = propose(read_history(frame_lines(table)), "loans", Choices(target="Outcome", good="repaid"))
    path = folder / proposal.about.rows
    path.write_bytes(proposal.rows)
    path.with_suffix(".split").write_text(draw_split(proposal.repaid))
    return load_dataset(proposal.about.model_dump(), folder)


@dataclass
class Imported:
    dataset: Dataset
    card: CheckedCard
    notes: list[str]

    @property
    def points(self):
        return self._points_of(self.dataset.rows)

    def score(self, **person):
        """As a record from a file is read and scored."""
        schema = self.dataset.taking_blanks(self.card.reach.blanks).without(self.card.reach.unscored).schema
        lines = frame_lines(pd.DataFrame([{"income": 3000, "share": 0.45, "months": 5, "home": "owner"} | person]))
        used = [field.name for field in schema.fields if not field.formula and field.name in lines[0].cells]
        return self._points_of(read_people(lines, schema, used).rows)[0]

    def printed(self):
        model = self.card.model
        table = steps.table(model, model.points, self.card.reach.blanks, self.card.reach.unscored)
        write_csv(text := io.StringIO(), [("variable", "bin", "points"), *table])
        return text.getvalue()

    def _points_of(self, rows):
        model = self.card.model
        return model.points.of(model.flat.score(model.encoder.transform(rows))[0]).tolist()


def imported(dataset, folder, text, cutoff, readings=(), scores=None):
    """`text` is PMML, or a points table, whose header may be left out."""
    name = "card.pmml" if text.startswith("<") else "card.csv"
    if text.startswith(INCOME[:7]):
        text = "Variable,Bin,Points\n" + text
    card = from_file(text.encode(), name)
    dataset, notes = as_the_card_reads(dataset, card, folder)
    recorded = None if scores is None else np.asarray(scores, float)
    terms = {"cutoff": cutoff, "policy": Policy(), "readings": read_readings(readings), "recorded": recorded}
    return Imported(dataset, checked_card(card, dataset, notes, **terms), notes)


def pmml(attributes, data_field="", mining="", output="", settings=""):
    """A card on income alone. `attributes` are pairs of points and a predicate."""
    body = "".join(f'<Attribute partialScore="{points}">{predicate}</Attribute>' for points, predicate in attributes)
    return (
        f'<PMML><DataDictionary><DataField name="income">{data_field}</DataField></DataDictionary>'
        f'<Scorecard {settings}><MiningSchema><MiningField name="income" {mining}/></MiningSchema>'
        f"<Output>{output}</Output><Characteristics><Characteristic>{body}</Characteristic></Characteristics>"
        "</Scorecard></PMML>"
    )


def income_is(operator, value=""):
    return f'<SimplePredicate field="income" operator="{operator}" value="{value}"/>'


BY_INCOME = [(240, income_is("isMissing")), (220, income_is("lessThan", 4000)), (260, "<True/>")]
