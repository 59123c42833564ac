"""The command line. Its modules import their work only when run, so that `--help` is quick."""

import atexit
import gc
import io
import os
import sys
import warnings
from importlib import import_module

from grader.basics.text import printable
from grader.errors import GraderError

COMMANDS = (
    *("check", "batch", "regrade", "mark", "export", "course", "similar"),
    *("new", "validate", "audit", "bundle", "schema", "doctor"),
)
INTERRUPTED = 130


def main() -> None:
    # Imports make many objects and no garbage, and at exit none needs collecting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Looking for them reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not end the run.
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *place, **more: _say(str(message))
    try:
        _run(sys.argv[1:])
    except GraderError as error:
        _fail(str(error), error.exit_status)
    except KeyboardInterrupt:
        _fail("Interrupted.", INTERRUPTED)
    except BrokenPipeError:
        # Python would otherwise complain again as it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(GraderError.exit_status)
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        _fail(f"{error.strerror or error}{place}. Check the path, its permissions and the disk.", 3)
    except Exception as error:
        if os.environ.get("GRADER_DEBUG"):
            raise
        _fail(
            f"A fault in grader itself, not in the submission: {type(error).__name__}: {error}\n"
            "Run it again with GRADER_DEBUG=1 and report what that prints.",
            GraderError.exit_status,
        )


def _run(arguments: list[str]) -> None:
    if arguments[:1] != ["check"]:
        return _dispatch(arguments)
    from grader.cli.head_start import head_start

    with head_start(arguments[1:]) as start:
        return _dispatch(arguments, start)


def _dispatch(arguments: list[str], for_the_command: object = None) -> None:
    from typing import Annotated

    import typer

    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @app.callback(invoke_without_command=True)
    def grader(
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """Grade C, C++ and Python coursework against a reference, in a sandbox."""
        if version:
            print(f"grader {import_module('grader').__version__}")
            raise typer.Exit

    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(getattr(import_module(f"grader.cli.{name}"), name))
    app(arguments, prog_name="grader", obj=for_the_command)


def _fail(message: str, status: int) -> None:
    _say(message)
    sys.exit(status)


def _say(message: str) -> None:
    from grader.render.workflow_commands import defused

    # It may quote a file name of a student's, in the log of a CI job.
    print(f"grader: {defused(printable(message))}", file=sys.stderr)
