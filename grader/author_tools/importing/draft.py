"""The files of an assignment made from a course's folder, and how its solution fares in it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from grader.answers.solution import model_solution
from grader.assignment.loader import SPEC_FILE, load_assignment
from grader.assignment.model import Assignment
from grader.assignment.spec import FORMAT_VERSION
from grader.author_tools.importing.course_folder import TakenOver
from grader.author_tools.scaffold.yaml_out import block, flow
from grader.basics.storage import write_atomically
from grader.judging.suite_listing import TriedTest, try_suite
from grader.languages.registry import language_for
from grader.languages.suites import Proposal
from grader.records.outcome import Verdict
from grader.sandbox.protocol import Sandbox

# A student's code gets this many times the solution's time, and a quarter of that after a time-out.
TIME_FACTOR = 20
LEAST_SECONDS, MAX_SECONDS = 5, 120
_LIMITS = {"after_timeout": 0.25, "memory_mb": 512, "output_kb": 4096}
_HINTS = """\
      # The longest pattern that fits a test's name, file or tag takes it. For example:
      # - {name: hard, points: 5, tests: "*large*", visibility: after_published}
"""
_MEMORY_HINT = '      # - {name: no leaks, points: 5, tests: "*", memory: true}\n'


@dataclass(frozen=True)
class SuiteDraft:
    name: str
    taken: TakenOver
    proposal: Proposal
    seconds: int = LEAST_SECONDS
    policies: Mapping[str, Any] = field(default_factory=dict)
    # Every test that is a case.
    tried: Sequence[TriedTest] = ()
    skipped: Sequence[str] = ()

    @property
    def failed(self) -> list[TriedTest]:
        return [each for each in self.tried if each.result.verdict is not Verdict.PASSED]

    @property
    def points(self) -> float:
        total = round(sum(each.test.weight for each in self.tried), 6) or len(self.tried) or 1
        return int(total) if total == int(total) else total

    @property
    def files(self) -> dict[str, bytes]:
        return {**folders_of(self.taken, self.proposal), SPEC_FILE: self._yaml().encode()}

    @contextmanager
    def loaded(self) -> Iterator[Assignment]:
        with TemporaryDirectory(prefix="grader-new-") as folder:
            for name, content in self.files.items():
                write_atomically(Path(folder, name), content)
            yield load_assignment(folder)

    def proven(self, sandbox: Sandbox) -> "SuiteDraft":
        """With the solution's results, and limits that leave room beyond what it needs."""
        with self.loaded() as assignment:
            sandbox = sandbox.with_packages(assignment.spec.build.packages)
            builder = language_for(assignment.spec).builder(assignment, sandbox)
            tried = try_suite(assignment, builder)
            session = builder.author_session
            with session.kept_open():
                built = builder.build(model_solution(assignment), session.run, session.make).result
        times = (
            self.seconds if each.result.verdict is Verdict.TIMED_OUT else each.result.cpu_seconds
            for each in tried
        )
        needed = min(math.ceil(TIME_FACTOR * max(times, default=0)), MAX_SECONDS)
        if needed > self.seconds == LEAST_SECONDS:
            return replace(self, seconds=needed).proven(sandbox)
        return replace(
            self,
            policies={"warnings": "ignore"} if built.warned else {},
            tried=[each for each in tried if not each.result.skipped],
            skipped=[each.test.id for each in tried if each.result.skipped],
        )

    def _yaml(self) -> str:
        keys = dict(self.proposal.keys)
        limits = {"case_cpu_seconds": self.seconds, **_LIMITS, **keys.pop("limits", {})}
        if self.seconds > LEAST_SECONDS:
            limits["idle_seconds"] = min(self.seconds, 20)
        head = {"format": FORMAT_VERSION, "name": self.name, "title": self.name}
        settings = {
            **head,
            "points": self.points,
            **folder_keys(self.taken),
            **keys,
            "limits": limits,
            **({"policies": self.policies} if self.policies else {}),
        }
        case = flow({"name": "tests", "points": self.points, "tests": "*"})
        part = f"parts:\n  - name: Tests\n    points: {self.points}\n    cases:\n      - {case}\n"
        memory_hint = _MEMORY_HINT if keys["suite"].get("sanitizers", True) else ""
        return f"{block(settings)}\n{part}{_HINTS}{memory_hint}"


def folder_keys(taken: TakenOver) -> dict[str, Any]:
    """The keys that name the folders of `folders_of`."""
    course = taken.course
    return {
        "submission": {"files": list(course.solution)},
        **({"starter": "starter"} if taken.starter else {}),
        # It keeps its name, after which some builds name their files.
        "course_files": f"course/{course.name}",
        "reference": {"solution": [f"solution/{path}" for path in course.solution]},
    }


def folders_of(taken: TakenOver, proposal: Proposal) -> dict[str, bytes]:
    course = taken.course
    folders = {
        f"course/{course.name}": course.files if proposal.files is None else proposal.files,
        "solution": course.solution,
        "starter": taken.starter,
    }
    return {f"{top}/{path}": data for top, files in folders.items() for path, data in files.items()}
