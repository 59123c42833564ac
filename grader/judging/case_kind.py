"""What the scheduler asks of a kind of case."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from grader.assignment.case_spec import CaseSpec
from grader.assignment.spec import AssignmentSpec
from grader.judging.context import Context
from grader.records.outcome import CaseOutcome

# How many of a case's failing runs or calls its outcome names, for the memory tools to repeat.
MAX_FAILURES_NOTED = 3


class CaseKind(ABC):
    """The judge of one kind of case, for one submission that builds."""

    # Whether a case that passes does so whatever the other cases of its kind are. If not, an edit
    # of one of them has all of them judged again.
    independent = False

    def __init__(self, context: Context) -> None:
        self.context = context

    @staticmethod
    def depends_on(case: CaseSpec, spec: AssignmentSpec) -> Sequence[CaseSpec]:
        """The cases whose outcomes this one reads. They must depend on none themselves."""
        return ()

    def begin(self, cases: Sequence[CaseSpec]) -> None:  # noqa: B027
        """A chance to start slow work, once the visible cases that these depend on are judged."""

    @abstractmethod
    def judge(self, cases: Sequence[CaseSpec]) -> Iterable[CaseOutcome]:
        """An outcome for each case. Cases that depend on none come all visible or all hidden."""

    @property
    def notes(self) -> Sequence[str]:
        """What is worth telling and costs nothing. None of it may draw on a hidden case."""
        return ()
