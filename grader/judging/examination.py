"""One submission once its cases are judged. Feedback reads this, and changes none of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.assignment.spec import AssignmentSpec
from grader.assignment.values.shapes import Signature
from grader.judging.case_kind import CaseKind
from grader.judging.function_cases import FunctionCases
from grader.judging.program_cases import ProgramCases
from grader.languages.protocol import Runnable
from grader.records.outcome import CaseOutcome


@dataclass(frozen=True)
class Examination:
    spec: AssignmentSpec
    signatures: Mapping[str, Signature]
    build: Runnable
    outcomes: Mapping[str, CaseOutcome]
    # The judge of each kind that had cases, with the calls or runs that it saw.
    kinds: Mapping[str, CaseKind]

    @property
    def functions(self) -> FunctionCases | None:
        kind = self.kinds.get("function")
        return kind if isinstance(kind, FunctionCases) else None

    @property
    def programs(self) -> ProgramCases | None:
        kind = self.kinds.get("program")
        return kind if isinstance(kind, ProgramCases) and kind.trials else None

    @property
    def notes(self) -> list[str]:
        """What is worth telling and costs nothing. None of it draws on a hidden case."""
        return [*self.build.result.notes, *(n for kind in self.kinds.values() for n in kind.notes)]
