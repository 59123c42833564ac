"""The inputs and answers that a run states itself, in YAML or in files."""

import codecs

from grader.assignment.model import Assignment
from grader.assignment.run_spec import RunSpec, StartSpec
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.text import decode_saved_text

_MARKS_OF_TEXT = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def stated_input(assignment: Assignment, start: StartSpec) -> ProgramInput:
    def text(path: str) -> str:
        return _content(assignment, start, path).decode("utf-8", "surrogateescape")

    stdin = ""
    if isinstance(start, RunSpec):
        stdin = start.stdin if start.stdin_file is None else text(start.stdin_file)
    files = start.files | {name: text(path) for name, path in start.data_files.items()}
    return ProgramInput(start.args, stdin, files)


def stated_output(assignment: Assignment, run: RunSpec) -> ProgramOutput:
    def content(path: str) -> bytes:
        return _content(assignment, run, path)

    return ProgramOutput(
        content(run.stdout_file) if run.stdout_file else (run.stdout or "").encode(),
        run.exit_status,
        {name: content(path) for name, path in run.expected_files.items()},
        content(run.stderr_file) if run.stderr_file else None,
    )


def is_binary(content: bytes) -> bool:
    """Whether it has a byte that no text has, in UTF-8 or in a legacy code page."""
    return any(byte in content for byte in (*range(7), *range(14, 26), *range(28, 32)))


def _content(assignment: Assignment, start: StartSpec, path: str) -> bytes:
    """Text is the same however an editor saved it. Anything else is left as it is."""
    content = assignment.files[path]
    if start.binary:
        return content
    text = decode_saved_text(content)[0].encode() if content.startswith(_MARKS_OF_TEXT) else content
    if is_binary(text):
        return content
    return text.replace(b"\r\n" if b"\n" in text else b"\r", b"\n")
