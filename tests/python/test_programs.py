"""Whole Python programs."""

import pytest

from grader.author_tools.answer_folders.create import import_answer_files
from grader.records.report import Status
from tests.python.course import grader_of, passes, report_on, said, small, write
from tests.support import EXAMPLES, host_sandbox, needs

DOUBLE = "print(2 * int(input()))\n"
DOUBLE_IN_C = (
    '#include <stdio.h>\nint main(void) { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }\n'
)
COPY = "import sys\nout = open('out.txt', 'w')\nout.write(open(sys.argv[1]).read().upper())\n"
HEIGHT = "while (height := int(input('Height: '))) < 1:\n    pass\nprint('#' * height)\n"


def test_arguments_and_files(tmp_path):
    case = "output_files: [out.txt], runs: [{args: [in.txt], files: {in.txt: 'né'}}]"
    grader = small(tmp_path, COPY, None, [case])
    assert passes(grader, COPY) == [True]
    assert passes(grader, COPY.replace(".upper()", "")) == [False]


def test_an_exception_after_the_right_output_is_a_crash_at_its_line(tmp_path):
    grader = small(tmp_path, DOUBLE, None, ['runs: [{stdin: "4\\n"}]'])
    report = report_on(grader, {"work.py": DOUBLE + "input()\n"}, feedback=True)
    assert report.score == 0
    assert "work.py:2" in said(report)
    assert "EOFError" in said(report)


def test_a_dialogue(tmp_path):
    steps = "{expect: 'Height:'}, {send: '-1'}, reject, {send: '2'}, {expect: '##'}, {exit: 0}"
    grader = small(tmp_path, HEIGHT, None, [f"dialogue: [{steps}]"])
    assert passes(grader, HEIGHT) == [True]
    assert passes(grader, HEIGHT.replace("< 1", "< -5")) == [False]


@pytest.fixture(scope="module")
def answer_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    write(folder / "course", {"1.in": "4\n", "1.out": "8\n", "2.in": "0\n", "2.out": "0\n"})
    import_answer_files(folder / "hw", folder / "course", [], host_sandbox())
    return grader_of(folder / "hw")


@pytest.mark.parametrize(
    ("files", "share"),
    [({"a.py": DOUBLE}, 1), ({"a.c": DOUBLE_IN_C}, 1), ({"a.py": "print(0)\n"}, 0.5)],
)
@needs("gcc", "g++")
def test_either_language_is_taken(answer_files, files, share):
    assert report_on(answer_files, files).score == share * answer_files.assignment.spec.points


@needs("gcc", "g++")
def test_a_program_in_each_language_waits_for_a_human(answer_files):
    report = report_on(answer_files, {"a.py": DOUBLE, "a.c": DOUBLE_IN_C})
    assert report.status is not Status.GRADED
    assert "different languages" in report.status_reason


@needs("gcc")
def test_python_is_never_taken_for_c():
    report = report_on(grader_of(EXAMPLES / "tally"), {"tally.py": "def count_words(text): ...\n"})
    assert report.status is not Status.GRADED
    assert "tally.py" in report.status_reason
