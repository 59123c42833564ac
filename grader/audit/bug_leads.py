"""Turning the inputs that catch missed bugs into leads, each with a case to add."""

import base64
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from grader.answers.stated import stated_input
from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.assignment.values.calls import typed_calls
from grader.assignment.values.shapes import signatures_of
from grader.assignment.values.wire import END
from grader.audit.audited_class import GradedWork
from grader.audit.edits import CannotEdit, EditedAssignment
from grader.audit.lead_parts import (
    MEMORY_CAUTION,
    answer_groups,
    expected_text,
    input_text,
    score_moves,
    students_of,
)
from grader.audit.missed_bugs import Candidate, is_widespread
from grader.audit.record import Lead, NewCase, ScoreMove
from grader.audit.subject import Failure, Subject
from grader.basics.storage import digest
from grader.basics.text import count_of
from grader.engine.grader import Grader
from grader.judging.suite_listing import with_tests_as_cases
from grader.records.outcome import CaseOutcome, Verdict

# A new case is worth so much of its tag's points, and all together take no more than half a case's.
SHARE_OF_TAG = 0.1
MAX_SHARE_OF_DONOR = 0.5
MAX_DONORS_TRIED = 8
_GUESSED = "The range of this input is a guess. Check that your handout allows it."
_ROUNDED = (
    "Only the last digits differ, so this may be a matter of rounding, or of `float` against "
    "`double`. Accept it only if your handout settles that."
)


class BugLeads:
    def __init__(
        self,
        loaded: Assignment,
        grader: Grader,
        subjects: Sequence[Subject[Any]],
        works: Sequence[GradedWork],
    ) -> None:
        self._loaded = loaded
        self._grader = grader
        self._spec = grader.assignment.spec
        self._subjects = subjects
        self._works = works

    def leads(
        self,
        chosen: Sequence[Candidate],
        verdicts: Mapping[tuple[int, str], Mapping[str, Failure | None]],
    ) -> list[Lead]:
        """The surest first, and of those the ones that catch most."""
        rivals = Counter(each.tag for each in chosen)
        found = [self._lead(each, verdicts[each.key], rivals[each.tag]) for each in chosen]
        return [
            lead for _, lead in sorted(found, key=lambda p: (p[0], -len(p[1].students), p[1].id))
        ]

    def _lead(
        self, candidate: Candidate, verdicts: Mapping[str, Failure | None], rivals: int
    ) -> tuple[bool, Lead]:
        subject, tag = self._subjects[candidate.key[0]], candidate.tag
        own = {case.name for case in self._spec.cases if self._spec.tag_of(case) == tag}
        right = [w for w in self._works if w.has_full_marks and own.isdisjoint(w.failed)]
        failing = [(w, f) for w in right if (f := verdicts.get(w.key)) and f.verdict.failed]
        students, everyone = students_of(work for work, _ in failing), len(students_of(right))
        # Two subjects may share an input, but never a tag and their rules as well.
        name = digest(candidate.key[1], subject.cases[0].name)[:6]
        cautions = [_ROUNDED] * all(failure.rounded for _, failure in failing)
        if is_widespread(len(students), everyone):
            cautions.append(
                f"{len(students):,} of the {everyone:,} with full marks fail it. Perhaps your "
                "handout leaves this input open, or your solution is the one that is wrong."
            )
        is_doubtful = bool(cautions)
        cautions += [_GUESSED] * subject.is_guessed(candidate.given)
        new, moves = None, tuple[ScoreMove, ...]()
        try:
            new, after = self._new_case(subject, candidate, name, rivals)
        except CannotEdit as error:
            cautions.append(f"This case must be added by hand, as {error}.")
        else:
            added = next(case for case in after.spec.cases if case.name == new.keys["name"])

            def changed(work: GradedWork) -> dict[str, CaseOutcome] | None:
                if work.key not in verdicts:
                    return None
                verdict = failure.verdict if (failure := verdicts[work.key]) else Verdict.PASSED
                return {added.name: CaseOutcome(added.name, verdict)}

            moves = score_moves(self._grader.assignment, after, self._works, changed)
            repeating = (c for c in after.spec.cases if c.kind == "memory" and c.points)
            cautions += [MEMORY_CAUTION] * any(
                added in after.spec.repeated_by(c) for c in repeating
            )
        example = failing[0][1].example
        verb = "fails" if len(students) == 1 else "fail"
        return is_doubtful, Lead(
            id=f"bug-{name}",
            kind="missed_bug",
            students=students,
            tag=tag,
            title=f"{count_of(len(students), 'student')} with full marks {verb} this input",
            input=input_text(example),
            expected=expected_text(example),
            answers=answer_groups(failing),
            cautions=tuple(cautions),
            moves=moves,
            new_case=new,
        )

    def _new_case(
        self, subject: Subject[Any], candidate: Candidate, name: str, rivals: int
    ) -> tuple[NewCase, Assignment]:
        keys, files = subject.case_keys(candidate.given, f"inputs/audit-{name}")
        encoded = {path: base64.b64encode(content).decode() for path, content in files.items()}
        own = [case for case in subject.cases if self._spec.tag_of(case) == candidate.tag]
        places, pools = self._loaded.places, Counter[str]()
        for case in own:
            # The cases of one folder of answer files have one place, and give together.
            pools[places[case.name]] += case.points  # type: ignore[assignment]
        # A hidden case gives first, so that what students have seen stays as it was.
        donors = sorted(own, key=lambda case: (case.visible, -pools[places[case.name]]))
        refusal = CannotEdit("no case has points to give")
        for donor in list({places[c.name]: c for c in donors}.values())[:MAX_DONORS_TRIED]:
            most = MAX_SHARE_OF_DONOR * pools[places[donor.name]] / rivals
            points = _round_down(min(SHARE_OF_TAG * sum(pools.values()), most))
            head = {"name": f"{candidate.tag}: audit {name}", "points": points}
            head |= donor.model_dump(include={"visibility", "required"}, exclude_defaults=True)
            new = NewCase(head | keys, donor.name, encoded)
            try:
                after = EditedAssignment(self._loaded).with_case(new).assignment
            except CannotEdit as error:
                refusal = error
                continue
            if (
                _input_of(after, next(c for c in after.spec.cases if c.name == head["name"]))
                != candidate.given
            ):
                raise CannotEdit("YAML cannot hold its input")
            return new, with_tests_as_cases(after, self._grader.builder)
        raise refusal


def _input_of(assignment: Assignment, case: CaseSpec) -> object:
    if case.kind == "program":
        return stated_input(assignment, case.runs[0])
    return END.join(call.row for call in typed_calls(case, signatures_of(assignment.spec)))


def _round_down(points: float) -> float:
    """To a figure that an author might have chosen."""
    step = next((each for each in (1, 0.25, 0.05, 0.01) if points >= each * 0.999), 1e-4)
    rounded = round(math.floor(points / step + 1e-6) * step, 4)
    return int(rounded) if rounded == int(rounded) else rounded
