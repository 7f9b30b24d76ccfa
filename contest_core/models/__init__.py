"""The decision, the models that make it, and the process that trains them."""

from contest_core.models.compiled import CompiledModel
from contest_core.models.decision import Decision, DecisionModel, FunctionModel, Scorer, approves
from contest_core.models.panel import Panel
