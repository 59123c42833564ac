"""What each kind of fault in a library costs."""

import pytest

from grader.scoring import student_view
from tests.engine.library import (
    failures,
    grader_of,
    line_holding,
    outcome_of,
    report_on,
    source,
    write_library,
)
from tests.support import needs

pytestmark = needs("gcc")
TWICE = ("twice typed", "twice seeded")


def test_the_solution_gets_full_marks_and_no_advice(library):
    report = report_on(library, source())
    assert (report.score, report.max_score, report.passed, report.advice) == (16, 16, True, ())


@pytest.mark.parametrize(
    ("body", "verdict", "said"),
    [
        ("", "missing", "twice is not defined"),
        ("int twice(int n) { return n; }", "wrong_answer", "wrong for all 2"),
        ("int twice(int n) { exit(0); }", "exited", "exit status 0"),
        ("int twice(int n) { return *(volatile int *)0; }", "crashed", "SIGSEGV"),
        ("int twice(int n) { for (;;); }", "timed_out", "ran out of time"),
        ("int absent(int); int twice(int n) { return absent(n); }", "missing", "`absent`"),
        (
            "double sqrt(double); int twice(int n) { return sqrt(4.0 * n * n); }",
            "missing",
            "`sqrt`",
        ),
        ("int twice(int n) { while (1) if (!malloc(1 << 20)) n++; }", "out_of_memory", "256 MB"),
    ],
)
def test_one_bad_function_costs_only_its_own_cases(library, body, verdict, said):
    report = report_on(library, source(twice=body), feedback=False)
    assert failures(report) == dict.fromkeys(TWICE, verdict)
    assert said in outcome_of(report, "twice typed").summary


def test_prints_a_main_and_helpers_of_any_name_cost_nothing(library):
    body = """
    int pipe(int n) { return n; }
    int grader_int(int n) { return n; }
    int make_calls, shared;
    int main(void) { return 1; }
    int twice(int n) { printf("\\xff\\x01 %d\\n", n); return pipe(n) + grader_int(n); }
    """
    report = report_on(library, source(twice=body))
    assert failures(report) == {}
    assert any("main function" in note for note in report.notes)
    assert any("output (from twice)" in note for note in report.notes)


def test_a_forked_copy_that_returns_too_gives_no_reply(library):
    body = "int fork(void), wait(int *);\n"
    body += "int twice(int n) { if (fork() == 0) return -7; wait(0); return 2 * n; }"
    assert failures(report_on(library, source(twice=body), only="twice")) == {}


def test_a_banned_symbol_costs_the_function_that_reaches_it_through_a_helper(library):
    text = source(
        total="""
        static int order(const void *a, const void *b) { return 0; }
        static void tidy(int *items) { qsort(items, 1, sizeof *items, order); }
        int total(const int *items, int count) {
            int sum = 0;
            tidy(&sum);
            while (count) sum += items[--count];
            return sum;
        }""",
        twice="/* qsort( */ static int my_qsort(int n) { return n; }\n"
        "int twice(int n) { return 2 * my_qsort(n); }",
    )
    report = report_on(library, text)
    assert failures(report) == {"total typed": "banned", "total seeded": "banned"}
    assert outcome_of(report, "total typed").findings[0].line == line_holding(text, "qsort(items")


def test_a_leak_fails_its_script_at_the_line_of_the_allocation(library):
    text = source(box_free="void box_free(box *b) {}")
    report = report_on(library, text)
    assert failures(report) == {"a box keeps its value": "leaked"}
    outcome = outcome_of(report, "a box keeps its value")
    assert "2 blocks (8 bytes)" in outcome.summary
    lines = [line_holding(text, "malloc"), line_holding(text, "void box_free")]
    assert [finding.line for finding in outcome.findings] == lines
    assert [(each.tag, each.name) for each in report.advice] == [
        ("box_free", "leaks memory"),
        ("box_get", "follows from box_free"),
    ]


def test_a_table_that_a_global_still_holds_is_no_leak(library):
    body = (
        "int twice(int n) { static int *two; if (!two) *(two = malloc(4)) = 2; return *two * n; }"
    )
    assert failures(report_on(library, source(twice=body))) == {}


def test_a_script_shows_the_calls_before_the_wrong_one(library):
    report = report_on(library, source(box_get="int box_get(const box *b) { return 7; }"))
    example = outcome_of(report, "a box keeps its value").example
    assert example.earlier_calls[1:] == ("second = box_new(9)", "box_get(first)", "box_free(first)")
    assert [shown.text for shown in (*example.inputs, *example.expected, *example.actual)] == [
        "box_get(second)",
        "9",
        "7",
    ]


def test_a_compile_error_points_at_its_line(library):
    text = source(twice="int twice(int n) { return m; }")
    report = report_on(library, text)
    assert (report.built, report.score, set(failures(report).values())) == (False, 0, {"not_built"})
    assert (report.diagnostics[0].file, report.diagnostics[0].line) == ("lib.c", 4)


@pytest.mark.parametrize(
    ("policy", "expected"),
    [("fail", 0), ("ignore", 2), ("deduct, warning_deduction: 0.5", 1.5)],
)
def test_a_warning_costs_what_the_policy_says(tmp_path, policy, expected):
    folder = write_library(tmp_path, ("policies: {", f"policies: {{warnings: {policy}, "))
    text = source(twice="int twice(int n) { int unused; return 2 * n; }")
    report = report_on(grader_of(folder), text, only="twice typed")
    assert (report.score, report.score_before_penalty) == (expected, 2)
    assert report.diagnostics[0].kind == "warning"


def test_a_substitute_compiler_makes_warnings_free_and_the_score_provisional(tmp_path):
    folder = write_library(tmp_path, ("compiler: gcc", "compiler: no-such-cc, substitutes: [gcc]"))
    text = source(twice="int twice(int n) { int unused; return 2 * n; }")
    report = report_on(grader_of(folder), text, only="twice typed")
    assert report.score == 2
    assert "no-such-cc is not installed" in report.provisional[0]


def test_the_student_view_holds_nothing_of_a_hidden_case(library):
    report = report_on(library, source(twice="int twice(int n) { return n > 10 ? 0 : 2 * n; }"))
    assert failures(report) == {"twice seeded": "wrong_answer"}
    view = student_view(report)
    assert (view.advice, view.withheld_cases, view.score, view.max_score) == ((), 2, 12, 12)
    assert student_view(report, published=True).advice == report.advice != ()


def test_first_failure_stops_before_the_hidden_cases(library):
    report = report_on(library, source(twice="int twice(int n) { return n; }"), first_failure=True)
    assert failures(report) == {"twice typed": "wrong_answer"}


@pytest.mark.parametrize(
    ("statements", "verdict"),
    [
        ("for (;;) if (!malloc(1 << 20)) n++;", "out_of_memory"),
        ("if (malloc(17 << 20)) for (;;);", "timed_out"),
    ],
)
def test_memory_is_told_from_time_where_time_ends_first(tmp_path, statements, verdict):
    grader = grader_of(write_library(tmp_path, ("after_timeout: 0.2", "memory_mb: 2048")))
    text = source(twice=f"int twice(int n) {{ {statements} return n; }}")
    report = report_on(grader, text, only="twice typed", feedback=False)
    assert failures(report) == {"twice typed": verdict}
