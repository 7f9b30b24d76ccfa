"""`contest keys`, `webhooks` and `outbox`: the desk's ties to other systems."""

from typing import Annotated

import typer

from contest_core.cli import options
from contest_core.cli.common import group, open_desk, print_rows
from contest_core.cli.options import repeated
from contest_core.wording import Text

keys = group("keys", "Manage the keys of the HTTP interface.")
webhooks = group("webhooks", "Manage the addresses that hear of cases.")
outbox = group("outbox", "Look after mail and webhooks that are not yet sent.")
Name = Annotated[str, typer.Argument(help="The system that uses the key.")]
Url = Annotated[str, typer.Argument(help="The receiver's address.")]


@keys.command("add")
def add_key(
    name: Name, scope: Annotated[list[str], repeated("SCOPE", "decisions, cases or read.")], home: options.Home = None
) -> None:
    """Print a new key, once."""
    from contest_core.desk.access import keys

    typer.echo(keys.add(open_desk(), name, scope))


@keys.command()
def revoke(name: Name, home: options.Home = None) -> None:
    """Stop a key at once."""
    from contest_core.desk.access import keys

    keys.revoke(open_desk(), name)


@keys.command("list")
def list_keys(as_json: options.Json = False, home: options.Home = None) -> None:
    """List the keys' names and scopes."""
    from contest_core.desk.access import keys

    print_rows(keys.listing(open_desk()), as_json, ["name", "scopes", "active"], Text("connections.no-keys"))


@webhooks.command("add")
def add_webhook(url: Url, home: options.Home = None) -> None:
    """Print the secret with which the receiver checks signatures."""
    from contest_core.desk.messages import webhooks

    typer.echo(webhooks.add(open_desk(), url))


@webhooks.command()
def move(url: Url, new_url: Annotated[str, typer.Argument(help="Its new address.")], home: options.Home = None) -> None:
    """Change an address. Its secret and its unsent events stay."""
    from contest_core.desk.messages import webhooks

    webhooks.move(open_desk(), url, new_url)


@webhooks.command()
def rotate(url: Url, home: options.Home = None) -> None:
    """Print a new secret. For seven days, the old one signs too."""
    from contest_core.desk.messages import webhooks

    typer.echo(webhooks.rotate(open_desk(), url))


@webhooks.command()
def remove(url: Url, home: options.Home = None) -> None:
    """Remove an address, with all that waits for it."""
    from contest_core.desk.messages import webhooks

    webhooks.remove(open_desk(), url)


@webhooks.command("list")
def list_webhooks(as_json: options.Json = False, home: options.Home = None) -> None:
    """List the addresses."""
    from contest_core.desk.messages import webhooks

    print_rows(webhooks.listing(open_desk()), as_json, ["url", "active"], Text("connections.no-webhooks"))


@outbox.command("list")
def list_outbox(as_json: options.Json = False, home: options.Home = None) -> None:
    """List what waits or has failed."""
    from contest_core.desk.messages import outbox

    columns = ["id", "to", "event", "reference", "state", "tries", "error"]
    print_rows(outbox.unsent(open_desk()), as_json, columns, Text("connections.all-sent"))


@outbox.command()
def send(home: options.Home = None) -> None:
    """Try all of it now, and exit with 1 if any is left. A running server does so by itself."""
    from contest_core.desk.messages import outbox

    desk = open_desk()
    outbox.send_again(desk)
    sent, left = outbox.deliver(desk)
    typer.echo(Text("connections.delivered", sent=sent, left=left))
    raise typer.Exit(int(left > 0))
