"""Finding the inputs that fail many students who are otherwise right."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from grader.answers.input_ids import call_id, run_id
from grader.answers.tables import Prepared
from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.shapes import signatures_of
from grader.audit.audited_class import GradedWork
from grader.audit.failed_inputs import FailedInputs, has_inputs
from grader.judging.program_cases import WORDING_ONLY
from grader.records.outcome import Verdict

MIN_STUDENTS = 3
# Of those who are right but for these inputs: so many, or the lesser share if they agree.
MIN_SHARE = 0.25
MIN_AGREEING_SHARE = 0.1
# Whoever fails more of a tag's inputs is not otherwise right, unless most of the class is so.
MAX_FAILED_SHARE = 0.6
MAX_CALLS_OF_A_CASE = 20_000
# Tests, dialogues and scripts stand or fall as a whole, and are weighed together.
WHOLE_CASES = ""


@dataclass(frozen=True)
class Suspicion:
    tag: str
    # Ids of inputs; or names of cases, where the tag is WHOLE_CASES.
    units: frozenset[str]
    # The works that fail some of them, and nothing else of the tag.
    works: tuple[GradedWork, ...]
    # The unit that shows it best, and how many students give one wrong answer to it.
    shown: str
    agreeing: int
    # How many students pass the whole tag.
    right: int


class SuspectSearch:
    def __init__(
        self, spec: AssignmentSpec, prepared: Prepared, works: Sequence[GradedWork]
    ) -> None:
        self._prepared = prepared
        self._works = works
        self._signatures = list(signatures_of(spec).values())
        self._ids: dict[str, list[str]] = {}
        self._groups: dict[str, list[CaseSpec]] = defaultdict(list)
        for case in spec.cases:
            if (
                case.points
                and case.kind != "rule"
                and not case.memory
                and case.compare != "wording"
            ):
                tag = spec.tag_of(case) if has_inputs(case, prepared) else WHOLE_CASES
                self._groups[tag].append(case)
        self._worth_a_look = {
            case.name
            for tag, cases in self._groups.items()
            if tag != WHOLE_CASES and _count([w for w in works if _failed(w, cases)]) > 1
            for case in cases
            if self.is_listable(case)
        }

    def is_listable(self, case: CaseSpec) -> bool:
        if not has_inputs(case, self._prepared):
            return False
        return (
            case.kind == "program"
            or len(self._prepared.tables[case.name].inputs) <= MAX_CALLS_OF_A_CASE
        )

    def ids_of(self, case: CaseSpec) -> list[str]:
        """Of a listable case's inputs, in their order."""
        if case.name not in self._ids:
            self._ids[case.name] = (
                [run_id(run.given) for run in self._prepared.runs[case.name]]
                if case.kind == "program"
                else [call_id(self._signatures, r) for r in self._prepared.tables[case.name].inputs]
            )
        return self._ids[case.name]

    def cases_to_repeat(self, work: GradedWork) -> list[str]:
        """Those of its failed cases whose inputs must be told apart."""
        plain = {case.name for case in work.outcome.cases if case.signature != WORDING_ONLY}
        return [name for name in work.failed if name in self._worth_a_look and name in plain]

    def suspicions(self, failed: Mapping[str, FailedInputs]) -> Iterator[Suspicion]:
        """`failed` is by work."""
        for tag, cases in self._groups.items():
            by_work: dict[str, frozenset[str]] = {}
            for work in self._works:
                names, known = _failed(work, cases), failed.get(work.key, FailedInputs()).by_case
                if names and tag == WHOLE_CASES:
                    by_work[work.key] = frozenset(names)
                elif names and all(name in known for name in names):
                    by_work[work.key] = frozenset[str]().union(*(known[name] for name in names))
            if by_work:
                yield from self._of_tag(tag, cases, by_work, failed)

    def _of_tag(
        self,
        tag: str,
        cases: Sequence[CaseSpec],
        by_work: dict[str, frozenset[str]],
        failed: Mapping[str, FailedInputs],
    ) -> Iterator[Suspicion]:
        if tag == WHOLE_CASES:
            total = len(cases)
        else:
            total = len({each for c in cases if self.is_listable(c) for each in self.ids_of(c)})
        right = _count([work for work in self._works if not _failed(work, cases)])
        left = [work for work in self._works if 0 < len(by_work.get(work.key, ())) < total]
        while left:
            found = []
            for units in _shared_failures(left, by_work):
                works = tuple(work for work in left if by_work[work.key] <= units)
                if works:
                    each = Suspicion(tag, units, works, *_agreement(tag, works, failed), right)
                    found += [each] * _is_notable(each, total)
            if not found:
                return
            yield (best := max(found, key=lambda s: (_count(s.works), s.agreeing, -len(s.units))))
            taken = {work.key for work in best.works}
            left = [work for work in left if work.key not in taken]


def _failed(work: GradedWork, cases: Sequence[CaseSpec]) -> list[str]:
    return [case.name for case in cases if case.name in work.failed]


def _count(works: Sequence[GradedWork]) -> int:
    return sum(len(work.students) for work in works)


def _shared_failures(
    works: Sequence[GradedWork], by_work: Mapping[str, frozenset[str]]
) -> list[frozenset[str]]:
    """For each unit, what most of those who fail it fail; and each set that several share."""
    weights = Counter[frozenset[str]]()
    for work in works:
        weights[by_work[work.key]] += len(work.students)
    failing: dict[str, list[frozenset[str]]] = defaultdict(list)
    for units in weights:
        for unit in units:
            failing[unit].append(units)
    found = {units for units, weight in weights.items() if weight > 1}
    for sets in set(map(tuple, failing.values())):
        votes, voters = Counter[str](), sum(weights[units] for units in sets)
        for units in sets:
            votes.update(dict.fromkeys(units, weights[units]))
        if voters > 1:
            found.add(frozenset(unit for unit, count in votes.items() if 2 * count > voters))
    return sorted(found, key=sorted)


def _agreement(
    tag: str, works: Sequence[GradedWork], failed: Mapping[str, FailedInputs]
) -> tuple[str, int]:
    """The unit that most of these works show, and how many students agree on a wrong answer."""
    answers: dict[str, Counter[str]] = defaultdict(Counter)
    sizes: dict[str, int] = {}
    for work in works:
        if tag == WHOLE_CASES:
            shown = {
                c.name: (c.verdict, c.signature)
                for c in work.outcome.cases
                if c.name in work.failed
            }
        else:
            examples = failed[work.key].examples.get(tag, {})
            shown = {unit: (each.verdict, each.behaviour) for unit, each in examples.items()}
            sizes |= {unit: len(repr(each.example.inputs)) for unit, each in examples.items()}
        for unit, (verdict, behaviour) in shown.items():
            answers[unit][behaviour if verdict is Verdict.WRONG_ANSWER else ""] += len(
                work.students
            )
    if not answers:
        return "", 0
    best = min(answers, key=lambda unit: (-answers[unit].total(), sizes.get(unit, 0), unit))
    return best, max((n for answer, n in answers[best].items() if answer), default=0)


def _is_notable(suspicion: Suspicion, total: int) -> bool:
    count, agreeing = _count(suspicion.works), suspicion.agreeing
    everyone = count + suspicion.right
    if len(suspicion.units) > MAX_FAILED_SHARE * total and agreeing <= suspicion.right:
        return False
    if not suspicion.shown or len(suspicion.units) == total:
        return False
    if count < MIN_STUDENTS:
        # In a small class, two who agree are many.
        return agreeing > 1 and agreeing >= MIN_SHARE * everyone
    is_agreed = agreeing >= max(MIN_STUDENTS, MIN_AGREEING_SHARE * everyone)
    return is_agreed or count >= MIN_SHARE * everyone
