"""Progress in a terminal or a notebook."""

from typing import Any, Literal

from contest_core.wording import Text

Work = Literal["auditing", "its-rivals", "notices", "rivals", "runs", "seeding", "seeds", "validating"]


class ProgressBar:
    """A bar on standard error, which appears only once there is progress to show."""

    def __init__(self, work: Work) -> None:
        self._label = Text(f"commands.progress.{work}")
        self._bar: Any = None

    def __call__(self, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(total=total, initial=done, desc=self._label, mininterval=1, unit="")
        self._bar.update(done - self._bar.n)
        if done == total:
            self._bar.close()
            self._bar = None
