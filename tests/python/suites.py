"""Small courses with pytest, unittest and doctest tests."""

from grader.author_tools.importing.create import import_course
from tests.python.course import write
from tests.support import host_sandbox

RIGHT = "def double(n):\n    return 2 * n\n\n\ndef negate(n):\n    return -n\n"
STUB = "def double(n):\n    pass\n\n\ndef negate(n):\n    pass\n"
COURSES = {
    "unittest": {
        "test_work.py": """\
import unittest
from work import double, negate

class Work(unittest.TestCase):
    def setUp(self):
        self.number = 2

    def test_double(self):
        for factor in (1, 2):
            with self.subTest(factor):
                self.assertEqual(double(self.number * factor), 4 * factor)

    def test_negate(self):
        self.assertEqual(negate(self.number), -2)
"""
    },
    "pytest": {
        "tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef number():\n    return 2\n",
        "tests/test_work.py": """\
import pytest
from work import double, negate

@pytest.mark.parametrize("factor", [1])
def test_double(number, factor, tmp_path):
    assert double(number * factor) == 4

def test_negate(number):
    assert negate(number) == -2
""",
    },
    "doctest": {
        "double.txt": ">>> from work import *\n>>> double(2)\n4\n",
        "negate.txt": ">>> from work import *\n>>> negate(2)\n-2\n",
    },
}
WEIGHTED = """\
import unittest
from gradescope_utils.autograder_utils.decorators import partial_credit, visibility, weight
from work import double, negate

class Work(unittest.TestCase):
    @partial_credit(8)
    def test_double(self, set_score=None):
        set_score(4 * (double(0) == 0) + 4 * (double(3) == 6))

    @weight(2)
    @visibility("hidden")
    def test_negate(self):
        self.assertEqual(negate(8675309), -8675309)
"""


def imported(folder, files, solution=RIGHT):
    write(folder / "course", {"work.py": STUB, **files})
    path = write(folder / "mine", {"work.py": solution}) / "work.py"
    import_course(folder / "hw", folder / "course", [path], host_sandbox())
    spec = folder / "hw" / "assignment.yaml"
    spec.write_text(spec.read_text().replace("case_cpu_seconds: 5", "case_cpu_seconds: 1"))
    return folder / "hw"
