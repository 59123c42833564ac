"""Every example gets the verdict that its folder states, and each assignment validates."""

import pytest

from grader.author_tools.validation.checks import check_assignment
from grader.author_tools.validation.examples import departures
from grader.intake.single import read_submission
from grader.scoring import score
from tests.support import EXAMPLES, built_in, needs

FOLDERS = [
    pytest.param(name, verdict.parent, id=f"{name}/{verdict.parent.name}")
    for name in ("poker", "bridge")
    for verdict in sorted((EXAMPLES / name).glob("*/verdict.yaml"))
]

pytestmark = [pytest.mark.slow, needs("clang", "g++", "valgrind")]


@pytest.mark.parametrize(("name", "folder"), FOLDERS)
def test_example_gets_its_stated_verdict(name, folder):
    grader = built_in(name)
    outcome = grader.examine(read_submission(grader.assignment, folder), overlap=False)
    assert list(departures(folder, score(grader.assignment, outcome))) == []


@pytest.mark.parametrize("name", ["poker", "bridge"])
def test_the_rest_of_validate_passes(name):
    checks = list(check_assignment(built_in(name)))
    assert [(check.title, check.problems) for check in checks if check.problems] == []
    assert not any(check.skipped for check in checks)
