"""An outcome that is carried over an edit of its assignment equals a fresh one.

`GRADER_TEST_SEEDS=20` tries that many random orders of edits, in place of one, and
`GRADER_LOCATE=1` compares the suspect lines too.
"""

import os
import re
from dataclasses import replace
from random import Random

import pytest

from grader.assignment.loader import load_assignment
from grader.batch.store import pack, unpack
from grader.engine.grader import Grader
from grader.engine.revision import Revision
from grader.languages.registry import select_submission
from tests.engine import kinds
from tests.engine.kinds import EDITS, c_functions, case
from tests.engine.library import source
from tests.support import host_sandbox, needs

pytestmark = needs("gcc")

SEEDS = range(int(os.environ.get("GRADER_TEST_SEEDS", "1")))
OVERRUN = (
    "int total(const int *v, int n) { int a[3], s = 0; while (n--) s += a[n] = v[n]; return s; }"
)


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


class Edited:
    """A draft in one state: with every cache, and with none that an edit could outlive."""

    def __init__(self, folder, draft):
        self.draft = draft.copy()
        assignment = load_assignment(draft.save(folder))
        self.cached = Grader(assignment, CountingSandbox(), strict=True, builds="reuse")
        self.cached.prepare()
        self.fresh = Grader(assignment, host_sandbox(), strict=True)
        assert answers(self.cached.prepared) == answers(self.fresh.preparer().everything())
        # What the last regrade ran.
        self.programs = []

    def submitted(self, text):
        return select_submission(self.cached.assignment, {self.draft.handed_in: text.encode()})

    def grade(self, text):
        return self.cached.examine(self.submitted(text), overlap=False)

    def regrade(self, before, text, earlier=None):
        """The outcome as a batch reaches it, having checked that it is the fresh one."""
        outcome = unpack(pack(earlier or before.grade(text)))
        self.cached.sandbox.programs.clear()
        if self.cached.fingerprint != before.cached.fingerprint:
            revision = Revision(before.cached.edition, self.cached.edition)
            outcome = self.cached.reexamine(self.submitted(text), outcome, revision)
        self.programs = list(self.cached.sandbox.programs)
        fresh = self.fresh.examine(self.submitted(text), overlap=False)
        assert repeatable(outcome) == repeatable(fresh)
        return outcome


def answers(prepared):
    tables = {name: (t.inputs.data, t.answers.data) for name, t in prepared.tables.items()}
    return replace(prepared, tables=tables)


def repeatable(outcome):
    """Without the time, and the addresses in a tool's own words."""
    return re.sub(r"0x[0-9a-f]+", "", repr(replace(outcome, seconds=0))).split(", ")


def verdicts(outcome):
    return {each.name: each.verdict.value for each in outcome.cases}


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", EDITS, ids=lambda kind: kind.__name__)
def test_after_random_edits_a_regrade_equals_a_fresh_grade(tmp_path, kind, seed):
    random, draft = Random(seed), kind()
    before = Edited(tmp_path, draft)
    outcomes = {text: before.grade(text) for text in draft.works.values()}
    spared = 0
    for edit in random.sample(EDITS[kind], len(EDITS[kind])):
        edit(draft, random)
        after = Edited(tmp_path, draft)
        for text, earlier in outcomes.items():
            outcomes[text] = after.regrade(before, text, earlier)
            spared += not after.programs
        before = after
    assert spared >= len(outcomes)


def test_new_names_words_and_starter_run_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_LOCATE", "1")
    draft = c_functions()
    before = Edited(tmp_path, draft)
    kinds.reword(draft, Random(1))
    draft.cases[0]["name"] = "doubling"
    after = Edited(tmp_path, draft)
    outcome = after.regrade(before, draft.works["named mistake"])
    assert after.programs == []
    assert outcome.suspects
    assert (outcome.advice[0].case, outcome.advice[0].hint) == ("doubling", "Try -2.")


@pytest.mark.parametrize("work", ["named mistake", "prints on -1"])
def test_a_changed_case_that_passes_is_all_that_runs(tmp_path, work):
    draft = c_functions()
    before = Edited(tmp_path, draft)
    draft.cases[1]["calls"] = ["4 5"]
    after = Edited(tmp_path, draft)
    after.regrade(before, draft.works[work])
    assert after.programs == ["./host"]


@pytest.mark.parametrize("locate", ["0", "1"])
def test_a_mended_case_takes_its_feedback_with_it(tmp_path, monkeypatch, locate):
    monkeypatch.setenv("GRADER_LOCATE", locate)
    draft = c_functions()
    # Without the rule, which it fails too. A hidden case would start a host of its own.
    draft.cases[2:] = [draft.cases[2] | {"visibility": "hidden"}]
    before, text = Edited(tmp_path, draft), draft.works["named mistake"]
    earlier = before.grade(text)
    assert earlier.advice
    draft.cases[0]["calls"] = [4, 5]
    after = Edited(tmp_path, draft)
    assert set(verdicts(after.regrade(before, text, earlier)).values()) == {"passed"}
    assert after.programs == ["./host"]


def test_a_note_on_debugging_output_goes_with_the_call_that_caused_it(tmp_path):
    draft = c_functions()
    before, text = Edited(tmp_path, draft), draft.works["prints on -1"]
    earlier = before.grade(text)
    draft.cases[0]["calls"] = [4, 5]
    outcome = Edited(tmp_path, draft).regrade(before, text, earlier)
    assert [len(each.notes) for each in (earlier, outcome)] == [1, 0]


@pytest.mark.slow
@needs("valgrind")
def test_a_changed_case_is_repeated_under_the_memory_tools(tmp_path):
    draft, text = c_functions(), source(total=OVERRUN)
    draft.cases = [draft.cases[1], case("memory", function="total", memory=True)]
    before = Edited(tmp_path, draft)
    earlier = before.grade(text)
    assert set(verdicts(earlier).values()) == {"passed"}
    draft.cases[0]["calls"] = ["1 2 3 4"]
    assert (
        verdicts(Edited(tmp_path, draft).regrade(before, text, earlier))["memory"] == "memory_error"
    )


def with_memory_cases():
    draft = c_functions()
    draft.cases = [
        case("twice typed", function="twice", calls=[4]),
        case("total typed", function="total", calls=["1 2 3 4"]),
        case("twice_total typed", function="twice_total", calls=["1 2"]),
        *(case(f"{f} memory", function=f, memory=True) for f in ("twice", "total", "twice_total")),
    ]
    return draft


@pytest.mark.slow
@needs("valgrind")
def test_a_memory_error_in_another_function_is_not_looked_for_again(tmp_path):
    draft, text = with_memory_cases(), source(total=OVERRUN)
    before = Edited(tmp_path, draft)
    draft.cases[0]["calls"] = [5]
    after = Edited(tmp_path, draft)
    assert verdicts(after.regrade(before, text))["total memory"] == "memory_error"
    assert sorted(after.programs) == ["./host", "./host", "valgrind"]


@pytest.mark.slow
@needs("valgrind")
def test_a_fault_that_a_callee_paid_for_follows_an_edit(tmp_path):
    twice = "int twice(int n) { int *a = malloc(8); a[n / 2] = n; free(a); return 2 * n; }"
    total = "int total(const int *v, int n) { return n ? twice(*v) / 2 + total(v + 1, n - 1) : 0; }"
    draft, text = with_memory_cases(), source(twice=twice, total=total)
    before = Edited(tmp_path, draft)
    earlier = before.grade(text)
    assert [c.name for c in earlier.cases if c.has_uncharged_fault] == ["total memory"]
    draft.cases[1]["calls"] = ["1 2"]
    after = Edited(tmp_path, draft)
    assert not any(c.has_uncharged_fault for c in after.regrade(before, text, earlier).cases)
    # It was graded in full, so the sanitizers stopped in `twice` and were started again.
    assert after.programs.count("./host") == 3


def test_borrowed_runs_follow_the_name_of_their_lender(tmp_path):
    draft = kinds.programs()
    before, text = Edited(tmp_path, draft), draft.works["wrong on 5"]
    earlier = before.grade(text)
    kinds.swap_names(draft, None)
    outcome = Edited(tmp_path, draft).regrade(before, text, earlier)
    assert [verdicts(each)["wording"] for each in (earlier, outcome)] == ["passed", "wrong_answer"]


def test_a_key_with_its_default_value_may_refine_a_type(tmp_path):
    draft = kinds.python_functions()
    inputs = draft.settings["functions"]["total"]["inputs"]
    draft.settings["types"] = {"ascending": inputs["items"] | {"sorted": True}}
    draft.cases[2]["generate"]["count"] = 30
    inputs["items"] = {"type": "ascending"}
    text = draft.works["right"].replace("sum(items)", "sum(items) + (items != sorted(items))")
    before = Edited(tmp_path, draft)
    earlier = before.grade(text)
    inputs["items"]["sorted"] = False
    outcome = Edited(tmp_path, draft).regrade(before, text, earlier)
    assert [verdicts(o)["total seeded"] for o in (earlier, outcome)] == ["passed", "wrong_answer"]


@needs("make")
def test_a_starter_file_that_the_solution_lacks_shapes_the_answers(tmp_path):
    main = '#include <stdio.h>\nint size(void);\nint main(void) { printf("%d", size()); }\n'
    size = "int size(void) { return 1; }\n"
    draft = kinds.Draft(
        {
            "submission": {"files": ["main.c", "size.c"]},
            "starter": "starter",
            "course_files": "course",
            "build": {"c": {"compiler": "gcc"}, "project": {"tool": "make", "program": "size"}},
            "reference": {"solution": ["main.c"]},
        },
        [case("size", runs=[{"stdin": ""}])],
        {"main.c": main, "course/Makefile": "size:\n\tgcc main.c size.c -o size\n"},
        "main.c",
        {},
    )
    printed = []
    for text in (size, size.replace("1", "2")):
        draft.files["starter/size.c"] = text
        printed.append(Edited(tmp_path, draft).cached.prepared.runs["size"][0].output.stdout)
    assert printed == [b"1", b"2"]
