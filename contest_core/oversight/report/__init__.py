"""The report on a period, for a risk committee or a supervisor."""
