"""A small assignment for each kind of case, with submissions and the edits that it may undergo."""

import copy
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.engine import library
from tests.programs.course import program, write
from tests.python.suites import COURSES, RIGHT


@dataclass
class Draft:
    """An assignment of one part, as data that a test can edit."""

    settings: dict
    cases: list
    files: dict
    # The file that students hand in, and its texts. The first is right.
    handed_in: str
    works: dict
    answer_files: list = field(default_factory=list)

    def copy(self):
        return copy.deepcopy(self)

    def save(self, folder: Path) -> Path:
        points = sum(each["points"] for each in (*self.cases, *self.answer_files))
        part = {"name": "All", "points": points, "cases": self.cases}
        part["answer_files"] = self.answer_files
        spec = {"format": 1, "name": "draft", "title": "Draft", **self.settings}
        text = yaml.safe_dump(spec | {"points": points, "parts": [part]}, sort_keys=False)
        return write(folder, self.files | {"assignment.yaml": text})

    def having(self, key):
        return [case for case in self.cases if key in case]


def case(name, **keys):
    return {"name": name, "points": 1, **keys}


_MISTAKE = {"name": "sign", "tag": "twice", "variants": ["absolute"]}
_ADVICE = {
    "feedback": "feedback.py",
    "mistakes": [_MISTAKE | {"says": "The sign is lost", "hint": "Try -1."}],
}
_VARIANTS = {"feedback.py": "def absolute(n):\n    return 2 * abs(n)\n"}


def c_functions():
    settings = {k: v for k, v in yaml.safe_load(library.YAML).items() if k != "parts"}
    settings["limits"]["call_cpu_seconds"] = 0.2
    bodies = {
        "right": "return 2 * n;",
        "named mistake": "return 2 * abs(n);",
        "wrong on 13": "return n == 13 ? 0 : 2 * n;",
        "prints on -1": 'if (n == -1) puts("?"); return 2 * n;',
        "hangs on 13": "while (n == 13) {} return 2 * n;",
    }
    return Draft(
        settings | copy.deepcopy(_ADVICE) | {"starter": "starter"},
        [
            case("twice typed", function="twice", calls=[4, -1]),
            case("total typed", function="total", calls=["1 2 3", []]),
            case("total seeded", function="total", generate={"count": 5}),
            case("has a goto", rule={"requires": "goto", "hint": "Use one."}),
        ],
        {
            "lib.h": library.HEADER,
            "driver.c": library.DRIVER,
            "solution.c": library.source(),
            "starter/lib.c": "\n",
            **_VARIANTS,
        },
        "lib.c",
        {k: library.source(twice=f"int twice(int n) {{ {body} }}") for k, body in bodies.items()},
    )


def python_functions():
    right = "def twice(n):\n    return 2 * n\n\n\ndef total(items):\n    return sum(items)\n"
    number = {"type": "int", "min": -20, "max": 20}
    return Draft(
        {
            "submission": {"files": ["work.py"]},
            "starter": "starter",
            "build": {"python": {}},
            "reference": {"solution": ["work.py"]},
            "limits": {"call_cpu_seconds": 0.2},
            "functions": {
                "twice": {"inputs": {"n": "int"}},
                "total": {"inputs": {"items": {"type": "list", "of": number, "max_length": 3}}},
            },
            **copy.deepcopy(_ADVICE),
        },
        [
            case("twice typed", function="twice", calls=["twice(4)", "twice(-1)"]),
            case("total typed", function="total", calls=["total([1, 2])"]),
            case("total seeded", function="total", generate={"count": 2}),
        ],
        {"work.py": right, "starter/work.py": "\n", **_VARIANTS},
        "work.py",
        {
            "right": right,
            "named mistake": right.replace("2 * n", "2 * abs(n)"),
            "raises on 13": right.replace("2 * n", "2 * n + 0 // (n - 13)"),
            "two items only": right.replace("sum(items)", "sum(items[:2])"),
        },
    )


def programs():
    """Typed runs, borrowed runs, answer files and dialogues."""
    right = program('int n; printf("Number: "); scanf("%d", &n); printf("%d\\n", 2 * n); return 0;')
    return Draft(
        {
            "starter": "starter",
            "build": {"c": {"compiler": "gcc"}},
            "reference": {"solution": ["main.c"]},
            "limits": {"call_cpu_seconds": 0.2, "idle_seconds": 0.5},
        },
        [
            case("four", runs=[{"stdin": "4"}]),
            case("five", runs=[{"stdin": "5"}], tag="odd"),
            case("wording", runs_of="four", compare="exact"),
            case("talk", dialogue=_dialogue(4), tag="talking"),
        ],
        {"main.c": right, "starter/main.c": "\n", **_answer_files(5)},
        "main.c",
        {
            "right": right,
            "wrong on 13": right.replace("2 * n", "n == 13 ? 0 : 2 * n"),
            "wrong on 5": right.replace("2 * n", "n == 5 ? 0 : 2 * n"),
            "wrong on 4": right.replace("2 * n", "n == 4 ? 0 : 2 * n"),
        },
        [{"folder": "answers", "points": 1}],
    )


def python_suite():
    return Draft(
        {
            "submission": {"files": ["work.py"]},
            "starter": "starter",
            "course_files": "course",
            "build": {"python": {}},
            "reference": {"solution": ["work.py"]},
            "suite": {"framework": "unittest", "files": ["test_work.py"], "sanitizers": False},
        },
        [
            case("doubling", tests="*double*"),
            case("negating", tests="*negate*"),
            case("has a loop", rule={"requires": "loop", "hint": "Use one."}),
        ],
        {
            "work.py": RIGHT,
            "starter/work.py": "\n",
            "course/test_work.py": COURSES["unittest"]["test_work.py"],
        },
        "work.py",
        {"right": RIGHT, "wrong on 6": RIGHT.replace("2 * n", "0 if n == 6 else 2 * n")},
    )


def _dialogue(number):
    return [{"expect": "Number:"}, {"send": number}, {"expect": 2 * number}, {"exit": 0}]


def _answer_files(number):
    return {"answers/one.in": f"{number}\n", "answers/one.out": f"Number: {2 * number}\n"}


def _number(random):
    return random.choice([-1, 4, 5, 13])


def _call(draft, random):
    return ("twice({})" if "python" in draft.settings["build"] else "{}").format(_number(random))


def rename(draft, random):
    chosen = random.choice(draft.cases)
    for borrower in draft.having("runs_of"):
        borrower["runs_of"] += " again" * (borrower["runs_of"] == chosen["name"])
    chosen["name"] += " again"


def swap_names(draft, random):
    first, second = (draft.having("runs") or draft.cases)[:2]
    first["name"], second["name"] = second["name"], first["name"]


def hide(draft, random):
    random.choice([c for c in draft.cases if "runs" not in c])["visibility"] = "hidden"


def reorder(draft, random):
    random.shuffle(draft.cases)


def make_optional(draft, random):
    random.choice(draft.cases).update(points=0, required=False)


def reword(draft, random):
    for mistake in draft.settings.get("mistakes", ()):
        mistake |= {"says": f"A sign is lost {random.random()}", "hint": "Try -2."}
    for each in draft.having("rule"):
        each["rule"]["hint"] = f"Use {random.random()}."
    draft.files[f"starter/{draft.handed_in}"] += "\n"


def change_calls(draft, random):
    of_twice = [c for c in draft.cases if c.get("function") == "twice"]
    random.choice(of_twice)["calls"] = [_call(draft, random), _call(draft, random)]


def add_calls(draft, random):
    added = case(f"new {random.random()}", function="twice", calls=[_call(draft, random)])
    draft.cases.insert(random.randrange(3), added)


def remove_calls(draft, random):
    for function in ("twice", "total"):
        if len(found := [c for c in draft.cases if c.get("function") == function]) > 1:
            draft.cases.remove(random.choice(found))
            return


def change_count(draft, random):
    for each in draft.having("generate"):
        each["generate"]["count"] += 7


def change_runs(draft, random):
    random.choice(draft.having("runs"))["runs"] = [{"stdin": str(_number(random))}]


def change_answer_files(draft, random):
    draft.files |= _answer_files(_number(random))


def change_dialogue(draft, random):
    draft.having("dialogue")[0]["dialogue"] = _dialogue(_number(random))


def change_test(draft, random):
    text = draft.files["course/test_work.py"]
    draft.files["course/test_work.py"] = text.replace("in (1, 2", "in (1, 2, 3")


_OF_ALL = [rename, swap_names, hide, reorder, make_optional, reword]
_OF_FUNCTIONS = [*_OF_ALL, change_calls, add_calls, add_calls, remove_calls, change_count]
EDITS = {
    c_functions: _OF_FUNCTIONS,
    python_functions: _OF_FUNCTIONS,
    programs: [*_OF_ALL, change_runs, change_answer_files, change_dialogue, change_dialogue],
    python_suite: [*_OF_ALL, change_test],
}
