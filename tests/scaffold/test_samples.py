"""`new` on inputs whose contract the types do not show."""

import json

import pytest

from tests.programs.course import program, write
from tests.support import host_sandbox, needs, run_grader

pytestmark = [pytest.mark.slow, needs("gcc")]
LARGEST = program(
    'int count, item, best;\nscanf("%d %d", &count, &best);\nwhile (--count) {\n'
    '    scanf("%d", &item);\n    if (item > best) best = item;\n}\nprintf("Largest: %d\\n", best);'
)
HEAP_HEADER = (
    "void heap_push(int *heap, int *size, int capacity, int value);\n"
    "int heap_least(const int *heap, int size);\n"
)
HEAP = """\
#include "heap.h"
void heap_push(int *heap, int *size, int capacity, int value) {
    if (*size == capacity) return;
    int at = (*size)++;
    for (; at > 0 && heap[(at - 1) / 2] > value; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = value;
}
int heap_least(const int *heap, int size) { return size ? heap[0] : -1; }
"""


def grade(folder, *arguments):
    return run_grader(*arguments, "--sandbox", host_sandbox().name, cwd=folder)


def lost_cases(folder, name, text):
    write(folder / "work", {name: text})
    grade(folder, "check", "hw", "work", "--out", "out")
    tests = json.loads((folder / "out/results.json").read_text())["tests"]
    return {test["name"] for test in tests if test["score"] < test["max_score"]}


def test_generated_runs_keep_to_the_samples_and_find_what_they_miss(tmp_path):
    samples = {"samples/1.in": "3\n4 -9 7\n", "samples/2.in": "1\n5\n", "samples/3.in": "2\n8 2\n"}
    write(tmp_path, {"main.c": LARGEST, **samples})
    done = grade(tmp_path, "new", "hw", "--solution", "main.c", "--samples", "samples")
    assert done.returncode == 0, done.stderr

    refuses_long_lists = LARGEST.replace("while (", "if (count > 3) return 0;\nwhile (")
    assert lost_cases(tmp_path, "main.c", refuses_long_lists) == set()
    assert lost_cases(tmp_path, "main.c", LARGEST.replace("Largest:", "max =")) == {"wording"}
    never_negative = LARGEST.replace("while (", "if (best < 0) best = 0;\nwhile (")
    lost = lost_cases(tmp_path, "main.c", never_negative)
    assert "generated" in lost and not lost & {"samples", "wording"}


def test_a_heap_is_built_by_the_librarys_own_function(tmp_path):
    write(tmp_path, {"heap.c": HEAP, "heap.h": HEAP_HEADER})
    done = grade(tmp_path, "new", "hw", "--solution", "heap.c", "--header", "heap.h")
    assert done.returncode == 0, done.stderr

    scan = "int low = size ? heap[0] : -1; while (size--) if (heap[size] < low) low = heap[size];"
    scanning = HEAP.replace("return size ? heap[0] : -1;", f"{scan} return low;")
    assert lost_cases(tmp_path, "heap.c", scanning) == set()
    assert lost_cases(tmp_path, "heap.c", HEAP.replace("heap[0]", "heap[size - 1]"))
