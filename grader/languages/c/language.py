"""C and C++ as a `Language`. The parser is imported only by those who need a syntax tree."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignment.model import Assignment
from grader.assignment.rule_spec import SourceRule
from grader.languages.c import lexer
from grader.languages.c.build.needs import system_needs
from grader.languages.c.runnable import CBuilder
from grader.languages.c.select.outline import defines_main
from grader.languages.c.select.selection import select_file, select_submission
from grader.languages.protocol import Builder, Language, RuleResult
from grader.languages.source_records import Definition, Mutant, Token
from grader.sandbox.protocol import Sandbox

if TYPE_CHECKING:
    from grader.languages.normal_form import NormalForm
    from grader.languages.plans import SolutionPlan


class CLanguage:
    select = staticmethod(select_submission)
    select_file = staticmethod(select_file)
    system_needs = staticmethod(system_needs)
    keywords = lexer.KEYWORDS

    def builder(self, assignment: Assignment, sandbox: Sandbox) -> Builder:
        if assignment.spec.build.project is None:
            return CBuilder(assignment, sandbox)
        from grader.languages.c.project.builder import ProjectBuilder

        return ProjectBuilder(assignment, sandbox)

    def idle_files(self, assignment: Assignment) -> dict[str, bytes]:
        spec = assignment.spec
        names = spec.submission.files or ("idle.c" if spec.build.c else "idle.cpp",)
        return dict.fromkeys(names, b"typedef int idle;\n")

    def tokens(self, name: str, text: str) -> Iterable[Token]:
        return lexer.tokens(text)

    def definitions(self, name: str, text: str) -> list[Definition]:
        from grader.languages.c.syntax import definitions

        return definitions(name, text)

    def is_entry_point(self, name: str, text: str) -> bool:
        return defines_main(text)

    def lower(self, form: "NormalForm", name: str, text: str) -> None:
        from grader.languages.c.lowering import lower_c

        lower_c(form, name, text)

    def check_rule(self, rule: SourceRule, sources: Mapping[str, str]) -> RuleResult:
        from grader.languages.c.rules import check_rule

        return check_rule(rule, sources)

    def plan(
        self,
        solutions: Sequence[Path],
        header: Path | None,
        samples: Mapping[str, bytes],
        sandbox: Sandbox,
    ) -> "SolutionPlan":
        from grader.languages.c.scaffold.plan import plan_of

        return plan_of(solutions, header, sandbox)

    def mutants(self, name: str, text: str, *, spare_main: bool = False) -> list[Mutant]:
        from grader.languages.c.mutants.generate import mutants_of

        return mutants_of(name, text, spare_main=spare_main)


LANGUAGE: Language = CLanguage()
