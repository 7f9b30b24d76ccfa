"""A cold server's threads find no library half imported."""

import subprocess
import sys

from contest_core.paths import APP_FOLDER

FIRST_MOMENTS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import plotly.graph_objects as go

import app

go.Bar(x=[1])
sys.setswitchinterval(1e-4)
with ThreadPoolExecutor() as threads:
    modules = "sklearn.ensemble", "sklearn.model_selection", "sklearn.metrics", "scipy.special", "lime.lime_base"
    imports = [threads.submit(import_module, name) for name in modules]
    while not all(each.done() for each in imports):
        go.Bar(x=[1, 2])
for each in imports:
    each.result()
"""


def test_a_chart_is_drawn_while_other_threads_begin_their_work():
    ended = subprocess.run([sys.executable, "-c", FIRST_MOMENTS], cwd=APP_FOLDER, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
