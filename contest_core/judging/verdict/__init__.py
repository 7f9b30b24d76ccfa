"""The ladder: findings go in, and a level comes out. Then the answer in a sentence."""

from contest_core.judging.verdict.ladder import Finding, Force, Rung, Verdict
