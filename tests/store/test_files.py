"""Full disks, damaged files, and runs that were killed."""

import errno
import os
import shutil
import subprocess
import sys
import threading
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from contest_core.errors import UnavailableError
from contest_core.journey.choosing import Choosing
from contest_core.store import files, versions
from contest_core.workspace import panels
from contest_core.workspace.folder import WorkspaceFolder
from tests.pages import Visitor
from tests.servers import CONTEST

WRITER = """
import sys
from datetime import datetime
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.store import files, versions

home = WorkspaceFolder(sys.argv[1])
version = versions.Version(created=datetime.now(), spec=home.deployment().spec, about=None)
with versions.adding(home.models / "v1", version), files.replacing(home.path / "out" / "killed.zip"):
    print(flush=True)
    input()
"""


def fill_the_disk(monkeypatch):
    def full(_handle):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)


def own_copy(folder, name):
    """The shared models must not be harmed."""
    path = folder / "models" / name
    shared = path.resolve()
    path.unlink()
    path.mkdir()
    for file in shared.glob("*.npz"):
        shutil.copy(file, path)
    return path


def test_a_full_disk_gives_a_message_and_leaves_nothing(init, folder, monkeypatch):
    fill_the_disk(monkeypatch)
    code, _, errors = init()
    assert code == 1
    assert errors.splitlines()[-1] == "Error: Cannot write in the folder “data”: No space left on device."
    assert list((folder / "data").iterdir()) == []


@pytest.mark.parametrize("left", [0, 3, 0.5, 0.999])
def test_truncated_rivals_are_named_with_the_remedy(folder, left):
    path = own_copy(folder, "standard") / "rivals.npz"
    os.truncate(path, left if left >= 1 else int(left * path.stat().st_size))
    with pytest.raises(UnavailableError, match=r"standard/rivals\.npz is damaged.*delete it"):
        _ = WorkspaceFolder(folder).deployment().others.rivals


@pytest.mark.parametrize("file", ["model.npz", "version.json"])
def test_a_damaged_file_that_training_cannot_make_again_is_not_to_be_deleted(init, contest, folder, file):
    assert init("--model-function", "tests.lender:score")[0] == 0
    os.truncate(folder / "models/v1" / file, 40)
    code, _, errors = contest("assess", "--row", 0)
    assert code == 1
    assert errors == f"Error: The model file v1/{file} is damaged or missing. Restore it from a backup.\n"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_cannot_be_written_gives_one_line(folder):
    with open("/dev/full", "w") as full:
        ended = subprocess.run([*CONTEST, "models", "list"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr == "Error: No space left on device.\n"


def test_what_a_killed_run_left_goes_and_what_a_live_one_writes_stays(tmp_path):
    def after_another_run():
        WorkspaceFolder(tmp_path)
        files.write(tmp_path / "out" / "other.zip", b"")
        return {path.parent.name for path in tmp_path.rglob(".*")}

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], **pipes) as writer:
        writer.stdout.readline()
        assert after_another_run() == {"models", "out"}
        writer.kill()
        writer.wait()
    for unlocked in (".restoreab_d1234/files", "models/.newab_d1234/v1"):  # as the first release named them
        (tmp_path / unlocked).mkdir(parents=True)
    assert after_another_run() == set()


def test_of_two_versions_with_one_name_the_second_leaves_nothing(folder, home):
    version = versions.Version(created=datetime.now(UTC), spec=home.deployment().spec, about=None)
    path = folder / "models" / "v1"
    with pytest.raises(ValueError, match="just added"), versions.adding(path, version), versions.adding(path, version):
        pass
    assert list(path.parent.glob(".*")) == []


def test_a_failed_training_run_says_so_stores_nothing_and_is_tried_again(folder, few_rivals, contest, monkeypatch):
    rivals = own_copy(folder, "standard") / "rivals.npz"
    rivals.unlink()
    at_once = SimpleNamespace(Lock=threading.Lock, Thread=lambda target, daemon: SimpleNamespace(start=target))
    monkeypatch.setattr(panels, "threading", at_once)
    with monkeypatch.context() as patch:
        patch.setattr(panels, "train_panel", lambda *_: 1 / 0)
        visitor = Visitor()
        Choosing(visitor.journey).choose_row(735)
        assert "could not be trained" in visitor.open("opinions").text
        with pytest.raises(ZeroDivisionError):
            contest("models", "train")
    assert not rivals.exists()
    assert WorkspaceFolder(folder).versions == {}
    assert list((folder / "models").glob(".*")) == []
    assert "could not be trained" not in visitor.run().text
    assert rivals.exists()
