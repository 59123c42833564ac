"""`grader course`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.basics.text import count_of, printable
from grader.cli.options import JobsOption, SandboxChoice, SandboxOption
from grader.errors import SandboxError

if TYPE_CHECKING:
    from grader.course.standing import TermResult

STUDENTS_LISTED = 10


def course(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The course file, in YAML.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the term goes. Name it again to update it.")
    ],
    sandbox: SandboxOption = SandboxChoice.auto,
    jobs: JobsOption = None,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Run every submission again, changed or not.")
    ] = False,
    published: Annotated[
        bool, typer.Option("--published", help="Publish every assignment, whatever FILE says.")
    ] = False,
) -> None:
    """Grade a term's assignments, with the late days that they share."""
    import signal

    from grader.batch.progress import Display
    from grader.course.manifest import RunOptions
    from grader.course.run import run_course
    from grader.course.spec import load_course
    from grader.records.report import Status
    from grader.render.workflow_commands import defused

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    options = RunOptions(sandbox.value, jobs, published=published or None)
    term = run_course(load_course(file), out, options, Display(), use_cache=not no_cache)
    print(defused(printable("\n".join(_summary(term, out)))))
    if any(term.count(name, Status.ERROR) for name in term.books):
        raise typer.Exit(SandboxError.exit_status)


def _summary(term: "TermResult", out: Path) -> Iterator[str]:
    from grader.course.term_page import TERM_PAGE, TERM_TABLE
    from grader.records.report import Status

    yield ""
    yield from (*term.notes, *term.faults)
    yield f"{term.title}: {count_of(len(term.standings) - len(term.unmatched), 'student')}"
    for name in term.books:
        counts = [(term.count(name, status), status.value.replace("_", " ")) for status in Status]
        counts.append((term.waiting(name), "with no total yet"))
        yield f"  {name}: " + ", ".join(f"{count:,} {words}" for count, words in counts if count)
    lists = {
        "Uploads that match no one student": [(s.id, list(s.grades)) for s in term.unmatched],
        "Falling behind": [(s.id, s.warning_signs) for s in term.behind],
    }
    for title, students in lists.items():
        if students:
            yield f"\n{title} ({len(students):,})"
        for student, details in students[:STUDENTS_LISTED]:
            yield f"  {student}: {'; '.join(details)}"
        if len(students) > STUDENTS_LISTED:
            yield f"  ... and {len(students) - STUDENTS_LISTED:,} more on the term page"
    yield f"\nTerm page  {(out / TERM_PAGE).resolve()}"
    yield f"Totals     {out / TERM_TABLE}"
    yield f"Mark       grader mark {out / 'NAME'}"
