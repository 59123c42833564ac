"""Turning the cases that name `tests` by pattern into one case for each test."""

import math
import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from grader.answers.solution import model_solution
from grader.assignment.case_spec import CaseSpec, Visibility
from grader.assignment.model import Assignment
from grader.assignment.suite_spec import specificity
from grader.basics.code_digest import judging_code_digest
from grader.basics.storage import cached, digest
from grader.basics.text import did_you_mean
from grader.errors import AssignmentError
from grader.judging.suite_runner import SuiteRunner
from grader.languages.importers import without_tests
from grader.languages.protocol import Builder
from grader.languages.suites import ListedTest, SuiteResult

MAX_TESTS = 2000


@dataclass(frozen=True)
class TriedTest:
    """A test, and how the model solution fares in it."""

    test: ListedTest
    result: SuiteResult

    @property
    def names(self) -> tuple[str, ...]:
        return (self.test.id, self.test.file, *self.test.tags)


def try_suite(assignment: Assignment, builder: Builder) -> list[TriedTest]:
    """Every test, run once on the model solution. The answer is cached by content."""
    session = builder.author_session

    def make() -> bytes:
        with session.kept_open():
            build = builder.build(model_solution(assignment), session.run, session.make)
            if not build.result.built:
                raise AssignmentError(
                    f"The model solution does not build with the tests:\n{build.result.output}"
                )
            suite = build.suite()
            tests = suite.tests()
            if len(tests) > MAX_TESTS:
                raise AssignmentError(f"The suite has more than {MAX_TESTS:,} tests. Split it.")
            runner = SuiteRunner(suite, assignment.spec, [test.id for test in tests])
            runner.expect([test.id for test in tests])
            return pickle.dumps([TriedTest(test, runner.result(test.id)) for test in tests])

    key = digest(judging_code_digest(), session.fingerprint, assignment.settings_digest)
    tried: list[TriedTest] = pickle.loads(cached("suites", key, make))
    return tried


def with_tests_as_cases(assignment: Assignment, builder: Builder) -> Assignment:
    """The assignment with a case for each test. One that has those already is returned as it is."""
    spec = assignment.spec
    groups = [case for case in spec.cases if case.kind == "suite" and case.test is None]
    if not groups:
        return assignment
    named = {case.test for case in spec.cases}
    tried = [each for each in try_suite(assignment, builder) if not each.result.skipped]
    members: dict[str, list[TriedTest]] = {group.name: [] for group in groups}
    for each in tried:
        best = max(groups, key=lambda group: specificity(group.tests, each.names))
        if specificity(best.tests, each.names) >= 0 and each.test.id not in named:
            members[best.name].append(each)
    # Of all patterns, and so that a misspelt one cannot leave a hidden test visible.
    for case in spec.cases:
        for pattern in case.tests:
            if all(specificity([pattern], each.names) < 0 for each in tried):
                suggestion = did_you_mean(pattern, [each.test.id for each in tried])
                raise _mistake(assignment, case, f'no test matches "{pattern}"{suggestion}')
    taken = {case.name for case in spec.cases if case.name not in members}
    places, parts = dict(assignment.places), []
    for part in spec.parts:
        cases: list[CaseSpec] = []
        for case in part.cases:
            if case.name not in members:
                cases.append(case)
                continue
            if not members[case.name]:
                raise _mistake(assignment, case, "other cases take all of its tests; remove it")
            for expanded in _cases_of(case, members[case.name], taken):
                places[expanded.name] = assignment.places[case.name]
                cases.append(expanded)
        parts.append(part.model_copy(update={"cases": tuple(cases)}))
    spec = spec.model_copy(update={"parts": tuple(parts)}).without_retired_cases()
    for name in spec.retired.cases:
        raise AssignmentError(f'"retired" names no case "{name}"{did_you_mean(name, places)}')
    return replace(assignment, spec=spec, places=places)


def visible_course_files(assignment: Assignment, builder: Builder) -> dict[str, bytes]:
    """The files of `course_files` as students may have them, by their paths inside it."""
    spec = with_tests_as_cases(assignment, builder).spec
    files = assignment.files_under(spec.course_files)
    withheld = {case.test for case in spec.cases if case.test is not None and not case.visible}
    if not withheld:
        return files
    tests = [each.test for each in try_suite(assignment, builder)]
    hidden = [test for test in tests if test.id in withheld]
    places = {(test.file, test.line): test for test in hidden if test.line}
    for test in tests:
        if test.id not in withheld and (twin := places.get((test.file, test.line))):
            raise AssignmentError(
                f'"{test.id}" and the hidden "{twin.id}" have one definition, which a kit would '
                "give away. Hide both, or neither."
            )
    return without_tests(spec, files, hidden)


def _cases_of(group: CaseSpec, members: Sequence[TriedTest], taken: set[str]) -> Iterator[CaseSpec]:
    weights = [each.test.weight for each in members]
    if not any(weights):
        weights = [1] * len(weights)
    for each, weight in zip(members, weights, strict=True):
        name = each.test.id
        while name in taken:
            name = f"{group.name}: {name}"
        taken.add(name)
        found = {finding.kind for finding in each.result.findings}
        yield CaseSpec.model_validate(
            {
                "name": name,
                "points": group.points * weight / math.fsum(weights),
                "visibility": max(
                    group.visibility, each.test.visibility, key=get_args(Visibility).index
                ),
                "required": group.required,
                "tag": group.tag or group.name,
                "test": each.test.id,
                "ignored_findings": tuple(sorted(found & {"leak", "memory"})),
            }
        )


def _mistake(assignment: Assignment, case: CaseSpec, message: str) -> AssignmentError:
    return AssignmentError(f'{assignment.places[case.name]}: case "{case.name}": {message}')
