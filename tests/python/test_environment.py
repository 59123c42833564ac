"""An assignment's own interpreter and packages."""

import pytest

from grader.errors import SandboxError
from tests.python.course import passes, report_on, small

FUNCTION = "{f: {inputs: {x: int}}}"
CASES = ["function: f, calls: ['f(2)']"]
PLAIN = "def f(x):\n    return x\n"
ARRAY = "import numpy\n\n\ndef f(x):\n    return numpy.arange(x) / 3, numpy.random.rand()\n"


@pytest.mark.slow
def test_numpy_is_installed_seeded_and_compared_by_its_data(tmp_path):
    grader = small(tmp_path, ARRAY, FUNCTION, CASES, "build: {python: {packages: [numpy]}}")
    assert passes(grader, ARRAY.replace("/ 3", "* (1 / 3)")) == [True]
    assert passes(grader, ARRAY.replace("/ 3", "// 3")) == [False]


@pytest.mark.slow
def test_a_package_that_cannot_be_had_is_no_students_fault(tmp_path):
    with pytest.raises(SandboxError, match=r"numpy==0\.0\.0\.1"):
        small(tmp_path, PLAIN, FUNCTION, CASES, "build: {python: {packages: [numpy==0.0.0.1]}}")


def test_under_another_version_the_score_is_provisional(tmp_path):
    grader = small(tmp_path, PLAIN, FUNCTION, CASES, "build: {python: {version: '3.99'}}")
    report = report_on(grader, {"work.py": PLAIN})
    assert report.score == 1
    assert "stood in for Python 3.99" in report.toolchain.shortfalls[0]
