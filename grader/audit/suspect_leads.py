"""Turning suspect inputs into leads, each with what accepting it retires."""

from collections.abc import Mapping, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.assignment.model import Assignment
from grader.assignment.values.calls import call_text
from grader.assignment.values.shapes import signatures_of
from grader.assignment.values.wire import decode_call
from grader.audit.audited_class import GradedWork
from grader.audit.edits import CannotEdit, EditedAssignment
from grader.audit.failed_inputs import FailedInputs
from grader.audit.lead_parts import (
    MEMORY_CAUTION,
    answer_groups,
    expected_text,
    input_text,
    score_moves,
    students_of,
)
from grader.audit.record import Lead, Retirement, ScoreMove
from grader.audit.subject import Failure
from grader.audit.suspect_cases import WHOLE_CASES, SuspectSearch, Suspicion
from grader.basics.storage import digest
from grader.basics.text import count_of, printable
from grader.batch.graded import GradedBatch
from grader.engine.grader import Grader
from grader.errors import AssignmentError
from grader.judging.suite_listing import with_tests_as_cases
from grader.languages.programs import text_of
from grader.records.outcome import CaseOutcome, Example, Verdict
from grader.records.submission import listed

MAX_NOTE_CHARACTERS = 70
_OUTVOTED = (
    "More students agree with each other than with the reference. If they are right, correct the "
    "expected answer, and do not retire the input."
)
_GENERATED = (
    "These inputs are generated, and another seed would draw others like them. To keep all such "
    "inputs out, narrow the case's ranges instead."
)


class SuspectLeads:
    def __init__(
        self,
        loaded: Assignment,
        grader: Grader,
        batch: GradedBatch,
        works: Sequence[GradedWork],
        search: SuspectSearch,
        failed: Mapping[str, FailedInputs],
    ) -> None:
        self._loaded = loaded
        self._grader = grader
        self._spec = grader.assignment.spec
        self._batch = batch
        self._works = works
        self._search = search
        self._failed = failed

    def leads(self) -> list[Lead]:
        """Those on which most students agree first."""
        found = sorted(self._search.suspicions(self._failed), key=lambda each: -each.agreeing)
        doomed = {unit for each in found for unit in each.units}
        return [self._lead(each, doomed) for each in found]

    def _lead(self, suspicion: Suspicion, doomed: set[str]) -> Lead:
        units, students = suspicion.units, students_of(suspicion.works)
        is_whole = suspicion.tag == WHOLE_CASES
        if is_whole:
            cases = [case for case in self._spec.cases if case.name in units]
            retirement = Retirement(cases=dict.fromkeys(sorted(units), ()))
        else:
            listable = filter(self._search.is_listable, self._spec.cases)
            cases = [case for case in listable if not units.isdisjoint(self._search.ids_of(case))]
            retirement = self._retirement(units, cases, doomed)
        cautions = [_OUTVOTED] * (suspicion.agreeing > suspicion.right)
        cautions += [_GENERATED] * (not is_whole and any(self._draws(c, units) for c in cases))
        edit, moves = None, tuple[ScoreMove, ...]()
        try:
            after = EditedAssignment(self._loaded).with_retired(retirement).assignment
            after = with_tests_as_cases(after, self._grader.builder)
        except (CannotEdit, AssignmentError) as error:
            cautions.append(f"This must be mended by hand, as {str(error).rstrip('.')}.")
        else:
            edit = retirement
            moves = score_moves(
                self._grader.assignment,
                after,
                self._works,
                lambda w: self._changed(w, units, cases),
            )
            memory = {case.name for case in self._spec.cases if case.memory}
            cautions += [MEMORY_CAUTION] * any(
                memory.intersection(w.failed) for w in suspicion.works
            )
        failures = [(w, f) for w in suspicion.works if (f := self._failure(w, suspicion))]
        example = failures[0][1].example
        what = "case" if is_whole else "input"
        extent = f"this {what}" if len(units) == 1 else f"{count_of(len(units), what)} such as this"
        scored = listed(
            f'"{case.name}"' for case in cases if case.points and case.compare != "wording"
        )
        where = "" if is_whole else f" of {scored}"
        return Lead(
            id=f"case-{digest(*sorted(units))[:6]}",
            kind="suspect_case",
            students=students,
            tag=suspicion.tag or self._spec.tag_of(cases[0]),
            title=f"{count_of(len(students), 'student')} fail only {extent}{where}; "
            f"{suspicion.right:,} {'passes' if suspicion.right == 1 else 'pass'}",
            input=input_text(example) or (suspicion.shown if is_whole else ""),
            expected=expected_text(example),
            answers=answer_groups(failures),
            cautions=tuple(cautions),
            moves=moves,
            retirement=edit,
        )

    def _retirement(
        self, units: frozenset[str], cases: Sequence[CaseSpec], doomed: set[str]
    ) -> Retirement:
        prepared, signatures = self._grader.prepared, list(signatures_of(self._spec).values())
        notes = {}
        for case in cases:
            for number, each in enumerate(self._search.ids_of(case)):
                if each in units and case.kind == "program":
                    notes[each] = text_of(prepared.runs[case.name][number].given).strip()
                elif each in units:
                    row = prepared.tables[case.name].inputs[number]
                    notes[each] = call_text(*decode_call(signatures, row))
        ids = {case.name: tuple(self._search.ids_of(case)) for case in cases}
        return Retirement(
            {each: _note(text) for each, text in notes.items()},
            {name: own for name, own in ids.items() if doomed.issuperset(own)},
        )

    def _draws(self, case: CaseSpec, units: frozenset[str]) -> bool:
        ids, prepared = self._search.ids_of(case), self._grader.prepared
        if case.kind == "program":
            return any(
                r.generated and i in units
                for r, i in zip(prepared.runs[case.name], ids, strict=True)
            )
        return not units.isdisjoint(ids[prepared.tables[case.name].typed :])

    def _changed(
        self, work: GradedWork, units: frozenset[str], cases: Sequence[CaseSpec]
    ) -> dict[str, CaseOutcome]:
        known, changed = self._failed.get(work.key, FailedInputs()).by_case, {}
        for case in (case for case in cases if case.name in known):
            if not (wrong := known[case.name] - units):
                changed[case.name] = CaseOutcome(case.name, Verdict.PASSED)
            elif case.credit == "each_run":
                left = [each for each in self._search.ids_of(case) if each not in units]
                share = sum(each not in wrong for each in left) / len(left)
                changed[case.name] = CaseOutcome(case.name, Verdict.WRONG_ANSWER, share=share)
        return changed

    def _failure(self, work: GradedWork, suspicion: Suspicion) -> Failure | None:
        if suspicion.tag != WHOLE_CASES:
            return self._failed[work.key].examples.get(suspicion.tag, {}).get(suspicion.shown)
        outcomes = (case.outcome for case in self._batch.report(work.key).cases)
        found = next(each for each in outcomes if each.name == suspicion.shown)
        if not found.verdict.failed:
            return None
        return Failure(
            found.verdict,
            found.signature or found.summary,
            found.summary,
            found.example or Example(),
        )


def _note(text: str) -> str:
    """Short, and such as a file in any encoding can hold."""
    line = " / ".join(printable(text).split("\n")).encode("ascii", "replace").decode()
    return line if len(line) <= MAX_NOTE_CHARACTERS else f"{line[:MAX_NOTE_CHARACTERS]}..."
