"""Looking at many decisions at once: the audit, the fairness review and the recourse lab."""
