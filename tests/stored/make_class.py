"""Write a class as this version stores it, without the models: `python -m tests.stored.make_class N`."""

import shutil
import sys
import tempfile
from pathlib import Path

from contest_core.workshop.classroom import storage, teaching
from tests.workshop.school import School

with tempfile.TemporaryDirectory() as folder:
    school = School(folder)
    school.join("a", "b", "c")
    school.decide("b", school.file("a"), "overturned")
    teaching.reveal(school.teacher, school.code)
    storage.desk_of(school.workspace, school.board.class_, school.teacher.actor).database.engine.dispose()
    shutil.make_archive(str(Path(__file__).with_name(f"class-{sys.argv[1]}")), "zip", folder, "classes")
