"""A banned function is charged just where the source calls it, however it is compiled."""

import pytest

from tests.engine.library import failures, grader_of, report_on, source, write_library

BANNED = "[isspace, abs, strlen, puts, memcpy, alloca, assert]"
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("alloca", "assert", "ctype", "string"))


@pytest.fixture(scope="module", params=["gcc", "clang"])
def grader(request, tmp_path_factory):
    changes = [("[qsort]", BANNED), ("compiler: gcc", f"compiler: {request.param}")]
    changes += [("-Wall, -Werror, -std=c17", "-O1"), ("memory: true,", "calls: [1 2],")]
    return grader_of(write_library(tmp_path_factory.mktemp("library"), *changes))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "charged"),
    [
        ("if (isspace(n & 1)) return 0;", True),
        ("assert(n == n);", True),
        ("*(char *)alloca(1) = 0;", True),
        ("if (abs(n & 1) > 1) return 0;", True),
        ('n += strlen("");', True),
        ('printf("a line\\n"); /* isspace */', False),
        ("static struct { int v[9000]; } a, b; b.v[n & 7] = n; a = b; n = a.v[n & 7];", False),
        ("\n#undef isspace\n#define isspace(c) 0\nn += isspace(n);", False),
    ],
)
def test_only_a_written_call_is_charged(grader, statement, charged):
    text = HEADERS + source(twice=f"int twice(int n) {{ {statement} return 2 * n; }}")
    expected = {"twice typed", "twice seeded"} if charged else set()
    assert set(failures(report_on(grader, text, feedback=False))) == expected
