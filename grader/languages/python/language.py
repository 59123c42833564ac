"""Python as a `Language`. What only some commands need is imported when they ask."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignment.model import Assignment
from grader.assignment.rule_spec import SourceRule
from grader.languages.protocol import Language, RuleResult
from grader.languages.python import lexer, outline
from grader.languages.python.environment import system_needs
from grader.languages.python.runnable import PythonBuilder
from grader.languages.python.selection import select_file, select_submission
from grader.languages.source_records import Definition, Mutant, Token
from grader.sandbox.protocol import Sandbox

if TYPE_CHECKING:
    from grader.languages.normal_form import NormalForm
    from grader.languages.plans import SolutionPlan


class PythonLanguage:
    select = staticmethod(select_submission)
    select_file = staticmethod(select_file)
    builder = staticmethod(PythonBuilder)
    system_needs = staticmethod(system_needs)
    keywords = lexer.KEYWORDS

    def idle_files(self, assignment: Assignment) -> dict[str, bytes]:
        return dict.fromkeys(assignment.spec.submission.files or ("idle.py",), b"pass\n")

    def tokens(self, name: str, text: str) -> Iterable[Token]:
        return lexer.tokens(text)

    def definitions(self, name: str, text: str) -> list[Definition]:
        return outline.definitions(text)

    def is_entry_point(self, name: str, text: str) -> bool:
        return outline.is_entry_point(text)

    def lower(self, form: "NormalForm", name: str, text: str) -> None:
        from grader.languages.python.lowering import lower_python

        lower_python(form, name, text)

    def check_rule(self, rule: SourceRule, sources: Mapping[str, str]) -> RuleResult:
        from grader.languages.python.rules import check_rule

        return check_rule(rule, sources)

    def plan(
        self,
        solutions: Sequence[Path],
        header: Path | None,
        samples: Mapping[str, bytes],
        sandbox: Sandbox,
    ) -> "SolutionPlan":
        from grader.languages.python.scaffold.plan import plan_of

        return plan_of(solutions, header, samples)

    def mutants(self, name: str, text: str, *, spare_main: bool = False) -> list[Mutant]:
        from grader.languages.python.edits import mutants_of

        return mutants_of(name, text, spare_main=spare_main)


LANGUAGE: Language = PythonLanguage()
