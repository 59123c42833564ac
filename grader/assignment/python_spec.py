"""The record under `build.python`."""

from grader.assignment.record import Record, about


class PythonSpec(Record):
    version: str | None = about(
        "The interpreter's version, such as `3.11`. Under any other, the score is provisional.",
        None,
        pattern=r"^3\.\d+$",
    )
