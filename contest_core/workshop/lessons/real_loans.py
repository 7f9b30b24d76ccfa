"""What each ground found on public tables of real loans, as `python -m benchmarks.trials --write` measured it."""

from pathlib import Path

from contest_core.judging.evidence.control import Tried
from contest_core.oversight.trial import Trial
from contest_core.schema import Frozen

RESULTS = Path(__file__).with_suffix(".json")


class Voted(Frozen):
    table: str
    model: str
    #: The share of rivals that would approve a refusal, on average.
    dissent: float
    line: Tried


class RealResults(Frozen):
    #: By table.
    trials: dict[str, Trial]
    votes: tuple[Voted, ...]

    @property
    def measured_share(self) -> float:
        """Of the refusals that new evidence overturned, those that an assessment's own test passes."""
        passed = sum(made.measured.refusals for made in self.trials.values() if made.measured)
        return passed / sum(self.tried(table, "overruling").refusals for table in self.trials)

    def tried(self, table: str, ground: str) -> Tried:
        return next(line for line in self.trials[table].lines if line.ground == ground)

    def vote(self, table: str, model: str) -> Tried:
        return next(voted.line for voted in self.votes if (voted.table, voted.model) == (table, model))


def real_results() -> RealResults:
    return RealResults.model_validate_json(RESULTS.read_bytes())
