"""Audits of programs with answer files, of scripts on handles, and of a course's own tests."""

import pytest

from grader.assignment.loader import load_assignment
from grader.audit.accepting import accept
from tests.audit.classes import DIGITS, LARGEST, WITH_SIGN, AuditedCourse, leads_of
from tests.support import needs

pytestmark = pytest.mark.slow
PROGRAM = """\
#include <stdio.h>
int main(void) {
    int n, x, best;
    scanf("%d %d", &n, &best);
    while (--n && scanf("%d", &x)) if (x > best) best = x;
    printf("%d\\n", best);
    return 0;
}
"""
ANSWER_FILES = """\
format: 1
name: best
title: Best
points: 12
build: {c: {compiler: gcc}}
reference: {solution: [best.c]}
parts:
  - name: all
    points: 12
    answer_files: tests
"""


@needs("gcc")
def test_a_program_with_answer_files(tmp_path):
    pairs = [("3\n-5 9 2", 9), ("2\n40 -30", 40), ("4\n1 2 7 3", 7), ("2\n6 5", 5)]
    files = {"assignment.yaml": ANSWER_FILES, "best.c": PROGRAM}
    for number, (given, answer) in enumerate(pairs):
        files |= {f"tests/{number}.in": f"{given}\n", f"tests/{number}.out": f"{answer}\n"}
    # The last answer file is wrong, and only one who copies it gets full marks.
    fitted = PROGRAM.replace('", best)', '", best == 6 ? 5 : best)')
    students = {f"right-{n}": f"{PROGRAM}int spare{n};\f\n" for n in (1, 2, 3)}
    students |= {"fitted": fitted, "status": PROGRAM.replace("return 0", "return 3")}
    course = AuditedCourse(tmp_path, files, "best.c", students)
    before = course.grade()
    audit = course.audit()
    [suspect] = leads_of(audit, "suspect_case").values()
    assert (suspect.input, suspect.expected, len(suspect.students)) == ("2\n6 5", "5\n", 4)
    assert "More students agree" in suspect.cautions[0]
    assert course.check_moves(suspect, before)["right-1"] == 12
    [bug] = leads_of(audit, "missed_bug").values()
    assert (bug.students, bug.expected) == (("fitted",), "6\n")
    # The answer files promise no exit status, so the new case must not.
    after = course.check_moves(bug, before)
    assert after["status"] == after["right-1"] > before["right-1"]
    accept(course.out, [bug.id, suspect.id])
    names = [case.name for case in load_assignment(course.assignment).spec.cases]
    assert names == [bug.new_case.keys["name"], "tests/0", "tests/1", "tests/2"]


STACK = """\
#include <stdlib.h>
struct stack { int size, items[64]; };
struct stack *make(void) { return calloc(1, sizeof(struct stack)); }
void push(struct stack *s, int x) { if (s->size < 64) s->items[s->size++] = x; }
int size(struct stack *s) { return s->size; }
void drop(struct stack *s) { free(s); }
int half(int n) { return n / 2; }
"""
DRIVER = """\
#include "grader.h"
void *make(void); void push(void *, int); int size(void *); void drop(void *); int half(int);
GRADER_FUNCTION(make) { grader_put_handle(make()); }
GRADER_FUNCTION(push) { void *s = grader_handle(); push(s, grader_int()); }
GRADER_FUNCTION(size) { grader_put_int(size(grader_handle())); }
GRADER_FUNCTION(drop) { drop(grader_handle()); }
GRADER_FUNCTION(half) { grader_put_int(half(grader_int())); }
"""
SCRIPTS = """\
format: 1
name: stack
title: Stack
points: 20
build: {c: {compiler: gcc}, driver: driver.c}
submission: {files: [stack.c]}
reference: {solution: [stack.c]}
functions:
  make: {outputs: {s: handle}}
  push: {inputs: {s: handle, x: int}}
  size: {inputs: {s: handle}, outputs: {result: int}}
  drop: {inputs: {s: handle}}
  half: {inputs: {n: {type: int, min: 0, max: 1000000}}, outputs: {result: int}}
parts:
  - name: all
    points: 20
    cases:
    - name: pushes
      points: 10
      function: push
      calls: [{call: make, as: s}, [s, 1], {call: size, with: s}, {call: drop, with: s}]
    - {name: halves, points: 10, function: half, generate: {count: 20}}
"""


@needs("gcc")
def test_scripts_and_the_constants_that_compiled_code_compares_with(tmp_path):
    crashes = "if (n == 1000 * 77 + 3) abort(); return n / 2"
    students = {
        "right": STACK,
        "small": STACK.replace("size < 64", "size < 3"),
        "crashes": STACK.replace("return n / 2", crashes),
    }
    files = {"assignment.yaml": SCRIPTS, "stack.c": STACK, "driver.c": DRIVER}
    course = AuditedCourse(tmp_path, files, "stack.c", students)
    course.grade()
    bugs = leads_of(course.audit(), "missed_bug")
    assert sorted(bugs) == [("crashes",), ("small",)]
    assert (bugs["crashes",].input, bugs["crashes",].cautions) == ("n: 77003", ())
    assert bugs["small",].input.count("push(") == 4
    accept(course.out, [lead.id for lead in bugs.values()])
    assert course.grade() == {"right": 20, "small": 19, "crashes": 19}


SUITE = """\
format: 1
name: suite
title: Suite
points: 6
build: {python: {}}
submission: {files: [work.py]}
reference: {solution: [work.py]}
course_files: course
suite: {framework: unittest, files: [test_work.py]}
parts: [{name: all, points: 6, cases: [{name: tests, points: 6, tests: ["*"]}]}]
"""
TESTS = """\
import unittest
from work import digits
class Digits(unittest.TestCase):
    def test_one(self): self.assertEqual(digits(7), 1)
    def test_two(self): self.assertEqual(digits(42), 2)
    def test_negative(self): self.assertEqual(digits(-3), 1)
"""


def test_a_test_of_a_suite_is_retired_whole(tmp_path):
    files = {"assignment.yaml": SUITE, "work.py": DIGITS, "course/test_work.py": TESTS}
    students = {f"sign-{n}": f"{WITH_SIGN}# {n}\n" for n in (1, 2, 3)}
    students |= {"right": DIGITS, "stub": LARGEST + "def digits(n):\n    pass\n"}
    course = AuditedCourse(tmp_path, files, "work.py", students)
    before = course.grade()
    audit = course.audit()
    [lead] = audit.leads
    assert (len(lead.students), "own tests" in audit.notes[0]) == (3, True)
    after = course.check_moves(lead, before)
    assert (after["sign-1"], after["right"], after["stub"]) == (6, 6, 0)
