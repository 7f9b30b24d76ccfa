"""The Python interface."""

from contest_core.api.assessment import Assessment
from contest_core.api.creating import create_workspace
from contest_core.api.workspace import Workspace, open_workspace
