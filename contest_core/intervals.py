"""Exact (Clopper-Pearson) bounds for a share."""

from dataclasses import dataclass


def lower_bound(hits: int, trials: int, error: float = 0.05) -> float:
    """The true share is below this with probability at most `error`."""
    from scipy.special import betaincinv

    return float(betaincinv(hits, trials - hits + 1, error)) if hits else 0.0


@dataclass(frozen=True)
class Share:
    hits: int
    trials: int

    @property
    def value(self) -> float:
        return self.hits / self.trials

    @property
    def too_few(self) -> bool:
        """Nobody, or one person, gives a count and no interval."""
        return self.trials < 2

    @property
    def low(self) -> float:
        """The lower end of the two-sided 95% interval."""
        return lower_bound(self.hits, self.trials, 0.025)

    @property
    def high(self) -> float:
        return 1 - lower_bound(self.trials - self.hits, self.trials, 0.025)

    def __str__(self) -> str:
        spread = "too few to tell" if self.too_few else f"{self.value:.0%}, likely {self.low:.0%} to {self.high:.0%}"
        return f"{self.hits:,} of {self.trials:,} ({spread})"
