"""What an edit of an assignment leaves standing of an outcome that was reached before it.

Cases are not independent: a time-out shortens later limits, memory cases read other outcomes, and
advice draws on every case of a failing tag. All of that starts from a failure. So an outcome is
carried over only if the edited cases pass now, and if their tags passed before or nothing but the
edited cases failed.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.assignment.model import Assignment
from grader.basics.storage import digest
from grader.judging.scheduler import KINDS, dependencies
from grader.records.outcome import Advice, CaseOutcome, Outcome, Verdict


@dataclass(frozen=True)
class KeyedCase:
    name: str
    # Equal for two cases that judge every submission alike.
    key: str
    kind: str
    tag: str
    is_dependent: bool
    hint: str


@dataclass(frozen=True)
class MistakeWording:
    tag: str
    name: str
    says: str
    hint: str


@dataclass(frozen=True)
class Edition:
    """One state of an assignment, in the terms needed to compare it with another."""

    # A digest of all but the cases and the wording below. If it differs, nothing carries over.
    settings: str
    cases: tuple[KeyedCase, ...]
    mistakes: tuple[MistakeWording, ...]


def edition_of(assignment: Assignment, settings: str) -> Edition:
    spec = assignment.spec
    contents = {case.name: assignment.content_of(case) for case in spec.cases}
    of_kind = {
        name: "" if kind.independent else digest(*(contents[c.name] for c in cases))
        for name, kind in KINDS.items()
        if (cases := [case for case in spec.cases if case.kind == name])
    }
    twins: Counter[str] = Counter()
    keyed = []
    for case in spec.cases:
        needed = [contents[c.name] + of_kind[c.kind] for c in dependencies(case, spec)]
        key = digest(contents[case.name], of_kind[case.kind], *needed)
        twins[key] += 1
        tag, hint = spec.tag_of(case), case.rule.hint if case.rule else ""
        keyed.append(
            KeyedCase(case.name, f"{key}.{twins[key]}", case.kind, tag, bool(needed), hint)
        )
    mistakes = (
        MistakeWording(
            spec.symbol_of(m.tag) if m.tag in spec.functions else m.tag, m.name, m.says, m.hint
        )
        for m in spec.mistakes
    )
    # What is built depends on which kinds there are, and every run is held to the files' limit.
    collected = sorted({name for case in spec.cases for name in case.output_files})
    return Edition(digest(settings, repr(collected), *of_kind), tuple(keyed), tuple(mistakes))


def _checked_functions(edition: Edition) -> set[str]:
    functions = {case.tag for case in edition.cases if case.kind == "function"}
    return functions & {case.tag for case in edition.cases if case.kind == "memory"}


def _is_clean(case: CaseOutcome) -> bool:
    """A fault in one function's cases, whoever pays for it, can spare that function's callers."""
    return case.verdict is Verdict.PASSED and not case.has_uncharged_fault


class Revision:
    """The difference between an earlier edition and the current one."""

    def __init__(self, earlier: Edition, current: Edition) -> None:
        self._earlier = earlier
        self._current = current
        before = {case.key: case for case in earlier.cases}
        self._kept = {
            before[c.key].name: (before[c.key], c) for c in current.cases if c.key in before
        }
        added = [case for case in current.cases if case.key not in before]
        self._edited = added + [case for case in earlier.cases if case.name not in self._kept]
        self.to_judge = {case.name for case in added}
        in_order = list(self._kept) == [c.name for c in earlier.cases if c.name in self._kept]
        self.is_comparable = earlier.settings == current.settings and in_order

    @property
    def needs_a_run(self) -> bool:
        """Even a case that was only removed may have caused a note."""
        return bool(self._edited)

    def carried_over(self, earlier: Outcome) -> Outcome | None:
        """The outcome less the edited cases, in today's words. None if it cannot stand."""
        if not self.is_comparable or earlier.partial or earlier.problem:
            return None
        if self._fails_only_edited_calls(earlier):
            earlier = replace(earlier, advice=(), visible_advice=(), suspects=(), unlocated=False)
        elif not self._stands(earlier):
            return None
        return replace(
            earlier,
            cases=tuple(self._case(case) for case in earlier.cases if case.name in self._kept),
            advice=tuple(map(self._advice, earlier.advice)),
            visible_advice=tuple(map(self._advice, earlier.visible_advice)),
        )

    def completed(self, kept: Outcome, judged: Outcome) -> Outcome | None:
        """What was carried over, with the edited cases. None if they may have changed it."""
        if judged.notes != kept.notes or not all(map(_is_clean, judged.cases)):
            return None
        found: Mapping[str, CaseOutcome] = {c.name: c for c in (*kept.cases, *judged.cases)}
        return replace(kept, cases=tuple(found[case.name] for case in self._current.cases))

    def _fails_only_edited_calls(self, earlier: Outcome) -> bool:
        """A wrong answer, unlike a crash or a time-out, changes how no other case is run."""
        edited = {c.name for c in self._earlier.cases if c.kind == "function"} - self._kept.keys()
        failed = [case for case in earlier.cases if case.verdict is not Verdict.PASSED]
        return bool(failed) and all(
            case.name in edited and case.verdict is Verdict.WRONG_ANSWER for case in failed
        )

    def _stands(self, earlier: Outcome) -> bool:
        found = {case.name: case for case in earlier.cases}
        tags = {case.tag for case in self._edited}
        has_faults = any(c.verdict in (Verdict.MEMORY_ERROR, Verdict.LEAKED) for c in earlier.cases)
        if has_faults and self._may_move_a_charge:
            return False
        return all(_is_clean(found[c.name]) for c in self._earlier.cases if c.tag in tags)

    @property
    def _may_move_a_charge(self) -> bool:
        """Who pays for a memory error depends on which functions have memory cases.

        A program's memory cases share runs, which stop at the first fault.
        """
        checked = _checked_functions(self._earlier) & _checked_functions(self._current)
        return any(case.is_dependent and case.tag not in checked for case in self._edited)

    def _case(self, case: CaseOutcome) -> CaseOutcome:
        name = self._kept[case.name][1].name
        return replace(case, name=name, summary=self._with_current_hint(case.name, case.summary))

    def _with_current_hint(self, name: str, text: str) -> str:
        before, now = self._kept[name]
        has_hint = before.hint and text.endswith(f" {before.hint}")
        return text.removesuffix(before.hint) + now.hint if has_hint else text

    def _advice(self, advice: Advice) -> Advice:
        if advice.case:
            text = self._with_current_hint(advice.case, advice.text)
            advice = replace(advice, case=self._kept[advice.case][1].name, text=text)
        for before, now in zip(self._earlier.mistakes, self._current.mistakes, strict=True):
            is_named = (advice.kind, advice.name) == ("mistake", before.name)
            is_told = advice.tag == before.tag and advice.text.startswith(before.says)
            if is_told and (is_named or advice.kind == "consequence"):
                text = now.says + advice.text.removeprefix(before.says)
                return replace(advice, text=text, hint=now.hint if is_named else advice.hint)
        return advice
