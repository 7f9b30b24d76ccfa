import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

CONTEST = [sys.executable, "-m", "contest_core"]


def hurried(part):
    return [sys.executable, Path(__file__).parent / "browser" / "hurried.py", part]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, folder, port_option="--port", port=None):
    """A cold server on loopback, and its address. Its log goes beside the workspace."""
    port = port or free_port()
    with (folder.parent / "server.log").open("a") as log:
        options = {"stdout": log, "stderr": log, "cwd": folder.parent, "start_new_session": True}
        server = subprocess.Popen(
            [*command, port_option, str(port)], env=os.environ | {"CONTEST_HOME": str(folder)}, **options
        )
    try:
        for _ in range(600):
            assert server.poll() is None, (folder.parent / "server.log").read_text()
            try:
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                    f"http://127.0.0.1:{port}/_stcore/health"
                ).close()
                break
            except OSError:
                time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()
