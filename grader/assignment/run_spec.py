"""The records of runs, of the way their output is matched, and of dialogues."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import model_validator

from grader.assignment.record import Record, about
from grader.basics.text import did_you_mean

# The `checker` that is the program under the top-level key of this name.
OUTPUT_VALIDATOR = "output_validator"


class StartSpec(Record):
    """What a program is started with, in a run or a dialogue."""

    args: tuple[str, ...] = about("The program's arguments.", ())
    files: dict[str, str] = about("Files in its working folder, by name.", {})
    data_files: dict[str, str] = about("More such files: each name with a path to read.", {})
    binary: bool = about(
        "Whether files are read byte for byte even where they look like text. Otherwise text "
        "loses its byte-order mark, and CRLF becomes LF.",
        False,
    )

    def paths(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """Each file to read from disk, with the keys that lead to it."""
        return ((("data_files", name), path) for name, path in self.data_files.items())


class RunSpec(StartSpec):
    stdin: str = about("Its standard input.", "")
    stdin_file: str | None = about("A file that holds its standard input.", None)
    expect: str | dict[str, str] | None = about(
        "Pins the answer, as a check on the reference: its output, or some facts by label.", None
    )
    stdout: str | None = about("The right output. The reference is then not asked.", None)
    stdout_file: str | None = about("A file that holds the right output.", None)
    stderr_file: str | None = about("A file that holds the right standard error.", None)
    expected_files: dict[str, str] = about(
        "For each of the case's `output_files`, a file that holds its right content.", {}
    )
    exit_status: int | None = about(
        "The right exit status of a run that states its answer. By default any will do.",
        None,
        ge=0,
        le=255,
    )

    @property
    def states_answer(self) -> bool:
        stated = (self.stdout, self.stdout_file, self.stderr_file, self.exit_status)
        return bool(self.expected_files) or any(each is not None for each in stated)

    def paths(self) -> Iterator[tuple[tuple[str, ...], str]]:
        yield from super().paths()
        for key in ("stdin_file", "stdout_file", "stderr_file"):
            if (path := getattr(self, key)) is not None:
                yield (key,), path
        yield from ((("expected_files", name), path) for name, path in self.expected_files.items())


class MatchSpec(Record):
    """How output is matched, in a program case or in the cases of a folder of answer files."""

    compare: Literal[
        "exact", "tokens", "numbers", "results", "wording", "contains", "regex", "exit_status"
    ] = about(
        "How output is compared: byte for byte, word by word, with numbers to a tolerance, by its "
        "results whatever the wording, by its wording wherever the results are right, as a text "
        "or a regular expression to be found, or not at all.",
        "exact",
    )
    ignore: tuple[Literal["case", "trailing_blanks", "blank_lines"], ...] = about(
        "Differences that cost nothing: in letter `case`, in `trailing_blanks` of each line and "
        "of the whole, and in `blank_lines`.",
        (),
    )
    tolerance: float = about("For `numbers` and `results`: relative or absolute.", 1e-6, ge=0)
    checker: str | None = about(
        "A function of the `checkers` module that judges instead, or `output_validator`.", None
    )


class AnswerFilesSpec(MatchSpec):
    """A folder of inputs and answers. A bare path is short for `{folder: ...}`."""

    folder: str = about("Each input with its answer in this folder, at any depth, is a case.")
    points: float | None = about(
        "What they share. By default, the part's points that nothing else takes.", None, ge=0
    )
    visibility: Literal["visible", "after_due_date", "after_published", "hidden"] = about(
        "When students see these cases.", "visible"
    )
    required: bool = about("Whether `grader check` exits with 1 when one fails.", True)
    together: bool = about("Whether they make one case, which needs every run right.", False)
    data_files: dict[str, str] = about("Files for every run: each name with a path to read.", {})
    exit_status: int | None = about("The right exit status where none is filed.", None)
    binary: bool = about("As for a run.", False)
    tag: str | None = about("Groups these cases in reports.", None)

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_path(cls, given: Any) -> Any:
        return {"folder": given} if isinstance(given, str) else given


class DialogueStep(Record):
    """One step. The bare words `reject`, `eof` and `exit` are steps too."""

    send: str | None = about("A line that is typed once the program waits for one.", None)
    expect: str | None = about("Text that it must print before it needs more input.", None)
    regex: bool = about("Whether `expect` is a regular expression.", False)
    reject: bool = about("It must refuse the last line, and wait for another.", False)
    eof: bool = about("Ends its input, as Ctrl-D does.", False)
    exit: int | Literal["any"] | None = about("It must end, with this status.", None)

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_word(cls, given: Any) -> Any:
        if isinstance(given, str):
            given = {given: "any" if given == "exit" else True}
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f'unknown step "{key}"{did_you_mean(key, cls.model_fields)}')
        return given


class DialogueSpec(StartSpec):
    """A conversation with a program that prompts. A bare list is short for `{steps: ...}`."""

    steps: tuple[DialogueStep, ...] = about("What is sent and expected, in order.", min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _from_bare_steps(cls, given: Any) -> Any:
        return {"steps": given} if isinstance(given, list) else given
