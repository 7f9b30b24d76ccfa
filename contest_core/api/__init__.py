"""The Python interface."""

from contest_core.api.assessment import Assessment
from contest_core.api.workspace import Workspace, create_workspace, open_workspace
