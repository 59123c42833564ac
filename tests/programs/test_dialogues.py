"""Dialogues: send, expect, reject and exit."""

import pytest

from grader.errors import AssignmentError
from tests.engine.library import failures, outcome_of, report_on
from tests.programs.course import C, assignment, grader_for, program
from tests.support import needs

pytestmark = needs("gcc")
CASES = {
    "doubles": 'dialogue: [{expect: "Number:"}, {send: 21}, {expect: 42}, {exit: 0}]',
    "asks again": r'dialogue: [{send: "-1"}, reject, {send: 2}, {expect: ^4$, regex: true}, exit]',
    "no input": "ignore: [case], dialogue: [eof, {expect: BYE}, {exit: 1}]",
}
BODY = """\
int n;
do {
    printf("Number: ");
    if (scanf("%d", &n) != 1) return puts("bye"), 1;
} while (n < 0);
printf("%d\\n", 2 * n);
return 0;"""


@pytest.fixture(scope="module")
def doubling(tmp_path_factory):
    top = C + "limits: {idle_seconds: 0.6, call_cpu_seconds: 0.2}\n"
    return grader_for(tmp_path_factory.mktemp("doubling"), CASES, top=top)


def report_with(doubling, old, new, only=None):
    assert old in BODY
    return report_on(doubling, program(BODY.replace(old, new)), "main.c", only=only)


def test_a_right_program_passes_even_if_it_sleeps(doubling):
    assert failures(report_with(doubling, 'printf("%d', 'usleep(200000); printf("%d')) == {}


@pytest.mark.parametrize(
    ("old", "new", "case", "said"),
    [
        ("2 * n", "20 * n", "doubles", 'did not print "42" after it was given "21"'),
        ('printf("%d\\n", 2 * n);', "", "doubles", 'did not print "42"'),
        ("return 0;", "return 2;", "doubles", "exit status 2, not 0"),
        ("return 0;", 'scanf("%d", &n);', "doubles", "waited for more input"),
        ("return 0;", "for (;;);", "doubles", "ran out of time"),
        ("int n;", 'int n; puts("Number: 42"); return 0;', "doubles", 'ended before it read "21"'),
        ("int n;", 'int n; scanf("%d", &n);', "doubles", 'did not print "Number:"'),
        ("while (n < 0);", "while (0);", "asks again", 'ended after "-1"'),
        ("while (n < 0);", "while (0); usleep(200000);", "asks again", 'ended after "-1"'),
        ("while (n < 0);", "while (n / (n + 1) < 0);", "asks again", "crashed"),
    ],
)
def test_each_failure_is_put_in_words(doubling, old, new, case, said):
    outcome = outcome_of(report_with(doubling, old, new, case), case)
    assert outcome.verdict.failed
    assert said in outcome.summary


def test_what_came_before_a_line_is_no_answer_to_it(doubling):
    report = report_with(
        doubling, BODY, 'int n; printf("Number: 42? "); scanf("%d", &n);', "doubles"
    )
    assert failures(report) == {"doubles": "wrong_answer"}


def test_a_failure_shows_the_conversation(doubling):
    outcome = outcome_of(report_with(doubling, "2 * n", "3 * n", "asks again"), "asks again")
    assert outcome.example.printed == "Number: -1\nNumber: 2\n6\n"


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("[reject]", "nothing to reject"),
        ("[{send: a}]", "checks nothing"),
        ("[{send: a, expect: b}]", "just one of"),
        ("[exit, {expect: a}]", "cannot follow exit"),
        ("[eof, {send: a}, exit]", "cannot follow eof"),
        ('[{expect: "(", regex: true}]', "not a regular expression"),
        ("[{exit: soon}]", "exit"),
        ("[{send: [1]}, exit]", "send"),
        ("[rejct]", 'did you mean "reject"'),
    ],
)
def test_a_script_that_makes_no_sense_is_refused(tmp_path, steps, said):
    with pytest.raises(AssignmentError, match=said):
        assignment(tmp_path, {"bad": f"dialogue: {steps}"})
