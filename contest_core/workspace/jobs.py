"""Long work that runs on, and keeps its result, whatever becomes of the page that started it."""

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from contest_core.errors import InputError, UnavailableError
from contest_core.failures import log_failure
from contest_core.models.training import Progress
from contest_core.wording import Text

#: Gives what to tell afterwards: a headline, and then any details.
Work = Callable[[Progress], Sequence[str]]
#: Gives the names of the stored things to which a job may add.
Stock = Callable[[], Collection[str]]


@dataclass(eq=False)
class Job:
    #: Tells a page whether the result is of what it shows.
    subject: str
    title: str
    progress: tuple[int, int] = (0, 0)
    result: Sequence[str] = ()
    error: Exception | None = None
    #: What was stored while it ran, although it failed.
    left_behind: Sequence[str] = ()
    ended: threading.Event = field(default_factory=threading.Event)

    def run(self, work: Work, stock: Stock) -> None:
        def report(done: int, total: int) -> None:
            self.progress = done, total

        try:
            self.result = self._accounted(work, report, stock)
        except (InputError, UnavailableError) as error:
            self.error = error.with_traceback(None)
        except Exception as error:
            log_failure(self.title, error)
            self.error = UnavailableError(Text("workspace.job-broke", kind=type(error).__name__))
        finally:
            self.ended.set()

    def _accounted(self, work: Work, report: Progress, stock: Stock) -> Sequence[str]:
        before = set(stock())
        try:
            return work(report)
        except Exception:
            self.left_behind = sorted(set(stock()) - before)
            raise


class Jobs:
    """One job at a time in each lane. They last as long as the process."""

    def __init__(self) -> None:
        #: By lane and subject, so that what came of one job is not lost to the next.
        self.latest: dict[tuple[str, str], Job] = {}
        self._last: dict[str, Job] = {}
        self._lock = threading.Lock()

    def running(self, lane: str) -> Job | None:
        job = self._last.get(lane)
        if job and not job.ended.is_set():
            return job
        return None

    def start(self, lane: str, job: Job, work: Work, stock: Stock = tuple) -> None:
        with self._lock:
            if other := self.running(lane):
                raise InputError(Text("workspace.job-running", title=other.title))
            self._last[lane] = self.latest[lane, job.subject] = job
            threading.Thread(target=job.run, args=[work, stock], daemon=True).start()
