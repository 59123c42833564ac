"""`grader audit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grader.cli.options import SandboxChoice

if TYPE_CHECKING:
    from grader.audit.record import Audit

MAX_LEADS_LISTED = 20
MAX_INPUT_CHARACTERS = 70


def audit(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a batch.")],
    further: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID ...",
            help="Write these leads of the last audit into the assignment. Nothing is run.",
        ),
    ] = None,
    sandbox: Annotated[
        SandboxChoice | None, typer.Option(help="Where student code runs, if not as in the batch.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many to search at once.")] = None,
) -> None:
    """Find bugs that the cases miss, and cases that fail right students."""
    import shlex
    import signal

    from grader.basics.text import printable
    from grader.errors import SandboxError, UsageError

    where = shlex.quote(str(folder))
    if further and not accept:
        raise UsageError(f'"{further[0]}" is one argument too many. A lead goes after --accept.')
    if accept:
        from grader.audit.accepting import accept as accept_leads

        ids = " ".join([*accept, *(further or ())]).replace(",", " ").lower().split()
        said, written = accept_leads(folder, ids or [""])
        said += [f"Wrote {path}" for path in written]
        said += [f"No score has moved yet. To apply this: grader regrade {where}"] * bool(written)
        print(printable("\n".join(said)))
        return
    from grader.audit.run import run_audit
    from grader.batch.progress import Display

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    found = run_audit(folder, sandbox and sandbox.value, jobs, Display())
    lines = [*_summary(found), f"Page: {folder / 'audit.html'}"]
    if found.leads:
        lines.append(f"No score has moved. To act on leads: grader audit {where} --accept ID ...")
    print(printable("\n".join(lines)))
    if found.faults:
        raise typer.Exit(SandboxError.exit_status)


def _summary(found: "Audit") -> list[str]:
    from grader.basics.text import count_of

    lines = [
        f"Audited {count_of(found.students, 'student')} in {count_of(found.runs, 'run')}, and "
        f"searched the {found.searched:,} with full marks."
    ]
    for kind, heading in (("missed_bug", "Missed bugs"), ("suspect_case", "Suspect cases")):
        leads = [lead for lead in found.leads if lead.kind == kind]
        students = count_of(
            len({student for lead in leads for student in lead.students}), "student"
        )
        lines += ["", f"{heading}: {f'{len(leads):,}, in {students}' if leads else 'none found'}"]
        for lead in leads[:MAX_LEADS_LISTED]:
            text = " ⏎ ".join(lead.input.split("\n")) or "(no input)"
            text = text if len(text) <= MAX_INPUT_CHARACTERS else f"{text[:MAX_INPUT_CHARACTERS]}…"
            lines.append(f"  {lead.id}  {count_of(len(lead.students), 'student'):>12}  {text}")
        if rest := leads[MAX_LEADS_LISTED:]:
            lines.append(f"  and {len(rest):,} more")
    lines += ["", *found.notes]
    if found.faults:
        lines.append(
            f"A fault kept {count_of(len(found.faults), 'student')} out of part of the audit, so "
            f"run it again: {next(iter(found.faults.values()))}"
        )
    return lines
