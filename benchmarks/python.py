"""A Python submission with typed cases and generated calls, beside plain pytest on the cases."""

import json
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.settings import Settings
from benchmarks.table import Row
from benchmarks.timing import GRADER, BenchmarkError, timed
from grader.basics.resources import DATA

SOLUTION = DATA / "examples" / "weather" / "solution" / "weather.py"
CASES = 50
GENERATED_CALLS = 1000
STUDENTS = 30


def python_rows(settings: Settings) -> Iterator[Row]:
    folder = settings.work / "python"
    _write_course(folder)
    sandbox = ("--sandbox", settings.sandbox)
    # The other plug-ins of this environment would slow pytest down.
    plain = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    pytest = [sys.executable, "-m", "pytest", "-q", "test_weather.py"]
    checks, tests = [], []
    for number in range(min(settings.repeats + 1, STUDENTS)):
        checks.append(timed([*GRADER, "check", "hw", f"class/s{number}", *sandbox], cwd=folder))
        tests.append(timed(pytest, cwd=folder / "hw", environment=plain))
    theirs = statistics.median(each.seconds for each in tests[1:])
    batch = timed(
        [*GRADER, "batch", "hw", "class", "--out", "out", "--jobs", "1", *sandbox], cwd=folder
    )
    scores = [json.loads(path.read_text())["score"] for path in folder.glob("out/*/*/results.json")]
    if scores != [CASES + 1] * STUDENTS:
        raise BenchmarkError(f"Right submissions lost points:\n{batch.output}")
    for measure, ours in (
        ("One Python submission in a batch on one core", batch.seconds / STUDENTS),
        ("One Python check", statistics.median(each.seconds for each in checks[1:])),
    ):
        basis = f"{ours:.2f} s against {theirs:.2f} s"
        yield Row(f"{measure}, over plain pytest", ours / theirs, 1, " x", basis)


def _write_course(folder: Path) -> None:
    random, solution = Random(0), SOLUTION.read_text()
    lists = [[random.randint(-30, 40) for _ in range(1 + n % 9)] for n in range(CASES)]
    cases: list[dict[str, object]] = [
        {"name": f"case {number}", "calls": [f"median({readings})"]}
        for number, readings in enumerate(lists)
    ]
    cases.append({"name": "generated", "generate": {"count": GENERATED_CALLS}})
    shape = {"type": "list", "of": {"type": "int", "min": -30, "max": 40}, "min_length": 1}
    cases = [{"points": 1, "function": "median", **case} for case in cases]
    spec = {
        **{"format": 1, "name": "weather", "title": "Weather", "points": len(cases)},
        "submission": {"files": ["weather.py"]},
        "build": {"python": {}},
        "reference": {"solution": ["weather.py"]},
        "functions": {"median": {"inputs": {"readings": shape}}},
        "parts": [{"name": "median", "points": len(cases), "cases": cases}],
    }
    tests = "".join(
        f"def test_{number}():\n    assert median({readings}) == {statistics.median(readings)}\n"
        for number, readings in enumerate(lists)
    )
    files = {
        "hw/assignment.yaml": json.dumps(spec),
        "hw/weather.py": solution,
        "hw/test_weather.py": f"from weather import median\n{tests}",
        **{
            f"class/s{number}/weather.py": solution.replace("ordered", f"ordered_{number}")
            for number in range(STUDENTS)
        },
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
