"""The mistakes in program cases and dialogues that no single record can see."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.assignment.case_spec import CaseSpec
from grader.assignment.run_spec import OUTPUT_VALIDATOR, DialogueSpec, RunSpec, StartSpec
from grader.assignment.spec import AssignmentSpec
from grader.assignment.yaml_text import Location

Complaints = Iterator[tuple[Location, str]]


def needs_reference(spec: AssignmentSpec) -> bool:
    """Whether some case takes its answers from a solution or a module."""
    return any(
        case.kind == "function" or case.generate or not all(r.states_answer for r in case.runs)
        for case in spec.cases
    )


def plain_path(location: Location, name: str) -> Complaints:
    path = PurePosixPath(name)
    if not path.parts or path.is_absolute() or ".." in path.parts or "\0" in name:
        yield location, f'"{name}" must be a file name, or a path inside the working folder'


def check_runs(spec: AssignmentSpec, case: CaseSpec) -> Complaints:
    if case.checker == OUTPUT_VALIDATOR:
        if spec.output_validator is None:
            yield ("checker",), f'it needs "{OUTPUT_VALIDATOR}", the folder with its sources'
    elif case.checker and spec.checkers is None:
        yield ("checker",), '"checker" needs "checkers", the module that holds the function'
    if case.checker and (others := sorted(case.model_fields_set & {"compare", "ignore", "facts"})):
        yield ("checker",), f'the checker judges alone; remove "{others[0]}"'
    if case.compare == "regex" and (case.generate or not all(r.states_answer for r in case.runs)):
        yield ("compare",), 'each run needs its regular expression: add "stdout"'
    for number, run in enumerate(case.runs):
        yield from _start(("runs", number), run)
        yield from ((("runs", number), message) for message in _run(spec, case, run))


def _start(at: Location, start: StartSpec) -> Complaints:
    for name in (*start.files, *start.data_files):
        yield from plain_path(at, name)
    for name in sorted(start.files.keys() & start.data_files.keys()):
        yield at, f'"{name}" is under both "files" and "data_files"; remove one'
    if any("\0" in argument for argument in start.args):
        yield at, "an argument cannot hold a NUL character"


def _run(spec: AssignmentSpec, case: CaseSpec, run: RunSpec) -> Iterator[str]:
    if isinstance(run.expect, dict) and case.facts is None:
        yield '"expect" can name facts only in a case that has "facts"'
    if run.stdin and run.stdin_file:
        yield 'give only one of "stdin" and "stdin_file"'
    if run.stdout is not None and run.stdout_file:
        yield 'give only one of "stdout" and "stdout_file"'
    if not run.states_answer:
        return
    if run.expect is not None:
        yield '"expect" checks the reference, which this run does not ask; use "stdout"'
    for name in sorted(run.expected_files.keys() - set(case.output_files)):
        yield f'add "{name}" to the case\'s "output_files"'
    for name in sorted(set(case.output_files) - run.expected_files.keys()):
        if not case.checker:
            yield f'add the right content of "{name}" to "expected_files"'
    if case.compare == "exit_status":
        if run.exit_status is None:
            yield '"compare: exit_status" needs the right one: add "exit_status"'
        return
    if run.stdout is None and run.stdout_file is None and not case.checker:
        yield 'add the right output as "stdout", or have "compare: exit_status" leave it out'
    if run.exit_status is not None and spec.policies.ending == "ignore":
        yield '"exit_status" would not count under "ending: ignore"; remove one'


def check_dialogue(dialogue: DialogueSpec) -> Complaints:
    yield from _start(("dialogue",), dialogue)
    sent = input_ended = exited = False
    for number, step in enumerate(dialogue.steps):
        at = ("dialogue", "steps", number)
        texts = (step.send, step.expect, step.exit)
        if sum(each is not None for each in texts) + step.reject + step.eof != 1:
            yield (
                at,
                (
                    f"step {number + 1} must be just one of send, expect, reject, eof and exit; "
                    'an empty line is send: ""'
                ),
            )
        elif exited or (input_ended and (step.send is not None or step.reject)):
            yield at, f"step {number + 1} cannot follow {'exit' if exited else 'eof'}"
        elif step.reject and not sent:
            yield at, f"step {number + 1} has nothing to reject; put a send before it"
        elif step.expect == "" or (step.regex and step.expect is None):
            yield at, f'step {number + 1} needs a text under "expect"'
        elif step.regex:
            try:
                re.compile(step.expect or "")
            except re.error as error:
                yield at, f"step {number + 1} is not a regular expression: {error}"
        sent |= step.send is not None
        input_ended |= step.eof
        exited |= step.exit is not None
    if not any(s.expect or s.reject or s.exit is not None for s in dialogue.steps):
        yield ("dialogue",), "it checks nothing; add an expect, reject or exit"
