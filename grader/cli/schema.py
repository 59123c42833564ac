"""`grader schema`."""

from enum import Enum
from typing import Annotated

import typer


class YamlFile(str, Enum):
    assignment = "assignment"
    cases = "cases"
    mistakes = "mistakes"
    patterns = "patterns"
    verdict = "verdict"
    course = "course"


def schema(
    file: Annotated[
        YamlFile,
        typer.Option(
            "--for",
            help="assignment.yaml, a file that it includes, verdict.yaml or a course file.",
        ),
    ] = YamlFile.assignment,
    table: Annotated[
        bool, typer.Option("--table", help="Print every key as a Markdown table instead.")
    ] = False,
) -> None:
    """Print the JSON Schema with which editors complete and check an assignment's YAML."""
    from grader.assignment.case_spec import CaseSpec
    from grader.assignment.key_table import key_table
    from grader.assignment.schema import schema_text
    from grader.assignment.spec import AssignmentSpec, Mistake, Pattern
    from grader.author_tools.validation.examples import StatedVerdict
    from grader.course.spec import CourseSpec

    records = {
        YamlFile.assignment: AssignmentSpec,
        YamlFile.cases: tuple[CaseSpec, ...],
        YamlFile.mistakes: tuple[Mistake, ...],
        YamlFile.patterns: tuple[Pattern, ...],
        YamlFile.verdict: StatedVerdict,
        YamlFile.course: CourseSpec,
    }
    if table:
        print(key_table({"": AssignmentSpec, "verdict.yaml: ": StatedVerdict}), end="")
    else:
        print(schema_text(records[file]), end="")
