"""Jobs that two drivers share end as they would with one."""

import pytest

from grader.judging import split_jobs
from tests.engine.kinds import c_functions, case, python_functions
from tests.engine.library import source
from tests.engine.test_revisions import Edited, verdicts
from tests.support import needs

pytestmark = needs("gcc")

# 1 never returns, and 2 fits the whole time limit but not the shortened one.
IN_C = "#include <time.h>\n" + source(
    twice="int twice(int n) { while (n == 1 || (n == 2 && clock() < 100000)); return 2 * n; }"
)
IN_PYTHON = """\
import time
def twice(n):
    end = time.process_time() + 0.1
    while n == 1 or (n == 2 and time.process_time() < end):
        pass
    return 2 * n
"""


@pytest.mark.parametrize(
    ("kind", "text", "call"),
    [(c_functions, IN_C, "{}"), (python_functions, IN_PYTHON, "twice({})")],
    ids=["c", "python"],
)
@pytest.mark.parametrize(
    ("visible", "hidden", "expected"),
    [
        ([3, 2], [2, 3], "passed passed passed passed"),
        ([1, 2], [3, 3], "timed_out timed_out passed passed"),
        ([2, 1], [2, 2], "passed timed_out timed_out timed_out"),
    ],
    ids=["no time-out", "in the first part", "in the second part"],
)
def test_a_time_out_shortens_the_same_limits(
    tmp_path, monkeypatch, kind, text, call, visible, hidden, expected
):
    monkeypatch.setattr(split_jobs, "LEAST_PART_BYTES", 1)
    draft = kind()
    draft.settings["limits"] = {"call_cpu_seconds": 0.3, "after_timeout": 0.1}
    draft.cases = [
        case(f"{shown} {at}", function="twice", calls=[call.format(n)], visibility=shown)
        for shown, numbers in (("visible", visible), ("hidden", hidden))
        for at, n in enumerate(numbers)
    ]
    edited, starts = Edited(tmp_path, draft), []
    for overlap in (False, True):
        programs = edited.cached.sandbox.programs
        programs.clear()
        outcome = edited.cached.examine(edited.submitted(text), overlap=overlap, feedback=False)
        assert list(verdicts(outcome).values()) == expected.split()
        starts.append(sum(name == "./host" or "python" in name for name in programs))
    assert starts[1] >= starts[0] + 2
