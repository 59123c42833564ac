"""A small assignment with a C solution as its reference, and ways to spoil either."""

import textwrap

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.languages.registry import select_submission
from grader.scoring import score
from tests.support import host_sandbox

HEADER = """\
typedef struct box box;
int twice(int n);
int total(const int *items, int count);
int twice_total(const int *items, int count);
box *box_new(int value);
int box_get(const box *b);
void box_free(box *b);
"""
BODIES = {
    "twice": "int twice(int n) { return 2 * n; }",
    "total": "int total(const int *items, int count) {\n"
    "    int sum = 0;\n"
    "    for (int i = 0; i < count; i++) sum += items[i];\n"
    "    return sum;\n"
    "}",
    "twice_total": "int twice_total(const int *v, int n) { return 2 * total(v, n); }",
    "box_new": "struct box { int value; };\n"
    "box *box_new(int value) { box *b = malloc(sizeof *b); b->value = value; return b; }",
    "box_get": "int box_get(const box *b) { return b->value; }",
    "box_free": "void box_free(box *b) { free(b); }",
}
DRIVER = """\
#include "grader.h"
#include "lib.h"
static void over_items(int (*function)(const int *, int)) {
    int count = (int)grader_int(), *items = grader_scratch(count * sizeof *items);
    for (int i = 0; i < count; i++) items[i] = (int)grader_int();
    grader_put_int(function(items, count));
}
static int call_total(const int *items, int count) { return total(items, count); }
static int call_twice_total(const int *items, int count) { return twice_total(items, count); }
GRADER_FUNCTION(twice) { grader_put_int(twice((int)grader_int())); }
GRADER_FUNCTION(total) { over_items(call_total); }
GRADER_FUNCTION(twice_total) { over_items(call_twice_total); }
GRADER_FUNCTION(box_new) { grader_put_handle(box_new((int)grader_int())); }
GRADER_FUNCTION(box_get) { grader_put_int(box_get(grader_handle())); }
GRADER_FUNCTION(box_free) { box_free(grader_handle()); }
"""
YAML = """\
format: 1
name: lib
title: A small library
points: 20
submission: {files: [lib.c]}
build:
  c: {compiler: gcc, flags: [-Wall, -Werror, -std=c17]}
  headers: [lib.h]
  driver: driver.c
reference: {solution: [solution.c]}
limits: {call_cpu_seconds: 0.5, after_timeout: 0.2}
policies: {banned_symbols: [qsort]}
types:
  items: {type: list, of: {type: int, min: -50, max: 50}, max_length: 20}
functions:
  twice: {inputs: {n: int}, outputs: {returned: int}}
  total: {inputs: {items: items}, outputs: {returned: int}}
  twice_total:
    inputs: {items: items}
    outputs: {returned: int}
    builds_on: {function: total, inputs: [items]}
  box_new: {inputs: {value: int}, outputs: {box: handle}}
  box_get: {inputs: {box: handle}, outputs: {returned: int}}
  box_free: {inputs: {box: handle}}
parts:
  - name: All
    points: 20
    cases:
      - {name: twice typed, function: twice, points: 2, calls: [{with: 4, expect: 8}, -1]}
      - {name: twice seeded, function: twice, points: 2, visibility: after_published, generate: {}}
      - {name: total typed, function: total, points: 2, calls: [1 2 3, []]}
      - {name: total seeded, function: total, points: 2, visibility: after_published, generate: {}}
      - {name: twice_total seeded, function: twice_total, points: 4, generate: {}}
      - name: a box keeps its value
        function: box_get
        points: 4
        calls:
          - {call: box_new, with: 7, as: first}
          - {call: box_new, with: 9, as: second}
          - {with: first, expect: 7}
          - {call: box_free, with: first}
          - {with: second, expect: 9}
          - {call: box_free, with: second}
      - {name: total memory, function: total, memory: true, points: 2}
      - {name: twice_total memory, function: twice_total, memory: true, points: 2}
"""


def source(**changed):
    includes = '#include <stdio.h>\n#include <stdlib.h>\n#include "lib.h"\n'
    return includes + "\n".join(map(textwrap.dedent, (BODIES | changed).values())) + "\n"


def write_library(folder, *replacements, **files):
    """`replacements` are pairs of texts in the YAML. A file's `_` stands for its dot."""
    text = YAML
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    contents = {
        "assignment_yaml": text,
        "lib_h": HEADER,
        "driver_c": DRIVER,
        "solution_c": source(),
    }
    folder.mkdir(exist_ok=True)
    for name, content in (contents | files).items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(content)
    return folder


def grader_of(folder, seed=None):
    return Grader(load_assignment(folder), host_sandbox(), seed, strict=True)


def report_on(grader, text, name="lib.c", **options):
    submission = select_submission(grader.assignment, {name: text.encode()})
    return score(grader.assignment, grader.examine(submission, **options))


def failures(report):
    unpassed = (case.outcome for case in report.cases if case.outcome.verdict.value != "passed")
    return {outcome.name: outcome.verdict.value for outcome in unpassed}


def outcome_of(report, name):
    return next(case.outcome for case in report.cases if case.outcome.name == name)


def line_holding(text, fragment):
    return text.count("\n", 0, text.index(fragment)) + 1
