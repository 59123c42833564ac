"""The record under `build.python`."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from grader.assignment.record import Record, about

_BOUND = r"\s*(?:[=~!<>]=|[<>])\s*[\w.*+!-]+"
REQUIREMENT = re.compile(
    rf"([A-Za-z0-9][\w.-]*)(?<!\.whl)(?<!\.zip)(?<!\.gz)(?:\[[\w.,\s-]+\])?"
    rf"(?:{_BOUND}(?:\s*,{_BOUND})*)?",
    re.ASCII,
)


def _requirement(text: str) -> str:
    if not REQUIREMENT.fullmatch(text):
        raise ValueError("name a package as pip does, such as `numpy` or `numpy==2.1.3`")
    return text


def _version(given: object) -> object:
    if isinstance(given, float):
        raise ValueError('put the version in quotes, as in "3.10", or YAML reads it as a number')
    return given


class PythonSpec(Record):
    version: Annotated[str | None, BeforeValidator(_version)] = about(
        'The interpreter\'s version, such as `"3.11"`. Under any other, the score is provisional.',
        None,
        pattern=r"^3\.([89]|[1-9]\d)$",
    )
    packages: tuple[Annotated[str, AfterValidator(_requirement)], ...] = about(
        "What submissions and tests may import beyond the standard library, as pip names it: "
        "`numpy==2.1.3`. They are installed once.",
        (),
    )
