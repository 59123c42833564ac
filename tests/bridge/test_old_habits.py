"""Visual C++ habits that no example shows, each built and run by the real engine."""

import pytest

from grader.engine.grader import Grader
from grader.languages.registry import select_submission
from grader.records.outcome import Verdict
from grader.sandbox.choose import choose_sandbox
from tests.bridge.reading import ASSIGNMENT
from tests.support import ROOT, needs

MODEL = (ROOT / "reference" / "bridge.cpp").read_text()
C_PROGRAM = (ROOT / "examples" / "bridge" / "compass-in-c" / "bridge.c").read_text()

pytestmark = [pytest.mark.slow, needs("g++", "gcc")]


@pytest.fixture(scope="module")
def grader():
    return Grader(ASSIGNMENT, choose_sandbox("process", allow_unprotected=False))


def with_start(statements, before=""):
    """The model solution, with declarations before `main` and statements at its start."""
    return MODEL.replace("int main() {", f"{before}\nint main() {{ {statements}")


SOURCES = {
    "std::system and a wait for a line": with_start(
        "std::system(\"chcp 65001 > nul\"); while (getchar() != '\\n') {}"
    ),
    "headers that iostream brings along": with_start(
        'if (strlen("a") != 1 || atoi("2") != 2 || toupper(\'a\') > INT_MAX) exit(1);'
    ),
    "a global named data, in C++11": with_start(
        "for (auto item : data) { (void)item; }", "using namespace std; int data[2];"
    ),
    "C++20": with_start('if (!std::string("ab").starts_with("a")) return 1;'),
    "the header that Visual Studio generates": "#include <SDKDDKVer.h>\n#include <Conio.h>\n"
    + with_start("while (!_kbhit()) {} _getch();"),
    "StdAfx.h and clrscr": '#include "StdAfx.h"\n' + with_start("clrscr();"),
    "headers in another letter case": '#include <String.h>\n#include "IOStream"\n'
    + "#include <sdkddkver.h>\n"
    + MODEL,
    "the safe functions": with_start(
        "char word[4], text[9], mark; int number;"
        'if (sscanf_s("5% skip ab 7 x", "%*d%% %*s %s %d %c", word, 4u, &number, &mark, 1u) != 3)'
        " return 1;"
        'sprintf_s(text, "%d%c", number, mark); strcat_s(text, word);'
        'if (_stricmp(text, "7XAB")) return 1;'
    ),
}


def verdicts(grader, name, text):
    submission = select_submission(ASSIGNMENT, {name: text.encode()})
    outcome = grader.examine(submission, only="the handout's deal")
    assert outcome.built, outcome.compiler_output
    return [case.verdict for case in outcome.cases]


@pytest.mark.parametrize("habit", SOURCES)
def test_a_habit_in_cpp_costs_nothing(grader, habit):
    assert verdicts(grader, "program.cpp", SOURCES[habit]) == [Verdict.PASSED] * 3


def test_c_may_name_its_own_getline_and_index(grader):
    own = "int index;\nint getline(char *line) { return 0; }\nvoid main(void) {"
    text = C_PROGRAM.replace("int main(void) {", own)
    assert verdicts(grader, "program.c", text) == [Verdict.PASSED] * 3
