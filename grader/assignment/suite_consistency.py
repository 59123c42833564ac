"""The mistakes in `suite`, `build.project` and the cases that name tests."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.assignment.yaml_text import Location

Complaints = Iterator[tuple[Location, str]]


def suite_complaints(spec: AssignmentSpec) -> Complaints:
    suite, project = spec.suite, spec.build.project
    for at, given in ((("suite",), suite), (("build", "project"), project)):
        if given is None:
            continue
        if spec.course_files is None:
            yield at, 'it needs "course_files", the folder with the tests and the build file'
        if not spec.submission.files:
            yield at, 'it needs "submission.files", the paths that a student\'s files take'
        path = PurePosixPath(given.directory)
        if path.is_absolute() or ".." in path.parts:
            yield (*at, "directory"), 'it must be a folder inside "course_files"'
    kinds = {case.kind for case in spec.cases}
    if project is not None:
        if kinds & {"function", "memory"}:
            yield (
                ("build", "project"),
                'function cases, and memory cases without "tests", need none',
            )
        if kinds & {"program", "dialogue"} and project.program is None:
            yield ("build", "project"), 'program cases need "program", the product that they run'
    if suite is None:
        return
    if project is None and (spec.build.c or spec.build.cpp):
        yield ("suite",), 'say how the tests are built: add "project" under "build"'
    if not suite.files and not suite.command:
        yield ("suite",), 'say what to run: add "files"'
    if suite.framework not in ("tap", "junit") and (suite.command or suite.report):
        yield ("suite",), '"command" and "report" are for the frameworks "tap" and "junit"'
    if "suite" not in kinds:
        yield ("suite",), 'no case grades it; add one with `tests: "*"`'
    elif any(c.tests and not c.memory for c in spec.cases) and not spec.reference.solution:
        yield ("reference",), 'the tests are listed with the model solution: add "solution"'


def suite_case_complaints(spec: AssignmentSpec, case: CaseSpec) -> Complaints:
    if spec.suite is None:
        yield (), 'it names tests, which needs "suite"'
    elif case.kind == "suite_memory" and not spec.suite.sanitizers:
        yield ("memory",), 'it needs "sanitizers" under "suite" to be on'
    elif case.tests and case.test is not None:
        yield ("test",), 'give only one of "test" and "tests"'
