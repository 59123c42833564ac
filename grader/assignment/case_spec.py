"""The records of parts and cases."""

from collections.abc import Iterator
from typing import Any, Literal, get_args

from pydantic import model_validator

from grader.assignment.form_spec import FormSpec
from grader.assignment.record import Record, about
from grader.assignment.rule_spec import SourceRule
from grader.assignment.run_spec import AnswerFilesSpec, DialogueSpec, MatchSpec, RunSpec
from grader.assignment.suite_spec import Patterns

Visibility = Literal["visible", "after_due_date", "after_published", "hidden"]


class CallSpec(Record):
    """One call. A bare value or a list is short for `{with: ...}`."""

    call: str | None = about("The function to call, if it is not the case's own.", None)
    inputs: Any = about(
        "The inputs: a mapping by name, a list in order, or the only one.", None, alias="with"
    )
    expect: Any = about(
        "Pins the answer, as a check on the reference: outputs by name, or the first one.", None
    )
    throws: str | None = about("Pins an exception of this type as the answer.", None)
    keep_as: str | None = about("Names the returned handle for later calls.", None, alias="as")

    @model_validator(mode="before")
    @classmethod
    def _from_bare_inputs(cls, given: Any) -> Any:
        return given if isinstance(given, dict | cls) else {"with": given}


class GenerateSpec(Record):
    generator: str | None = about(
        "A function of the `generators` module. Without one, inputs are drawn from their types.",
        None,
        alias="with",
    )
    options: dict[str, str] = about("Keyword arguments for that function, as text.", {})
    count: int = about("How many inputs are drawn.", 50, ge=1, le=100_000)
    form: FormSpec | None = about("What the inputs of a program look like.", None)
    like_runs: bool = about(
        "Whether a program's inputs are the case's other runs, with their values changed.", False
    )
    ranges: dict[str, dict[str, Any]] = about(
        "Keys of a type, such as `min` and `max`, that hold for an input in this case only.", {}
    )
    exhaustive: bool = about(
        "Whether the function's exhaustive cases together hold each input once. "
        "Feedback then counts the extent of a mistake in them.",
        False,
    )


class CaseSpec(MatchSpec):
    name: str = about("Unique in the assignment.", min_length=1)
    points: float = about("Earned when every call or run of the case is right.", ge=0)
    visibility: Visibility = about("When students see the case.", "visible")
    required: bool = about("Whether `grader check` exits with 1 when it fails.", True)
    guessed: bool = about(
        "Whether its inputs were made up, and may lie outside the handout. Until "
        "`guesses_confirmed` is set, a batch holds the total of whoever loses points on it.",
        False,
    )
    function: str | None = about("Makes this a function case, of this entry of `functions`.", None)
    calls: tuple[CallSpec, ...] = about("Calls, made in order in one process.", ())
    throws: tuple[str, ...] = about(
        "Exceptions that are answers when the reference throws them, or `any`. "
        "A generated input on which it throws another is dropped.",
        (),
    )
    leaks: Literal["fail", "note"] | None = about("Replaces `policies.leaks`.", None)
    generate: GenerateSpec | None = about("Seeded calls or runs, after the typed ones.", None)
    runs: tuple[RunSpec, ...] = about("Runs of the whole program.", ())
    runs_of: str | None = about("Another case, whose runs this one judges too.", None)
    credit: Literal["all", "each_run"] = about(
        "Whether the points need all runs right, or each right run earns its share.", "all"
    )
    dialogue: DialogueSpec | None = about("Makes this a dialogue with the program.", None)
    facts: str | None = about("Compare this aspect of what the `reader` finds instead.", None)
    output_files: tuple[str, ...] = about("Files that the program writes, compared too.", ())
    memory: bool = about(
        "Makes this a memory case: it repeats the other cases of its function, or of the program, "
        "under valgrind and the sanitizers. A visible one repeats only visible ones.",
        False,
    )
    rule: SourceRule | None = about("Makes this a case about the source's structure.", None)
    tests: Patterns = about(
        "Makes a case of each test of the `suite` whose name, file or tag fits one of these "
        "patterns, and shares the points among them. With `memory`, the tests to repeat.",
        (),
    )
    test: str | None = about("Makes this the case of one test of the `suite`, by its name.", None)
    ignored_findings: tuple[Literal["leak", "memory"], ...] = about(
        "What the sanitizers find in that test even with the model solution.", ()
    )
    tag: str | None = about("Groups program and rule cases in reports.", None)

    @property
    def kind(
        self,
    ) -> Literal["function", "program", "dialogue", "memory", "rule", "suite", "suite_memory"]:
        if self.tests or self.test is not None:
            return "suite_memory" if self.memory else "suite"
        if self.rule is not None:
            return "rule"
        if self.dialogue is not None:
            return "dialogue"
        if self.memory:
            return "memory"
        return "program" if self.function is None else "function"

    @property
    def visible(self) -> bool:
        return self.visibility == "visible"

    def paths(self) -> Iterator[tuple[tuple[str | int, ...], str]]:
        """Each file that the case reads from disk, with the keys that lead to it."""
        for number, run in enumerate(self.runs):
            for keys, path in run.paths():
                yield ("runs", number, *keys), path
        if self.dialogue is not None:
            yield from ((("dialogue", *keys), path) for keys, path in self.dialogue.paths())

    def may_show(self, other: "CaseSpec") -> bool:
        """Whether students see the other case no later than this one."""
        order = get_args(Visibility)
        return order.index(other.visibility) <= order.index(self.visibility)


class PartSpec(Record):
    name: str = about("The part's heading.", min_length=1)
    points: float = about("The sum of its cases.", ge=0)
    extra_credit: bool = about("Whether it comes on top of the total and is not required.", False)
    cases: tuple[CaseSpec, ...] = about("Its cases.", ())
    answer_files: tuple[AnswerFilesSpec, ...] = about("Folders of inputs and answers.", ())
    case_files: tuple[str, ...] = about("YAML files that each hold a list of further cases.", ())
