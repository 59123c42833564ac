"""Small programs with one known mistake each, and graders that look for its line."""

from grader.languages.registry import select_submission
from grader.scoring import score
from tests.programs.course import C, grader_for

LARGEST = """\
#include <stdio.h>
int main(void) {
    int count, items[8];
    int total = 0;
    scanf("%d", &count);
    for (int i = 0; i < count; i++)
        scanf("%d", &items[i]);
    int largest = items[0];
    for (int i = 0; i < count; i++) {
        total += items[i];
        if (items[i] > largest)
            largest = items[i];
    }
    printf("Total: %d\\n", total);
    printf("Largest: %d\\n", largest);
    return 0;
}
"""
INPUTS = ("3 1 9 4", "4 7 2 5 1", "2 -6 -3", "3 -8 -2 -5", "5 3 4 5 6 20", "8 1 2 3 4 5 6 7 9")


def locating(grader):
    """The tests' settings switch the search off."""
    grader.locates = True
    return grader


def largest_grader(folder, keys=None, top=C):
    """A case for each input. `keys` has further keys of a case, by its input."""
    cases = {
        f"run {number}": f'runs: [{{stdin: "{text}"}}], {(keys or {}).get(text, "")}'
        for number, text in enumerate(INPUTS)
    }
    top += "submission: {files: [main.c]}\nreference: {solution: [main.c]}\n"
    return grader_for(folder, cases, {"main.c": LARGEST}, top + "limits: {call_cpu_seconds: 0.2}\n")


def changed(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def report_on(grader, text, name="main.c"):
    submission = select_submission(grader.assignment, {name: text.encode()})
    return score(grader.assignment, grader.examine(submission))


def lines_of(report):
    """The text of each suspect line, the likeliest first."""
    sources = {source.name: source.text.split("\n") for source in report.sources}
    return [sources[each.file][each.line - 1].strip() for each in report.suspects]
