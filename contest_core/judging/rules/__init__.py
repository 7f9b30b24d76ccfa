"""A person's intuitions as rules, and their conflicts with explanations (Theorems 1 to 3)."""

from contest_core.judging.rules.definitions import Continuity, Exemption, Monotonicity, ReasonRule, Rule
from contest_core.judging.rules.file import check_rules, dump_rules, load_rules, read_rules
from contest_core.judging.rules.results import RuleResult, Unbroken
