"""The `confusekit` command."""

import copy
import gc
import importlib
import io
import sys
from pathlib import Path
from typing import Any

import click

from confusekit.errors import InputError
from confusekit.files.outputs import reserved
from confusekit.frames import call_with_room
from confusekit.process_copies import allow_copies, may_copy_process
from confusekit.report.terminal import printable

# Each is a module here with a `command`, imported only when it runs.
COMMANDS = (
    "analyze",
    "check",
    "compare",
    "suggest",
    "fix",
    "optimize",
    "pronounce",
    "simulate",
    "evaluate",
    "calibrate",
    "recordings",
    "model",
)
SEARCHING = ("analyze", "check", "fix")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"confusekit.cli.{cmd_name}").command
        return _guarded(command)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {printable(str(error))}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)  # click's own status, 1, would read as a lint failure.


def _guarded(command: click.Command) -> click.Command:
    """The command with its `output` reserved, so that a slip of the hand replaces no input."""

    def run(**parameters: Any) -> Any:
        assert command.callback
        context = click.get_current_context()
        if parameters.get("workers") == 1:
            allow_copies(False)
        if may_copy_process() and command.name in SEARCHING:
            from confusekit.kernels import thread_count
            from confusekit.kernels.compiling_ahead import compiling_ahead

            context.with_resource(compiling_ahead(command.name, thread_count(None)))
        if not (output := parameters.get("output")):
            return command.callback(**parameters)
        others = (value for name, value in parameters.items() if name != "output")
        items = (item for v in others for item in (v if isinstance(v, tuple) else [v]))
        with reserved(Path(output), [item for item in items if isinstance(item, Path)]):
            return command.callback(**parameters)

    guarded = copy.copy(command)
    guarded.callback = run
    return guarded


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="confusekit")
def cli() -> None:
    """Find the commands in a speech grammar that a recogniser will confuse."""


def main() -> None:
    # Grammars and imports make many objects and few cycles, so most runs need no collection.
    gc.set_threshold(10_000_000)
    allow_copies()
    # A thread that comes back from a kernel would wait 5 ms for its turn, its core idle.
    sys.setswitchinterval(0.0005)
    # IPA cannot be written in the encodings of LANG=C or of a Windows pipe.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        call_with_room(cli, prog_name="confusekit")
    finally:
        gc.freeze()  # Spares the collection at exit.
