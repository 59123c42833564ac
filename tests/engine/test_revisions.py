"""An outcome that is carried over an edit of its assignment equals a fresh one."""

import copy
import re
from dataclasses import replace
from random import Random

import pytest
import yaml

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.engine.revision import Revision
from grader.languages.registry import select_submission
from tests.engine.library import YAML, source, write_library
from tests.support import host_sandbox, needs

pytestmark = needs("gcc")

FEEDBACK = "def absolute(n):\n    return 2 * abs(n)\n"
WORK = {
    "right": source(),
    "named mistake": source(twice="int twice(int n) { return 2 * abs(n); }"),
    "wrong on 13": source(twice="int twice(int n) { return n == 13 ? 0 : 2 * n; }"),
    "prints on -1": source(twice='int twice(int n) { if (n == -1) puts("?"); return 2 * n; }'),
    "hangs on 4": source(twice="int twice(int n) { while (n == 4) {} return 2 * n; }"),
}
OVERRUN = (
    "int total(const int *v, int n) { int a[3], s = 0; while (n--) s += a[n] = v[n]; return s; }"
)


def original(memory=False):
    spec = yaml.safe_load(YAML)
    cases = spec["parts"][0]["cases"]
    cases[:] = [
        c for c in cases if ("generate" not in c or memory) and (memory or "memory" not in c)
    ]
    rule = {"requires": "goto", "hint": "Use one."}
    cases.append({"name": "has a goto", "points": 1, "rule": rule})
    mistake = {"name": "sign", "tag": "twice", "variants": ["absolute"]}
    spec["mistakes"] = [mistake | {"says": "The sign is lost", "hint": "Try -1."}]
    spec["limits"]["call_cpu_seconds"] = 0.2
    return spec | {"feedback": "feedback.py", "starter": "starter"}


class CountingSandbox:
    """The real sandbox, with a list of the programs that were run in it."""

    def __init__(self):
        self.programs = []

    def __getattr__(self, name):
        return getattr(host_sandbox(), name)

    def session(self):
        return CountingSession(host_sandbox().session(), self.programs)


class CountingSession:
    def __init__(self, opening, programs):
        self.opening, self.programs = opening, programs

    def __enter__(self):
        self.session = self.opening.__enter__()
        self.protections = self.session.protections
        return self

    def __exit__(self, *error):
        return self.opening.__exit__(*error)

    def run(self, command):
        self.programs.append(command.argv[0])
        return self.session.run(command)

    def anticipate(self, command):
        self.session.anticipate(command)


def grader_for(folder, spec, starter="", builds="reuse"):
    spec["points"] = spec["parts"][0]["points"] = sum(c["points"] for c in cases_of(spec))
    write_library(
        folder, assignment_yaml=yaml.safe_dump(spec, sort_keys=False), feedback_py=FEEDBACK
    )
    (folder / "starter").mkdir(exist_ok=True)
    (folder / "starter/lib.c").write_text(f"/* {starter} */\n")
    grader = Grader(load_assignment(folder), CountingSandbox(), strict=True, builds=builds)
    grader.prepare()
    grader.sandbox.programs.clear()
    return grader


def cases_of(spec):
    return spec["parts"][0]["cases"]


def submitted(grader, text):
    return select_submission(grader.assignment, {"lib.c": text.encode()})


def repeatable(outcome):
    """Without the time, and the addresses in a tool's own words."""
    return re.sub(r"0x[0-9a-f]+", "", repr(replace(outcome, seconds=0)))


def regraded(before, after, text, earlier=None):
    """The outcome that is carried over, having checked that it is the fresh one."""
    work = submitted(after, text)
    earlier = earlier or before.examine(work, overlap=False)
    outcome = after.reexamine(work, earlier, Revision(before.edition, after.edition))
    programs = list(after.sandbox.programs)
    assert repeatable(outcome) == repeatable(after.examine(work, overlap=False))
    after.sandbox.programs[:] = programs
    return outcome


def rename(spec, random):
    random.choice(cases_of(spec))["name"] += " again"


def change_calls(spec, random):
    case = random.choice([c for c in cases_of(spec) if c.get("function") == "twice"])
    case["calls"] = random.sample([-1, 4, 5, 13], 2)


def add(spec, random):
    case = {"name": f"new {random.random()}", "function": "twice", "points": 1}
    cases_of(spec).insert(random.randrange(3), case | {"calls": [random.choice([-1, 4, 13])]})


def remove(spec, random):
    of_twice = [c for c in cases_of(spec) if c.get("function") == "twice"]
    cases_of(spec).remove(random.choice(of_twice if len(of_twice) > 1 else cases_of(spec)[-1:]))


def hide(spec, random):
    random.choice(cases_of(spec))["visibility"] = "hidden"


def reorder(spec, random):
    random.shuffle(cases_of(spec))


def reword(spec, random):
    spec["mistakes"][0] |= {"says": f"A sign is lost {random.random()}", "hint": "Try -2."}
    for case in cases_of(spec):
        case.get("rule", {})["hint"] = f"Use {random.random()}."


@pytest.mark.slow
@pytest.mark.parametrize("name", WORK)
def test_after_random_edits_a_regrade_equals_a_fresh_grade(tmp_path, name):
    random, spec, outcome = Random(name), original(), None
    before = grader_for(tmp_path, spec)
    for edit in random.sample([rename, change_calls, add, add, remove, hide, reorder, reword], 8):
        spec = copy.deepcopy(spec)
        edit(spec, random)
        after = grader_for(tmp_path, spec)
        outcome, before = regraded(before, after, WORK[name], outcome), after


def test_new_names_words_and_starter_run_nothing(tmp_path):
    spec = original()
    before = grader_for(tmp_path, spec)
    reword(spec, Random(1))
    cases_of(spec)[0]["name"] = "doubling"
    after = grader_for(tmp_path, spec, starter="edited")
    outcome = regraded(before, after, WORK["named mistake"])
    assert after.sandbox.programs == []
    assert (outcome.advice[0].case, outcome.advice[0].hint) == ("doubling", "Try -2.")


def test_a_changed_case_that_passes_is_all_that_runs(tmp_path):
    spec = original()
    before = grader_for(tmp_path, spec)
    cases_of(spec)[1]["calls"] = ["4 5"]
    after = grader_for(tmp_path, spec)
    regraded(before, after, WORK["named mistake"])
    assert after.sandbox.programs == ["./host"]


@pytest.mark.slow
@needs("valgrind")
def test_a_changed_case_is_repeated_under_the_memory_tools(tmp_path):
    spec = original(memory=True)
    cases_of(spec)[:] = [c for c in cases_of(spec) if c["name"] in ("total typed", "total memory")]
    before = grader_for(tmp_path, spec)
    cases_of(spec)[0]["calls"] = ["1 2 3 4"]
    earlier = before.examine(submitted(before, source(total=OVERRUN)))
    assert [case.verdict.value for case in earlier.cases] == ["passed", "passed"]
    outcome = regraded(before, grader_for(tmp_path, spec), source(total=OVERRUN), earlier)
    assert outcome.cases[1].verdict.value == "memory_error"
