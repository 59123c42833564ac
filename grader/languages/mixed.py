"""An assignment that takes a whole program in any of several languages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from grader.assignment.model import Assignment
from grader.assignment.rule_spec import SourceRule
from grader.assignment.spec import AssignmentSpec
from grader.basics.lazy import once
from grader.languages.file_names import suffix_of
from grader.languages.protocol import Builder, Language, Preparation, RuleResult, Runnable
from grader.languages.source_records import Definition, Mutant, Token
from grader.languages.system_needs import SystemNeeds
from grader.records.outcome import Toolchain
from grader.records.submission import Submission, Unusable, listed
from grader.sandbox.protocol import Run, Sandbox

if TYPE_CHECKING:
    from grader.languages.normal_form import NormalForm
    from grader.languages.plans import SolutionPlan


@dataclass(frozen=True)
class MixedLanguage:
    """A `Language` that hands each question to the language of the file in question."""

    # By the suffixes of their files. The first takes any other file.
    members: Mapping[tuple[str, ...], Language]

    def of(self, *names: str) -> Language:
        suffixes = set(map(suffix_of, names))
        fitting = (each for own, each in self.members.items() if suffixes.intersection(own))
        return next(fitting, next(iter(self.members.values())))

    def select(
        self, assignment: Assignment, files: Mapping[str, bytes], *, prefer_top: bool = False
    ) -> Submission:
        tried = [m.select(assignment, files, prefer_top=prefer_top) for m in self.members.values()]
        found = [each for each in tried if not each.problem or each.problem.kind != "missing"]
        usable = [each for each in found if not each.problem]
        if len(usable) > 1:
            rivals = listed(each.origins[each.units[0]] for each in usable)
            said = f"The work could be any of {rivals}, in different languages. Keep only one."
            return Unusable("ambiguous", said).submission
        return (usable or found or tried)[0]

    def select_file(
        self,
        assignment: Assignment,
        name: str,
        data: bytes,
        list_beside: Callable[[], Mapping[str, bytes]],
    ) -> Submission:
        return self.of(name).select_file(assignment, name, data, list_beside)

    def builder(self, assignment: Assignment, sandbox: Sandbox) -> Builder:
        builders = {id(each): each.builder(assignment, sandbox) for each in self.members.values()}
        return MixedBuilder([*builders.values()], lambda names: builders[id(self.of(*names))])

    def system_needs(self, spec: AssignmentSpec) -> SystemNeeds:
        needs = (astuple(each.system_needs(spec)) for each in self.members.values())
        return SystemNeeds(*(sum(column, ()) for column in zip(*needs, strict=True)))

    @property
    def keywords(self) -> frozenset[str]:
        return frozenset().union(*(each.keywords for each in self.members.values()))

    def idle_files(self, assignment: Assignment) -> dict[str, bytes]:
        return self.of().idle_files(assignment)

    def tokens(self, name: str, text: str) -> Iterable[Token]:
        return self.of(name).tokens(name, text)

    def definitions(self, name: str, text: str) -> list[Definition]:
        return self.of(name).definitions(name, text)

    def is_entry_point(self, name: str, text: str) -> bool:
        return self.of(name).is_entry_point(name, text)

    def lower(self, form: "NormalForm", name: str, text: str) -> None:
        self.of(name).lower(form, name, text)

    def check_rule(self, rule: SourceRule, sources: Mapping[str, str]) -> RuleResult:
        return self.of(*sources).check_rule(rule, sources)

    def plan(
        self,
        solutions: Sequence[Path],
        header: Path | None,
        samples: Mapping[str, bytes],
        sandbox: Sandbox,
    ) -> "SolutionPlan":
        return self.of(*map(str, solutions)).plan(solutions, header, samples, sandbox)

    def mutants(self, name: str, text: str, *, spare_main: bool = False) -> list[Mutant]:
        return self.of(name).mutants(name, text, spare_main=spare_main)


class MixedBuilder:
    """The builders of all the languages, of which each submission needs one."""

    def __init__(
        self, builders: Sequence[Builder], for_files: Callable[[Sequence[str]], Builder]
    ) -> None:
        self._builders = builders
        self._for_files = for_files
        self.author_session = builders[0].author_session

    @once
    def toolchain(self) -> Toolchain:
        chains = [each.toolchain for each in self._builders]
        return Toolchain(
            tuple(version for each in chains for version in each.versions),
            tuple(shortfall for each in chains for shortfall in each.shortfalls),
        )

    def preparations(self) -> list[Preparation]:
        return [step for each in self._builders for step in each.preparations()]

    def build(self, submission: Submission, run: Run, make: Run | None = None) -> Runnable:
        return self._for_files(submission.units).build(submission, run, make)
