"""Collecting garbage less often."""

import gc


def collect_rarely() -> None:
    """After every 700 new objects, as is Python's way, it takes a fifth of the time that importing does."""
    gc.set_threshold(50_000)
