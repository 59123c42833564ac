"""The records of a rule about a submission's structure."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, model_validator

from grader.assignment.record import Record, about

Construct = Literal[
    "struct",
    "array",
    "struct_argument",
    "recursion",
    "loop",
    "goto",
    "switch",
    "global_variable",
    "call",
    "function",
    "import",
]
_CONSTRUCTS_OF_KEY = {
    "names": ("call", "function", "import"),
    "within": ("recursion", "loop", "goto", "switch", "call"),
    "struct": ("struct", "array", "struct_argument"),
    "at_file_scope": ("struct",),
    "or_named": ("array",),
}


def _compilable(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"this is not a regular expression: {error}") from None
    return pattern


NamePattern = Annotated[str, AfterValidator(_compilable)]


class StructShape(Record):
    """How to recognise one struct, whatever the student calls it.

    A struct with enough single members is the one if any sign below fits it. One that shows no
    sign either way is left to review. Patterns are searched for in names, in any letter case.
    """

    noun: str = about("What one of them stands for in messages, such as `point`.")
    members: tuple[NamePattern, ...] = about(
        "A regular expression for the name of each member that it needs.", ()
    )
    named: NamePattern | None = about("A regular expression for the struct's own name.", None)
    not_named: NamePattern | None = about("The same, for structs that are something else.", None)
    array_lengths: tuple[int, ...] = about("The lengths that arrays of it are likely to have.", ())


class SourceRule(Record):
    requires: Construct | None = about("What the source must contain.", None)
    forbids: Construct | None = about("What it must not contain.", None)
    names: tuple[str, ...] = about(
        "For `call` and `function`: any of these functions. For `import`: any of these modules, "
        "and by default any at all.",
        (),
    )
    within: str | None = about("Look only in this function and the functions that it uses.", None)
    struct: StructShape | None = about(
        "For `struct`, `array` and `struct_argument`: which struct. By default, any.", None
    )
    at_file_scope: bool = about("For `struct`: whether it must be outside all functions.", False)
    or_named: NamePattern | None = about(
        "For `array`: a regular expression for names of arrays that count whatever they hold.", None
    )
    hint: str = about("What a student who breaks the rule is told to do.", "")

    @model_validator(mode="after")
    def _keys_fit_together(self) -> "SourceRule":
        if (self.requires is None) == (self.forbids is None):
            raise ValueError("a rule needs exactly one of `requires` and `forbids`")
        for key, constructs in _CONSTRUCTS_OF_KEY.items():
            if getattr(self, key) and self.subject not in constructs:
                raise ValueError(f"`{key}` goes with {', '.join(constructs)}, not {self.subject}")
        if self.subject in ("call", "function") and not self.names:
            raise ValueError(f"a rule about a {self.subject} needs `names`")
        return self

    @property
    def subject(self) -> Construct:
        subject = self.requires or self.forbids
        assert subject is not None
        return subject
