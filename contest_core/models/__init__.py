"""The decision, the models that make it, and the process that trains them."""

from contest_core.models.compiled import CompiledModel
from contest_core.models.decision import Decider, Decision, DecisionModel, FunctionModel, Outcome, Scorer, approves
from contest_core.models.panel import Panel
