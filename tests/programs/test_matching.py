"""The ways of matching output, and what a student is told."""

import pytest

from grader.answers.comparison import compare_text
from grader.assignment.run_spec import MatchSpec
from grader.batch.summary import behaviours_of
from grader.errors import AssignmentError
from tests.engine.library import failures, outcome_of, report_on
from tests.programs.course import C, grader_for, program
from tests.support import needs

pytestmark = needs("gcc")
READ = 'int a, b; scanf("%d %d", &a, &b);\n'


@pytest.mark.parametrize(
    ("compare", "ignore", "expected", "actual", "right"),
    [
        ("exact", ["case"], "Été 5\n", "éTÉ 5\n", True),
        ("exact", ["case"], "a\n", "a \n", False),
        ("exact", ["trailing_blanks"], "a\nb\n", "a \t\r\nb\n\n\n", True),
        ("exact", ["trailing_blanks"], "a\nb", " a\nb", False),
        ("exact", ["trailing_blanks"], "a\nb", "a\n\nb", False),
        ("exact", ["blank_lines"], "a\nb", "\na\n \nb\n", True),
        ("exact", ["trailing_blanks"], "\0a ", "\0a", False),
        ("tokens", ["case"], "YES no", "yes\nNO", True),
        ("contains", [], "4\n", "Coins: 4.", True),
        ("contains", [], "4", "14 40 -4 0.4 4.5", False),
        ("contains", [], "valid", "invalid", False),
        ("contains", ["case"], "Hello", "oh, hello!", True),
        ("regex", [], r"^\d+ coins?$" "\n", "Change?\n1 coin\n", True),
        ("regex", [], r"^\d+$", "a1", False),
        ("regex", ["case"], r"^\D$", "Q", True),
    ],
)
def test_text_is_matched(compare, ignore, expected, actual, right):
    match = MatchSpec(compare=compare, ignore=ignore)
    assert compare_text(match, "output", expected.encode(), actual.encode()).right is right


def test_a_difference_is_placed_in_the_output_as_it_was_printed():
    match = MatchSpec(ignore=("case", "trailing_blanks", "blank_lines"))
    comparison = compare_text(match, "output", b"a\nb 1\n", b"A  \n\nB 2\n")
    assert (comparison.difference.line, comparison.difference.actual) == (3, "B·2↵")
    assert comparison.first_wrong_byte == 7


@pytest.mark.parametrize("compare", ["exact", "tokens"])
@pytest.mark.parametrize("actual", [b"total: 999", b"total: 5\n9", b"Total:  5\n9"])
def test_only_is_said_of_the_whole_output(compare, actual):
    comparison = compare_text(MatchSpec(compare=compare), "output", b"Total: 5\n1", actual)
    assert "only" not in comparison.difference.remark


@pytest.fixture(scope="module")
def larger(tmp_path_factory):
    def runs(*pairs):
        stated = (f'{{stdin: "{a} {b}", stdout: "larger: {max(a, b)}\\n"}}' for a, b in pairs)
        return f"runs: [{', '.join(stated)}]"

    cases = {
        "first": runs((5, 3)),
        "both": runs((9, 2), (1, 2)),
        "results": "runs_of: both, compare: results, credit: each_run",
        "wording": "runs_of: both, compare: wording",
    }
    return grader_for(tmp_path_factory.mktemp("larger"), cases)


def report_for(larger, label, value):
    return report_on(larger, program(f'{READ}printf("{label} %d\\n", {value});'), "main.c")


def test_wording_alone_is_called_wording(larger):
    report = report_for(larger, "Type 2 numbers: larger;", "a > b ? a : b")
    assert set(failures(report)) == {"first", "both", "wording"}
    assert report.advice[0].name == "The results are right, but the wording differs"


def test_a_misspelt_label_neither_hides_a_bug_nor_splits_its_group(larger):
    plain, misspelt = (report_for(larger, label, "a") for label in ("larger:", "largre:"))
    assert set(failures(plain)) == {"both", "results"}
    assert plain.score == 2.5
    example = outcome_of(misspelt, "both").example
    assert (example.inputs[0].text, example.difference.column) == ("1 2", len("largre: 1"))
    assert "wording" not in misspelt.advice[0].name
    assert [b.key for b in behaviours_of(plain)] == [b.key for b in behaviours_of(misspelt)]


def test_a_stub_earns_nothing_for_its_wording(larger):
    assert report_on(larger, program(""), "main.c").score == 0


def test_a_doubt_goes_to_review(larger):
    body = READ + 'printf("of %d and %d it is %d", a, b, a > b ? a : b);'
    report = report_on(larger, program(body), "main.c")
    assert failures(report)["results"] == report.status.value == "needs_review"


CHECKERS = """\
from grader.authoring import read_data

def divisor(given, expected, actual):
    n, found = int(given.stdin), int(actual.stdout)
    if str(found).encode() in read_data("lists/trivial.txt").split():
        return f"{found} divides everything"
    return n % found == 0

def forgets(given, expected, actual):
    pass
"""
WITH_CHECKERS = {
    "files": {"checkers.py": CHECKERS, "lists/trivial.txt": "1 -1"},
    "top": C + "checkers: checkers.py\ndata: [lists]\n",
}


def test_a_checker_accepts_any_right_answer(tmp_path):
    answers = {"other": 5, "trivial": 1, "wrong": 4, "garbage": "x"}
    cases = {
        name: f"checker: divisor, runs: [{{args: [{answer}], stdin: 15, stdout: 3}}]"
        for name, answer in answers.items()
    }
    report = report_on(grader_for(tmp_path, cases, **WITH_CHECKERS), program("puts(argv[1]);"))
    assert failures(report) == {
        "trivial": "wrong_answer",
        "wrong": "wrong_answer",
        "garbage": "needs_review",
    }
    assert "1 divides everything" in outcome_of(report, "trivial").summary


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("checker: divisor, runs: [{stdin: 15, stdout: 4}]", "refuses a right answer"),
        ("checker: forgets, runs: [{stdout: 4}]", "must return True"),
        ("checker: divisor, compare: tokens, runs: [{stdout: 4}]", 'remove "compare"'),
        ('compare: regex, runs: [{stdout: "("}]', "no regular expression"),
        ('compare: contains, runs: [{stdout: " "}]', "any output holds"),
        ("compare: exit_status, runs: [{stdout: a}]", 'add "exit_status"'),
        ("runs: [{exit_status: 1}]", 'add the right output as "stdout"'),
        ("runs: [{stdin: a}]", "the answers need a source"),
        ("runs: [{stdout_file: absent.out}]", 'there is no "absent.out"'),
        ("runs: [{stdout: a, data_files: {../x: checkers.py}}]", "inside the working folder"),
    ],
)
def test_a_case_that_cannot_work_is_refused(tmp_path, keys, said):
    with pytest.raises(AssignmentError, match=said):
        grader_for(tmp_path, {"bad": keys}, **WITH_CHECKERS).prepare()


def test_the_exit_status_counts_where_it_is_stated(tmp_path):
    cases = {
        "any": "runs: [{stdout: hi}]",
        "alone": "compare: exit_status, runs: [{exit_status: 3}]",
        "other": "runs: [{stdout: hi, exit_status: 0}]",
        "crash": "runs: [{args: [a], stdout: hi, exit_status: 3}]",
    }
    body = 'printf("hi"); if (argc > 1) *(volatile int *)0 = 1; return 3;'
    report = report_on(grader_for(tmp_path, cases), program(body), feedback=False)
    assert failures(report) == {"other": "wrong_answer", "crash": "crashed"}
    crash = outcome_of(report, "crash").example
    assert "exit status" not in {shown.label for shown in (*crash.expected, *crash.actual)}


def test_a_limit_that_is_passed_is_named_with_its_key(tmp_path):
    cases = {key: f"runs: [{{args: [{key}], stdout: a}}]" for key in ("output_kb", "idle_seconds")}
    grader = grader_for(tmp_path, cases, top=C + "limits: {output_kb: 1, idle_seconds: 0.1}\n")
    body = "if (*argv[1] == 'o') for (;;) puts(\"a\"); pause();"
    report = report_on(grader, program(body), feedback=False)
    assert "1 KB, `limits.output_kb`" in outcome_of(report, "output_kb").summary
    assert "0.1 s, `limits.idle_seconds`" in outcome_of(report, "idle_seconds").summary


def test_an_again_loop_is_graded_on_what_it_printed_first(tmp_path):
    top = C + "policies: {ending: ignore}\nlimits: {output_kb: 4, idle_seconds: 0.2}\n"
    cases = {
        "right": r'compare: results, runs: [{stdin: "2 3\n", stdout: 5}]',
        "wrong": r'compare: results, runs: [{stdin: "2 4\n", stdout: 8}]',
    }
    body = READ + 'do printf("%d\\nAgain? ", a + b); while (scanf(" %c", *argv) < 1);'
    report = report_on(grader_for(tmp_path, cases, top=top), program(body), feedback=False)
    assert failures(report) == {"wrong": "wrong_answer"}
    assert "asks for more input" in outcome_of(report, "right").notes[0]


def test_a_link_error_is_at_the_call(tmp_path):
    source = "int twice(int);\n" + program("int n = 1;\nreturn twice(n);")
    report = report_on(grader_for(tmp_path, {"a": "runs: [{stdout: a}]"}), source, "main.c")
    finding = report.diagnostics[0]
    assert (finding.source_line, finding.message[:7]) == ("return twice(n);", "`twice`")


def test_data_that_is_not_listed_is_an_error(tmp_path):
    cases = {"a": "checker: divisor, runs: [{stdin: 15, stdout: 3}]"}
    options = WITH_CHECKERS | {"top": C + "checkers: checkers.py\n"}
    with pytest.raises(AssignmentError, match=r'checkers.py:5.*List it under "data"'):
        grader_for(tmp_path, cases, **options).prepare()
