"""Without samples, the form that `grader new` writes follows how the program reads."""

import re
from random import Random

import pytest

from grader.answers.inputs.forms import FormSpace
from grader.languages.c.scaffold.program_input import InputGuess
from grader.languages.c.scaffold.reading.solution import Solution


def inputs_for(source, file="main.c"):
    space, random = FormSpace(InputGuess(Solution({file: source})).form), Random(1)
    return [space.draw(random) for _ in range(20)]


@pytest.mark.parametrize(
    ("body", "form"),
    [
        ('int x; while (scanf("%d", &x) == 1 && x != -1) {}', r"(\d+\s)+-1\n"),
        ('int d, m; scanf("%d/%d", &d, &m);', r"\d+/\d+\n"),
        (
            "char op; float a; scanf(\"%c %f\", &op, &a); switch (op) { case '+': case '*': ; }",
            r"[+*] -?\d+\.\d+\n",
        ),
        ("char line[80]; fgets(line, 80, stdin);", r"[\w ]{1,20}\n"),
    ],
)
def test_standard_input_has_the_form_that_is_read(body, form):
    for given in inputs_for(f"int main(void) {{ {body} }}"):
        assert re.fullmatch(form, given.stdin)


def test_sizes_count_the_items_that_a_helper_reads():
    source = """
        void fill(int cells[9][9], int rows, int columns) {
            for (int i = 0; i < rows; i++)
                for (int j = 0; j < columns; j++) scanf("%d", &cells[i][j]);
        }
        int main(void) { int n, m, cells[9][9]; scanf("%d%d", &n, &m); fill(cells, n, m); }
    """
    for given in inputs_for(source):
        rows, columns, *cells = map(int, given.stdin.split())
        assert rows * columns == len(cells)


def test_a_file_named_by_an_argument_is_supplied():
    source = 'int main(int c, char **v) { FILE *f = fopen(v[1], "r"); while (fgetc(f) > 0) {} }'
    for given in inputs_for(source):
        assert given.files[given.args[0]].endswith("\n")
