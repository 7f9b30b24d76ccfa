"""Long work that runs on, and keeps its result, whatever becomes of the page that started it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from contest_core.errors import InputError, UnavailableError
from contest_core.failures import log_failure
from contest_core.models.training import Progress
from contest_core.wording import Text

#: Gives what to tell afterwards: a headline, and then any details.
Work = Callable[[Progress], Sequence[str]]


@dataclass(eq=False)
class Job:
    #: Tells a page whether the result is of what it shows.
    subject: str
    title: str
    progress: tuple[int, int] = (0, 0)
    result: Sequence[str] = ()
    error: Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def run(self, work: Work) -> None:
        def report(done: int, total: int) -> None:
            self.progress = done, total

        try:
            self.result = work(report)
        except (InputError, UnavailableError) as error:
            self.error = error.with_traceback(None)
        except Exception as error:
            log_failure(self.title, error)
            self.error = UnavailableError(Text("workspace.job-broke", kind=type(error).__name__))
        finally:
            self.ended.set()


class Jobs:
    """One job at a time in each lane. They last as long as the process."""

    def __init__(self) -> None:
        self.latest: dict[str, Job] = {}
        self._lock = threading.Lock()

    def running(self, lane: str) -> Job | None:
        return job if (job := self.latest.get(lane)) and not job.ended.is_set() else None

    def start(self, lane: str, job: Job, work: Work) -> None:
        with self._lock:
            if other := self.running(lane):
                raise InputError(Text("workspace.job-running", title=other.title))
            self.latest[lane] = job
            threading.Thread(target=job.run, args=[work], daemon=True).start()
