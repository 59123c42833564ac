"""Memory faults: found by the real tools, worded for a beginner, and charged once."""

import json
import shutil

import pytest

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.languages.registry import select_submission
from tests.engine.library import (
    failures,
    line_holding,
    outcome_of,
    report_on,
    source,
    write_library,
)
from tests.support import host_sandbox, needs, run_grader

pytestmark = needs("gcc", "valgrind")


def total_with(statements, before=""):
    """Right answers, whatever the statements do."""
    return source(
        total=f"{before}\nint total(const int *items, int count) {{\n"
        "    int sum = 0;\n"
        "    for (int i = 0; i < count; i++) sum += items[i];\n"
        f"    {statements}\n"
        "    return sum;\n}"
    )


OVERRUN = "volatile char seen[3]; volatile int at = 3; seen[at] = 1; (void)seen;"
slow = pytest.mark.slow


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (OVERRUN, "wrote past the end of `seen`"),
        ("volatile int x = items[count]; (void)x;", "read past the end of the 12-byte array"),
        pytest.param(
            "volatile int big = 2147483647; big += count;", "overflowed a signed", marks=slow
        ),
        pytest.param(
            "int *volatile p = malloc(4); free(p); volatile int x = *p; (void)x;",
            "read memory that was already freed on line",
            marks=slow,
        ),
        (
            "int *volatile p = malloc(4); if (*p) sum += 0; else fflush(NULL); free(p);",
            "used a value that was never set",
        ),
    ],
)
def test_a_fault_is_charged_to_its_function_alone(library_with_memory, statements, message):
    text = total_with(statements)
    report = report_on(library_with_memory, text)
    assert failures(report) == {"total memory": "memory_error"}
    finding = outcome_of(report, "total memory").findings[0]
    assert (finding.file, finding.line) == ("lib.c", line_holding(text, statements))
    assert message in finding.message
    assert "in total (lib.c" in finding.raw
    assert "driver" not in finding.raw
    assert report.advice[0].text.startswith(f"lib.c:{finding.line} ")


@slow
@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ("char *volatile p = malloc(40); free(p + 16);", "freed a pointer that malloc did not"),
        ("char *volatile p = malloc(40); free(p); free(p);", "freed a block that was already"),
        ("volatile int zero = 0; sum /= zero;", "divided by zero"),
        ("sum += total(items, count + (sum < 0));", "used up the stack"),
    ],
)
def test_a_crash_is_put_in_a_beginners_words(library, statements, message):
    text = total_with(f"if (count == 3) {{ {statements} }}")
    finding = outcome_of(report_on(library, text, only="total typed"), "total typed").findings[0]
    assert (finding.kind, finding.line) == ("crash", line_holding(text, statements))
    assert message in finding.message


PING = "static int ping(int n) { return pong(n + 1) + 1; }"
PONG = "static int pong(int n) { return ping(n + 1) + 1; }"
SPIN = "return spin(leaf(n)) + 1;"
HUGE = "static int huge(int n) { volatile char all[1 << 28]; all[n] = 1; return all[n]; }"


@slow
@pytest.mark.parametrize(
    ("helpers", "call", "blamed"),
    [
        (f"static int pong(int n);\n{PING}\n{PONG}", "pong(0)", PING),
        (
            "static int leaf(int n) { volatile char a[900]; a[0] = 1; return n + a[0]; }\n"
            f"static int spin(int n) {{\n{SPIN}\n}}",
            "spin(0)",
            SPIN,
        ),
        (
            f"{HUGE}\nstatic int down(int n) {{ return n ? down(n - 1) : huge(n); }}",
            "down(3)",
            HUGE,
        ),
    ],
    ids=["mutual recursion", "the stack ends in a helper", "a huge array under a short recursion"],
)
def test_a_full_stack_is_blamed_on_what_filled_it(library, helpers, call, blamed):
    text = total_with(f"if (count == 3) sum += {call};", helpers)
    finding = outcome_of(report_on(library, text, only="total typed"), "total typed").findings[0]
    assert "used up the stack" in finding.message
    assert finding.line == line_holding(text, blamed)


@slow
def test_the_caller_pays_when_it_misuses_a_sound_function(library_with_memory):
    body = "int twice_total(const int *v, int n) { total(v, n + 1); return 2 * total(v, n); }"
    report = report_on(library_with_memory, source(twice_total=body))
    assert failures(report) == {"twice_total memory": "memory_error"}


@slow
@pytest.mark.parametrize(
    "text",
    [
        total_with(
            OVERRUN, '#define OFF no_##sanitize\n__attribute__((OFF("address", "undefined")))'
        ),
        total_with(f"\n#ifndef __SANITIZE_ADDRESS__\n{OVERRUN}\n#endif"),
        total_with(f"close(2); {OVERRUN}", "int close(int);"),
    ],
    ids=["attribute", "conditional", "closed stderr"],
)
def test_the_sanitizers_cannot_be_switched_off(library_with_memory, text):
    assert failures(report_on(library_with_memory, text))["total memory"] == "memory_error"


@slow
def test_a_stub_earns_no_memory_points(library_with_memory):
    report = report_on(
        library_with_memory, source(total="int total(const int *v, int n) { return 0; }")
    )
    assert failures(report)["total memory"] == "not_reached"


def test_an_absent_tool_is_not_run_and_never_passed(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ("gcc", "cc", "as", "ld", "nm", "objdump", "addr2line"):
        (tools / name).symlink_to(shutil.which(name))
    folder = write_library(tmp_path / "lib")
    ran = run_grader(
        *("check", folder, folder / "solution.c", "--sandbox", "none", "--out", tmp_path),
        env={"GRADER_TOOL_PATH": str(tools)},
    )
    results = json.loads((tmp_path / "results.json").read_text())
    memory = [test for test in results["tests"] if "memory" in test["name"]]
    assert [(test["status"], test["score"]) for test in memory] == [("failed", 0)] * 2
    assert "valgrind" in memory[0]["output"]
    assert "provisional" in ran.stdout.lower()


UNSET_YAML = """
format: 1
name: best
title: Best
points: 2
build: BUILD
parts:
  - name: All
    points: 2
    cases:
      - {name: best, points: 1, runs: [{stdin: "7", stdout: "7\\n"}]}
      - {name: memory, points: 1, memory: true}
"""
UNSET_PROGRAM = """#include <stdio.h>
int main(void) {
    int n, best;
    scanf("%d", &n);
    if (n > best) best = n;
    printf("%d\\n", best);
}
"""


@slow
@pytest.mark.parametrize(
    "build",
    [
        "{c: {compiler: gcc}, first_year_habits: true}",
        "{c: {compiler: gcc, flags: [-ftrivial-auto-var-init=zero]}}",
    ],
)
def test_flags_that_fill_locals_do_not_hide_an_unset_one(tmp_path, build):
    (tmp_path / "assignment.yaml").write_text(UNSET_YAML.replace("BUILD", build))
    grader = Grader(load_assignment(tmp_path), host_sandbox())
    for text, verdict in (
        (UNSET_PROGRAM, "memory_error"),
        (UNSET_PROGRAM.replace("best;", "best = 0;", 1), "passed"),
    ):
        outcome = grader.examine(select_submission(grader.assignment, {"main.c": text.encode()}))
        assert [case.verdict.value for case in outcome.cases] == ["passed", verdict]
