"""Whether the server is still warming up."""

import logging
import threading
from collections.abc import Callable

under_way = threading.Event()


def begin(warm_up: Callable[[], None]) -> None:
    """A failure only ends it. The page or route that meets the same fault will explain it."""

    def work() -> None:
        try:
            warm_up()
        except Exception as error:
            logging.getLogger(__name__).warning("Warming up stopped at %s", type(error).__name__)
        finally:
            under_way.clear()

    under_way.set()
    threading.Thread(target=work, daemon=True).start()
