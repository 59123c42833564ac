"""From a folder of inputs and answers to a proven assignment on disk."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from grader.answers.solution import model_solution
from grader.assignment.answer_files import LAYOUTS, find_pairs
from grader.assignment.loader import SPEC_FILE, load_assignment
from grader.assignment.spec import LimitsSpec
from grader.assignment.suffixes import is_header
from grader.author_tools.answer_folders.kattis import is_problem, problem_plan
from grader.author_tools.answer_folders.plan import AnswerLayout, course_plan, read_file
from grader.author_tools.new_folder import name_for, refuse_to_overwrite, write_all
from grader.author_tools.scaffold.yaml_out import block
from grader.basics.storage import write_atomically
from grader.basics.text import count_of, format_points, quoted
from grader.engine.grader import Grader
from grader.errors import UsageError
from grader.intake.single import read_submission
from grader.languages.program_builds import program_build
from grader.records.outcome import CaseOutcome, Verdict
from grader.sandbox.protocol import Sandbox

LOOKED_FOR = f"answer files ({LAYOUTS})"
MAX_KNOWN_PROGRAMS = 12
# A solution that is too slow for the default limit gets this many times as long.
TIME_FACTOR = 10


def holds_answer_files(source: Path) -> bool:
    return is_problem(source) or bool(find_pairs(source))


def import_answer_files(
    folder: Path,
    source: Path,
    solutions: Sequence[Path],
    sandbox: Sandbox,
    keys: Mapping[str, Any] | None = None,
    files: Mapping[str, bytes] | None = None,
    packages: Sequence[str] = (),
) -> str:
    """Returns what to tell the instructor.

    `keys` replace the YAML's own, and `files` are those that they name: a course's own build.
    """
    refuse_to_overwrite(folder)
    solution = {path.name: read_file(path) for path in solutions}
    code = b"\n".join(solution.values())
    plan = problem_plan(source) if is_problem(source) else course_plan(source, code)
    if not plan.entries:
        raise UsageError(f"{source} holds no {LOOKED_FOR}. Nothing was written.")
    with sandbox.session() as session:
        build = program_build(solution, session.run, contest=plan.contest)
    top = _top_keys(folder, source, plan, solution, build) | plan.keys | dict(keys or {})
    if needed := [*top["build"].get("packages", ()), *plan.packages, *packages]:
        top["build"] = {**top["build"], "packages": list(dict.fromkeys(needed))}
    plan.files |= {f"solution/{name}": content for name, content in solution.items()}
    plan.files |= files or {}
    with tempfile.TemporaryDirectory() as scratch:
        write_all(Path(scratch), plan.files)
        grader, text = _prove(Path(scratch), plan, top, sandbox)
        checks = list(_checks(grader, plan))
    write_all(folder, plan.files | {SPEC_FILE: text.encode()})
    spec = grader.assignment.spec
    hidden = sum(not case.visible for case in spec.cases)
    return "\n".join(
        [
            f"Wrote {folder}: {count_of(len(spec.cases), 'case')} ({hidden:,} hidden), worth "
            f"{format_points(spec.points)} points.",
            *checks,
            *plan.remarks,
            f"Read {folder / SPEC_FILE}, and then try: grader check {quoted(str(folder))} FILE",
        ]
    )


def _top_keys(
    folder: Path,
    source: Path,
    plan: AnswerLayout,
    solution: Mapping[str, bytes],
    build: dict[str, Any],
) -> dict[str, Any]:
    if not build:
        raise UsageError("No file of --solution is a program's source. Name the file with `main`.")
    given = [path for path in sorted(source.glob("*")) if is_header(path.name)]
    if headers := {f"include/{p.name}": read_file(p) for p in given if p.name not in solution}:
        plan.files |= headers
        build["headers"] = list(headers)
    name = name_for(folder)
    keys = {"format": 1, "name": name, "title": plan.title or name, "points": plan.points}
    if solution:
        keys["submission"] = {"files": list(solution)}
        keys["reference"] = {"solution": [f"solution/{each}" for each in solution]}
    return keys | {"build": build}


def _prove(
    scratch: Path, plan: AnswerLayout, top: Mapping[str, Any], sandbox: Sandbox
) -> tuple[Grader, str]:
    """The first way of matching under which the solution passes, and its YAML."""

    def attempt(match: Mapping[str, Any]) -> tuple[Grader, str, list[CaseOutcome]]:
        text = _yaml(plan, top, match)
        write_atomically(scratch / SPEC_FILE, text.encode())
        grader = Grader(load_assignment(scratch), sandbox)
        grader.prepare()
        if not grader.assignment.spec.reference.solution:
            return grader, text, []
        outcome = grader.examine(model_solution(grader.assignment), feedback=False)
        if not outcome.built:
            raise UsageError(
                f"The solution does not build, so nothing was written:\n{outcome.compiler_output}"
            )
        return grader, text, [c for c in outcome.cases if c.verdict is not Verdict.PASSED]

    failures: list[CaseOutcome] = []
    for match in plan.matches:
        grader, text, failed = attempt(match)
        if any(c.verdict is Verdict.TIMED_OUT for c in failed) and not failures:
            plan.limits.setdefault("call_cpu_seconds", TIME_FACTOR * LimitsSpec().call_cpu_seconds)
            grader, text, failed = attempt(match)
        if not failed:
            if failures:
                plan.remarks.append(
                    f"The solution's output is not quite that of the answer files, so they are "
                    f"compared by {match['compare']}."
                )
            return grader, text
        failures = failed
    listed = "".join(f"  {case.name}: {case.summary}\n" for case in failures[:10])
    raise UsageError(
        f"The solution fails {count_of(len(failures), 'case')}, so nothing was written:\n{listed}"
        "Correct the solution or those answer files, or leave out --solution."
    )


def _checks(grader: Grader, plan: AnswerLayout) -> Iterator[str]:
    """What was seen to work, and what was not."""
    if grader.assignment.spec.reference.solution:
        yield "The solution passes every case."
    elif not plan.known_programs:
        yield "No solution was given, so the answers were not checked. Any one program is accepted."
    answers = {run.output.stdout for runs in grader.prepared.runs.values() for run in runs}
    if len(answers) == 1:
        yield "Every case has the same answer, so a program that only prints it gets full marks."
    programs = list(plan.known_programs.items())[:MAX_KNOWN_PROGRAMS]
    agreeing = 0
    for path, should_pass in programs:
        outcome = grader.examine(read_submission(grader.assignment, path), first_failure=True)
        failed = [case for case in outcome.cases if case.verdict is not Verdict.PASSED]
        if outcome.problem is not None:
            yield f"{path} was not tried: {outcome.problem.message}"
        elif should_pass and failed:
            yield f"TODO: {path} is filed as right, but fails {failed[0].name}. {failed[0].summary}"
        elif not should_pass and not failed:
            yield f"TODO: {path} is filed as wrong, but passes. Look at the limits."
        else:
            agreeing += 1
    if programs:
        yield f"{agreeing} of {count_of(len(programs), 'filed submission')} pass or fail as filed."


def _yaml(plan: AnswerLayout, top: Mapping[str, Any], match: Mapping[str, Any]) -> str:
    keys = {**top, **({"limits": plan.limits} if plan.limits else {})}
    part = {"points": plan.points, "answer_files": [{**entry, **match} for entry in plan.entries]}
    return "\n".join(
        [
            *(f"# {remark}" for remark in plan.remarks),
            block(keys),
            "parts:",
            "  # Each input with its answer is a case. To forgive wording, say `compare: results`.",
            "  - name: Tests",
            block(part, 4),
            "",
        ]
    )
