"""From checked claims to findings, and from findings to a verdict in plain words."""

from contest_core.verdict.ladder import Finding, Ground, Rung, Verdict

__all__ = ["Finding", "Ground", "Rung", "Verdict"]
