"""Small assignments for the tests of whole programs."""

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from tests.support import host_sandbox

HEAD = "format: 1\nname: demo\ntitle: Demo\n"
C = "build: {c: {compiler: gcc}}\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def assignment(folder, cases, files=None, top=C, part="", points=None):
    """Each case is the inside of a flow mapping, by its name, and is worth one point."""
    points = len(cases) if points is None else points
    listed = ", ".join(f"{{name: {name}, points: 1, {keys}}}" for name, keys in cases.items())
    parts = f"parts: [{{name: All, points: {points}, cases: [{listed}], {part}}}]\n"
    text = f"{HEAD}points: {points}\n{top}{parts}"
    return load_assignment(write(folder, {"assignment.yaml": text, **(files or {})}))


def grader_for(*arguments, sandbox=None, **options):
    return Grader(assignment(*arguments, **options), sandbox or host_sandbox(), strict=True)


def program(body):
    return (
        f"#include <stdio.h>\n#include <unistd.h>\nint main(int argc, char **argv) {{\n{body}\n}}\n"
    )
