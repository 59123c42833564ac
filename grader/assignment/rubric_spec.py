"""The records of the `rubric` key: what markers choose from when they give the manual points."""

from typing import Literal

from pydantic import model_validator

from grader.assignment.record import Record, about

Evidence = Literal[
    "long_function", "uncommented_function", "long_line", "uneven_indentation", "leak", "memory"
]


class RubricItemSpec(Record):
    id: str = about(
        "A short name under which marks are kept, so that the other keys may change.",
        pattern=r"^\w[\w.-]*$",
    )
    points: float = about("What it adds to the manual points. A deduction is negative.")
    text: str = about("What the marker chooses, and the student reads.", min_length=1)
    evidence: Evidence | None = about(
        "The finding beside which the marking page suggests it. Only a marker applies it.", None
    )


class RubricSectionSpec(Record):
    name: str = about("Its heading, such as `Style`.", min_length=1)
    most: float | None = about("The most that its items together can take or give.", None, ge=0)
    items: tuple[RubricItemSpec, ...] = about("Its items, in the order of their number keys.", ())


class RubricSpec(Record):
    start: Literal["full", "zero"] = about(
        "Whether a student starts with all of `manual_points`, or with none.", "full"
    )
    sections: tuple[RubricSectionSpec, ...] = about("The items, under their headings.", ())
    max_line_length: int = about("Longer lines are pointed out to the marker.", 100, ge=1)
    max_function_lines: int = about("Longer functions are pointed out to the marker.", 50, ge=1)

    @model_validator(mode="after")
    def _check_items(self) -> "RubricSpec":
        items = [item for section in self.sections for item in section.items]
        for kind, names in (
            ("items have the id", [item.id for item in items]),
            ("sections have the name", [section.name for section in self.sections]),
        ):
            if repeated := [name for name in names if names.count(name) > 1]:
                raise ValueError(f'two {kind} "{repeated[0]}". Change one')
        signs = {item.points > 0 for item in items if item.points}
        if signs == {self.start == "full"}:
            other = "zero" if self.start == "full" else "full"
            raise ValueError(
                f"with `start: {self.start}`, no item could change a mark. Write deductions with "
                f"a minus sign and awards without, or set `start: {other}`"
            )
        return self
