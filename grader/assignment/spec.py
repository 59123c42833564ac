"""The records of `assignment.yaml`. Their descriptions are the format's reference."""

from typing import Annotated, Literal

from pydantic import Field

from grader.assignment.case_spec import CaseSpec, PartSpec
from grader.assignment.python_spec import PythonSpec
from grader.assignment.record import Record, about
from grader.assignment.retired import RetiredSpec, without_cases
from grader.assignment.rubric_spec import RubricSpec
from grader.assignment.suite_spec import ProjectSpec, SuiteSpec, specificity
from grader.assignment.value_spec import FunctionSpec, ValueType

FORMAT_VERSION = 1
Language = Literal["c", "cpp"]
DEBIAN_PACKAGE = r"^[a-z0-9][a-z0-9+.-]+$"
DebianPackage = Annotated[str, Field(pattern=DEBIAN_PACKAGE)]
Seconds = Annotated[float, Field(gt=0, le=3600)]


class SubmissionSpec(Record):
    files: tuple[str, ...] = about(
        "The files that a student hands in. With none listed, any source files of the "
        "languages under `build` are taken, whatever their names.",
        (),
    )


class CompilerSpec(Record):
    compiler: str = about("The assignment's own compiler, such as `clang` or `g++`.")
    family: Literal["gcc", "clang"] | None = about(
        "What that compiler really is: on a Mac, `g++` is clang.", None
    )
    version: int | None = about(
        "Its major version. Under any other family or version, the score is provisional and "
        "warnings cost nothing.",
        None,
        ge=1,
    )
    flags: tuple[str, ...] = about("Its flags, one to an item.", ())
    optional_flags: tuple[str, ...] = about("Flags added where the compiler knows them.", ())
    fallback_flags: tuple[str, ...] = about(
        "When a submission does not compile, each of these is tried in turn, added to the rest.", ()
    )
    substitutes: tuple[str, ...] = about(
        "Compilers to try when it is absent. The score is then provisional.", ()
    )


class Habit(Record):
    pattern: str = about("A regular expression, looked for in the source outside comments.")
    note: str = about("What the student is told when it is found.")
    replace: str | None = about("Text that takes its place in the copy that is built.", None)
    only_if_needed: bool = about(
        "Whether it applies only to what does not compile as it is.", False
    )


class BuildSpec(Record):
    c: CompilerSpec | None = about("How C is compiled.", None)
    cpp: CompilerSpec | None = about("How C++ is compiled.", None)
    python: PythonSpec | None = about("How Python is run. `{}` takes any Python 3.", None)
    packages: tuple[DebianPackage, ...] = about(
        "Further Debian packages that building needs. The Docker image and bundles install them.",
        (),
    )
    project: ProjectSpec | None = about(
        "The course's own Makefile or CMakeLists.txt. Its commands are run with the compilers "
        "above, whose flags are added to its own.",
        None,
    )
    link_flags: tuple[str, ...] = about("Flags for linking, such as `-lm`.", ())
    headers: tuple[str, ...] = about(
        "Files put beside the submission. A student's file of the same name is ignored.", ()
    )
    include_folders: tuple[str, ...] = about(
        "Folders of further headers, found by both forms of `#include`.", ()
    )
    driver: str | None = about("The source file through which C and C++ are called.", None)
    main: tuple[str, ...] = about(
        "Sources linked with a submitted library to make the program of program cases.", ()
    )
    first_year_habits: bool = about(
        "Whether `void main`, `conio.h` and the like build, with a note and at no cost.", False
    )
    habits: tuple[Habit, ...] = about("Habits that get a note and cost nothing.", ())


class ReferenceSpec(Record):
    solution: tuple[str, ...] = about(
        "The model solution's files. Without `python`, it also supplies the answers.", ()
    )
    python: str | None = about(
        "A module that supplies the answers: a function for each entry of `functions`, and "
        "`run_program` for program cases.",
        None,
    )
    answers: str | None = about("Recorded answers, which stand in for both in a student kit.", None)


class LimitsSpec(Record):
    call_cpu_seconds: Seconds = about("CPU time for one call, or one run of a program.", 1)
    case_cpu_seconds: Seconds = about("CPU time for all the calls of one function case.", 20)
    idle_seconds: Seconds = about("Time that a case or a run may sleep, wait or be stopped.", 3)
    after_timeout: float = about(
        "After one time-out, the later cases of the same function or program get this share "
        "of each time limit.",
        0.05,
        gt=0,
        le=1,
    )
    memory_mb: int = about("Memory for one case or run.", 256, ge=16, le=16384)
    output_kb: int = about(
        "What one run of a program may print, or write to a compared file.", 256, ge=1, le=16384
    )
    build_cpu_seconds: Seconds = about("CPU time for one compiler command.", 20)
    build_memory_mb: int = about("Memory for one compiler command.", 512, ge=64, le=16384)
    sanitizer_calls: int = about(
        "Generated calls of each case that are repeated under the sanitizers.", 2000, ge=1
    )
    valgrind_calls: int = about(
        "Generated calls of each case that are repeated under valgrind.", 60, ge=1
    )


class Policies(Record):
    warnings: Literal["fail", "deduct", "ignore"] = about(
        "What a warning under `-Werror` costs: the whole score, `warning_deduction`, or nothing.",
        "fail",
    )
    warning_deduction: float = about("Points lost under `warnings: deduct`.", 0, ge=0)
    banned_symbols: tuple[str, ...] = about(
        "Library functions whose use forfeits the points of the function that uses them.", ()
    )
    leaks: Literal["fail", "note"] = about(
        "Whether a leak fails the function case in which it happens, or is only shown.", "fail"
    )
    ending: Literal["compare", "ignore"] = about(
        "Whether a program must end with the reference's exit status, or only its output counts.",
        "compare",
    )
    file_names_ignore_case: bool = about(
        "Whether input files and headers are found under any letter case, as on Windows.", False
    )
    locate: bool = about("Whether feedback looks for the lines that cause a failure.", True)
    late_days_allowed: int | None = about(
        "Late days of a student whose roster row gives no balance.", None, ge=0
    )
    late_penalty_percent: float = about(
        "Share of the score lost for each late day that nothing covers.", 0, ge=0, le=100
    )


class Mistake(Record):
    name: str = about("A few words for the dashboard, such as `wheel missed`.")
    tag: str = about("The function, or the tag of program cases, that shows it.")
    variants: tuple[str, ...] = about(
        "Functions of the `feedback` module that answer as code with this mistake does."
    )
    says: str = about("What goes wrong, as a sentence without its full stop.")
    hint: str = about("Where to look, without giving away the solution.")


class Pattern(Record):
    tag: str = about("The function, or the tag of program cases, that it describes.")
    says: str = about(
        "The pattern, as a sentence without its full stop. It names no cause. With neither of the "
        "next two keys, it is said of any wrong answer that no earlier pattern describes."
    )
    only_when: str | None = about(
        "A function of the `feedback` module that is true of every input answered wrongly.", None
    )
    varies_with: str | None = about(
        "A function of the `feedback` module that yields other inputs with the same right answer.",
        None,
    )


class AssignmentSpec(Record):
    format: int = about("The version of this format: 1.", ge=1, le=FORMAT_VERSION)
    name: str = about("A short name, for commands and file names.", pattern=r"^\w[\w.-]*$")
    title: str = about("The heading of reports.")
    points: float = about("The sum of the parts, extra credit aside.", ge=0)
    manual_points: float = about("Points that staff give by hand, on top.", 0, ge=0)
    rubric: RubricSpec = about("What markers choose from in `grader mark`.", RubricSpec())
    seed: int = about("The seed of generated cases, unless `--seed` gives another.", 1, ge=0)
    guesses_confirmed: bool = about(
        "Whether the inputs of all `guessed` cases are known to lie within the handout.", False
    )
    submission: SubmissionSpec = about("What a student hands in.", SubmissionSpec())
    starter: str | None = about("The folder that students start from.", None)
    examples: str | None = about("A folder of submissions, each with a `verdict.yaml`.", None)
    course_files: str | None = about(
        "The course's own folder, with its tests, build file and data. A submission's files are "
        "put into a copy of it.",
        None,
    )
    suite: SuiteSpec | None = about("The course's own tests, for cases with `tests`.", None)
    build: BuildSpec = about("How a submission is built.")
    reference: ReferenceSpec = about("Where the right answers come from.", ReferenceSpec())
    generators: str | None = about("The module of the functions that `generate.with` names.", None)
    reader: str | None = about("The module that reads facts out of a program's output.", None)
    checkers: str | None = about("The module of the functions that `checker` names.", None)
    output_validator: str | None = about(
        "The folder with the sources of a Kattis output validator, in C, C++ or Python.", None
    )
    output_validator_arguments: tuple[str, ...] = about("Its further arguments.", ())
    data: tuple[str, ...] = about("Files and folders that hooks read with `read_data`.", ())
    kit_data: tuple[str, ...] = about("The same, for those that a student kit may hold.", ())
    feedback: str | None = about("The module behind `mistakes` and `patterns`.", None)
    reproducer: str | None = about(
        "A Jinja template, such as `try.c.j2`, of a program that repeats a failed call.", None
    )
    reproducer_command: str = about("The command that builds and runs that program.", "")
    limits: LimitsSpec = about("Limits on time, memory and output.", LimitsSpec())
    policies: Policies = about("Rulings that an instructor may change.", Policies())
    types: dict[str, ValueType] = about("Named types of inputs and outputs.", {})
    functions: dict[str, FunctionSpec] = about("What the driver can call.", {})
    parts: tuple[PartSpec, ...] = about("The parts, in the order of the report.", min_length=1)
    retired: RetiredSpec = about("What `grader audit --accept` took out of use.", RetiredSpec())
    mistakes: tuple[Mistake, ...] = about("Known misconceptions.", ())
    patterns: tuple[Pattern, ...] = about("Ways to describe failures that match no mistake.", ())
    mistake_files: tuple[str, ...] = about("YAML files that each hold further mistakes.", ())
    pattern_files: tuple[str, ...] = about("YAML files that each hold further patterns.", ())

    @property
    def cases(self) -> tuple[CaseSpec, ...]:
        return tuple(case for part in self.parts for case in part.cases)

    @property
    def has_plain_values(self) -> bool:
        """Whether functions are called with no driver, on values that carry their own types."""
        return self.build.python is not None and self.build.driver is None

    def without_retired_cases(self) -> "AssignmentSpec":
        """Afterwards `retired.cases` holds only the names that no case has."""
        if not (names := self.retired.cases):
            return self
        known = {case.name for case in self.cases}
        unknown = tuple(name for name in names if name not in known)
        retired = self.retired.model_copy(update={"cases": unknown})
        parts = without_cases(self.parts, names)
        return self.model_copy(update={"parts": parts, "retired": retired})

    def is_unconfirmed(self, case: CaseSpec) -> bool:
        return case.guessed and not self.guesses_confirmed

    def symbol_of(self, function: str) -> str:
        """The student's function behind an entry of `functions`."""
        return self.functions[function].symbol or function

    def tag_of(self, case: CaseSpec) -> str:
        if case.function is not None:
            return self.symbol_of(case.function)
        if case.kind in ("suite", "suite_memory"):
            return case.tag or "tests"
        return case.tag or case.facts or ("structure" if case.rule else "program")

    def repeated_by(self, memory_case: CaseSpec) -> list[CaseSpec]:
        """The cases whose inputs a memory case runs again under the memory tools."""
        shown = filter(memory_case.may_show, self.cases)
        if memory_case.tests:
            named = ((c, (c.test, self.tag_of(c))) for c in shown if c.test is not None)
            return [case for case, names in named if specificity(memory_case.tests, names) >= 0]
        if memory_case.function is None:
            return [case for case in shown if case.kind == "program"]
        symbol = self.symbol_of(memory_case.function)
        names = {name for name, entry in self.functions.items() if (entry.symbol or name) == symbol}
        return [
            case
            for case in self.cases
            if case.function in names or names.intersection([call.call for call in case.calls])
            if case.kind == "function" and memory_case.may_show(case)
        ]

    def called_by(self, case: CaseSpec) -> set[str]:
        """The student's functions that a function case calls directly."""
        names = {case.function, *(call.call for call in case.calls)}
        return {self.symbol_of(name) for name in names if name in self.functions}
