"""Disputes: what applicants and officers do to a case, and the papers that it gives."""
