"""The `chalknet` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@commands.callback()
def _about() -> None:
    """A neural network playground. With no command, serve the page."""


@commands.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Where to listen; 0.0.0.0 lets students in.")] = None,
    port: Annotated[int | None, typer.Option(help="The port; 8000 by default.")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not open the browser.")] = False,
    lessons: Annotated[Path | None, typer.Option(help="A folder of your own lessons.")] = None,
    allow_origin: Annotated[list[str] | None, typer.Option(help="A site that may call the API.")] = None,
    root_path: Annotated[str | None, typer.Option(help="The sub-path behind a proxy.")] = None,
) -> None:
    """Serve the page and the API."""
    from chalknet.app.serve import serve as run
    from chalknet.app.settings import Settings

    options = {
        "host": host,
        "port": port,
        "open_browser": False if no_open else None,
        "lessons": lessons,
        "allow_origins": allow_origin or None,
        "root_path": root_path,
    }
    run(Settings(**{name: value for name, value in options.items() if value is not None}))


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments.insert(0, "serve")
    try:
        commands(arguments, prog_name="chalknet")
    except ValueError as error:
        sys.exit(f"Error: {error}")
