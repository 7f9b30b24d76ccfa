"""`contest serve`."""

import socket
from typing import Annotated, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import open_folder
from contest_core.errors import InputError
from contest_core.paths import APP_FOLDER
from contest_core.wording import Text
from contest_core.workspace import launch


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8501,
    mode: Annotated[
        Literal["demo", "desk"] | None, typer.Option(help="Desk has sign-in. Default: the setting, demo.")
    ] = None,
    home: options.Home = None,
) -> None:
    """Run the app."""
    from contest_core.desk.acting import require_fit_for_demo
    from contest_core.explainers.counterfactual.ahead import compile_ahead
    from contest_core.streamlit_internals import run_server
    from contest_core.workshop.classroom.address import reachable_at

    reachable = reachable_at(host)
    launch.mode = mode
    if ":" in reachable:  # an IPv6 address
        launch.address = f"http://[{reachable}]:{port}"
    else:
        launch.address = f"http://{reachable}:{port}"
    workspace = open_folder()  # a bad workspace is refused here, and not on the first page
    workspace.deployment()
    if workspace.mode == "demo":
        require_fit_for_demo(workspace, host)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise InputError(Text("commands.cannot-listen", host=host, port=port, cause=error.strerror)) from None
    compile_ahead()
    flags = [
        f"--server.address={host}",
        f"--server.port={port}",
        f"--browser.serverAddress={reachable}",  # or Streamlit asks another host for our public address
        f"--secrets.files={workspace.path / 'secrets.toml'}",
    ]
    run_server(APP_FOLDER / "app.py", flags)
