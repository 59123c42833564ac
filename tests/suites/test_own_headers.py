"""Tests that read a student's own header are compiled with the framework's precompiled."""

from dataclasses import replace

import pytest

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.languages.c.project.framework_parts import header_of
from grader.languages.registry import select_submission
from grader.records.outcome import Verdict
from grader.sandbox.session import SupervisedSession
from tests.sandboxes import sandbox_or_skip
from tests.suites.courses import HEADER, SOLUTION, course_of, course_with_catch2_3, imported
from tests.support import needs

OWN = HEADER + "int helper(void);\n"


@pytest.mark.parametrize(
    ("name", "is_framework"),
    [
        ("gtest/gtest.h", True),
        ("test/catch.hpp", True),
        ("catch_amalgamated.hpp", True),
        ("catch2/matchers/catch_matchers.hpp", True),
        ("gtest_answers.h", False),
        ("catch_helpers.hpp", False),
    ],
)
def test_only_the_frameworks_own_headers_are_precompiled(name, is_framework):
    line = f'#include "{name}"\n'.encode()
    assert header_of(line + b'#include "work.h"\n') == (line if is_framework else None)


@pytest.mark.slow
@needs("g++", "make")
@pytest.mark.parametrize(
    ("course", "back_end", "headers"),
    [
        (
            lambda: course_of("googletest"),
            "bubblewrap",
            {OWN: True, OWN + "int broken(\n": False},
        ),
        (lambda: course_of("googletest"), "docker", {OWN: True}),
        (course_with_catch2_3, "process", {OWN: True}),
    ],
    ids=["googletest", "in docker", "the course's copy of catch2"],
)
def test_the_precompiled_framework_changes_no_outcome(
    tmp_path, monkeypatch, course, back_end, headers
):
    sandbox, (files, name) = sandbox_or_skip(back_end), course()
    folder, _ = imported(tmp_path, files, {name: SOLUTION, "work.h": HEADER}, sandbox)
    quick, plain = (Grader(load_assignment(folder), sandbox, shortcuts=on) for on in (True, False))
    compiled, real = [], SupervisedSession.run

    def run(session, command):
        if "tests/t.cpp" in command.argv:
            compiled.append(command)
        return real(session, command)

    monkeypatch.setattr(SupervisedSession, "run", run)
    for header, passes in headers.items():
        sources = {name: SOLUTION.encode(), "work.h": header.encode()}
        work = select_submission(quick.assignment, sources)
        compiled.clear()
        outcome = quick.examine(work)
        assert all(case.verdict is Verdict.PASSED for case in outcome.cases) == passes
        assert compiled[0].argv[-1].startswith("/")
        assert len(compiled) == 1 or not passes
        assert sum(map(len, compiled[0].files.values())) < 10 << 20
        assert replace(outcome, seconds=0) == replace(plain.examine(work), seconds=0)


@pytest.mark.slow
@needs("g++", "make")
def test_a_class_shares_the_standard_headers_of_its_units(tmp_path, monkeypatch):
    sandbox, (files, name) = sandbox_or_skip("bubblewrap"), course_of("googletest")
    folder, _ = imported(tmp_path, files, {name: SOLUTION, "work.h": HEADER}, sandbox)
    quick, plain = (Grader(load_assignment(folder), sandbox, shortcuts=on) for on in (True, False))
    sources = {name: b"#include <vector>\n" + SOLUTION.encode(), "work.h": HEADER.encode()}
    work = select_submission(quick.assignment, sources)
    quick.sessions.prepare(quick.sessions.common_preambles([work] * 8))
    compiled, real = [], SupervisedSession.run

    def run(session, command):
        if command.argv[-3:-2] and command.argv[-3].endswith(name):
            compiled.append(command.argv[-4])
        return real(session, command)

    monkeypatch.setattr(SupervisedSession, "run", run)
    outcome = quick.examine(work)
    # One header for the plain build, and one for the sanitizers.
    assert len(compiled) == len({path for path in compiled if path.startswith("/")}) == 2
    assert all(case.verdict is Verdict.PASSED for case in outcome.cases)
    assert replace(outcome, seconds=0) == replace(plain.examine(work), seconds=0)
