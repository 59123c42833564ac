"""`grader mark`: marking a finished batch in the browser."""

from pathlib import Path
from typing import Annotated

import typer

from grader.basics.text import count_of, printable
from grader.errors import UsageError


def mark(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a batch.")],
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port, if not any free one.", show_default=False
        ),
    ] = 0,
    marker: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The name recorded with each change, if not your login."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Mark a finished batch in the browser, and settle what needs a human.

    The page is served to this machine only. Each change is saved in DIR at once. Ctrl-C stops it.
    """
    import signal
    import threading
    import webbrowser

    from grader.course.term_page import refresh_term
    from grader.marking.server import MarkingServer

    def announce(address: str) -> None:
        _say(f"That address is now used. For another browser or marker: {address}")

    server = MarkingServer(folder, port, _marker_name(marker), announce)
    session = server.session
    waiting = sum(map(session.is_waiting, session.grades))
    for warning in session.warnings:
        _say(f"Warning: {warning}")
    _say(
        f"{session.results.title}: {count_of(len(session.grades), 'student')}, {waiting:,} to mark."
    )
    # Whoever reads the address may stop the server at once.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    _say(f"Open {server.access.address}\nEach change is saved at once. Press Ctrl-C to stop.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[server.access.address], daemon=True).start()
    server.run()

    _say("")
    for warning in filter(None, (server.refresher.fault, *refresh_term(folder))):
        _say(f"Warning: {warning}")
    with session.lock:
        session.sync()
    final = sum(grade.total is not None for grade in session.grades.values())
    totals = count_of(len(session.grades), "total")
    _say(f"Final in {session.batch.folder.grades}: {final:,} of {totals}.")
    _say("`grader export` writes them, and the feedback, for your LMS.")


def _marker_name(given: str | None) -> str:
    import getpass

    from grader.marking.requests import MAX_WORD_CHARACTERS

    try:
        name = printable(getpass.getuser() if given is None else given).strip()
    except (KeyError, OSError):
        name = ""
    if not 0 < len(name) <= MAX_WORD_CHARACTERS:
        raise UsageError(f"Give --marker a name of 1 to {MAX_WORD_CHARACTERS} characters.")
    return name


def _say(text: str) -> None:
    from contextlib import suppress

    # Marking goes on if whoever read the address has closed the pipe.
    with suppress(OSError):
        print(printable(text), flush=True)
